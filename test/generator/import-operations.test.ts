import { describe, expect, test } from 'vitest';
import { importFiles, json, ok, ref, spec } from './import-support.js';

const string = { type: 'string' };
const integer = { type: 'integer' };
const list = { type: 'array', items: string };
const pet = { type: 'object', properties: { name: string } };
const query = (properties: object) => ({ type: 'object', properties });
const components = {
  schemas: { Pet: pet, Tags: list },
  parameters: {
    Limit: { name: 'limit', in: 'query', required: true, schema: integer },
    Again: { $ref: '#/components/parameters/Limit' },
  },
  requestBodies: { Pet: json(ref('Pet')) },
  responses: { Pet: json(ref('Pet')) },
};

async function importApi(rest: object) {
  const { model, warnings } = await importFiles({ 'api.json': spec({ components, ...rest }) });
  return { ...model, messages: warnings.map(({ message }) => message) };
}

// biome-ignore format: a case to a line
test.each<[string, object, object]>([
  ['prose and deprecation', { summary: 'Adds.', deprecated: true }, { description: 'Adds.', deprecated: true }],
  ['a parameter through two references', { parameters: [{ $ref: '#/components/parameters/Again' }] }, { query: { ...query({ limit: integer }), required: ['limit'] } }],
  ['headers, and no cookies', { parameters: [{ name: 'X-Key', in: 'header' }, { name: 'c', in: 'cookie' }] }, { headers: ['X-Key'] }],
  ['an exploded array', { parameters: [{ name: 'a', in: 'query', schema: ref('Tags') }] }, { query: query({ a: { $ref: 'Tags' } }) }],
  ['an array in one value', { parameters: [{ name: 'a', in: 'query', explode: false, schema: ref('Tags') }] }, { query: query({ a: { ...list, separator: ',' } }) }],
  ['a piped array', { parameters: [{ name: 'a', in: 'query', style: 'pipeDelimited', schema: list }] }, { query: query({ a: { ...list, separator: '|' } }) }],
  ['a deep object', { parameters: [{ name: 'a', in: 'query', style: 'deepObject', schema: pet }] }, { query: query({ a: pet }) }],
  ['an exploded object', { parameters: [{ name: 'a', in: 'query', schema: ref('Pet') }] }, { query: pet }],
  ['a body by reference', { requestBody: { $ref: '#/components/requestBodies/Pet' } }, { bodyType: 'json', body: { $ref: 'Pet' } }],
  ['JSON among several bodies', { requestBody: { content: { 'application/x-www-form-urlencoded': { schema: string }, 'application/vnd.a+json; charset=utf-8': { schema: pet } } } }, { bodyType: 'json', body: pet }],
  ['a form with a joined array', { requestBody: { content: { 'application/x-www-form-urlencoded': { schema: query({ a: list }), encoding: { a: { explode: false } } } } } }, { bodyType: 'form', body: query({ a: { ...list, separator: ',' } }) }],
  ['an upload', { requestBody: { content: { 'image/png': { schema: string } } } }, { bodyType: 'binary' }],
  ['a closed, empty body', { requestBody: json({ type: 'object', properties: {}, additionalProperties: false }) }, {}],
  ['the lowest success with a schema', { responses: { 200: {}, 201: { $ref: '#/components/responses/Pet' }, 202: json(string) } }, { status: 201, response: { $ref: 'Pet' } }],
  ['no content', { responses: { 204: {} } }, { status: 204 }],
  ['only a default response', { responses: { default: json(pet) } }, { response: pet }],
  ['a file', { responses: { '2XX': { content: { 'application/pdf': {} } } } }, { produces: 'application/pdf' }],
  ['errors', { responses: { 200: {}, 404: json(pet), '5xx': {}, default: json(string) } }, { errors: { 404: pet, '5XX': {}, default: string } }],
])('%s', async (_name, operation, wanted) => {
  const { operations, messages } = await importApi({ paths: { '/pets': { post: { ...ok, ...operation } } } });
  expect(operations).toEqual([{ id: 'postPets', method: 'POST', route: '/pets', headers: [], status: 200, errors: {}, ...wanted }]);
  expect(messages).toEqual([]);
});

test('path parameters come from the path item, the operation, or the route alone', async () => {
  const inPath = (name: string, schema: object) => ({ name, in: 'path', schema });
  const item = {
    parameters: [inPath('a', integer), inPath('b', integer)],
    get: { ...ok, parameters: [inPath('b', string), inPath('z', string)] },
  };
  const { operations, messages } = await importApi({ paths: { '/{a}/{b}/{c}.json/{a}?x=1': item } });
  expect(operations[0]?.route).toBe('/{a}/{b}/{c}.json/{a_2}');
  expect(operations[0]?.path).toEqual({
    ...query({ a: integer, b: string, c: string, a_2: string }),
    required: ['a', 'b', 'c', 'a_2'],
  });
  expect(messages.join('\n')).toMatch(/query or a fragment.*twice.*"z" is not in the path.*"c" is not declared/s);
});

test('a repeated route is left out', async () => {
  const { operations, messages } = await importApi({
    paths: { '/pets/{a}': { get: ok }, '/pets/{b}': { get: ok, put: ok } },
  });
  expect(operations.map(({ id }) => id)).toEqual(['getPetsByA', 'putPetsByB']);
  expect(messages).toContainEqual(expect.stringContaining('GET /pets/{b} has the same route as'));
});

test('operation ids become distinct identifiers', async () => {
  const ids = [
    'pets/list-all',
    'petsListAll',
    'PETSLISTALL',
    '__proto__',
    'constructor',
    'delete',
    '2fa',
    `a"'*/\${b}../`,
    '一覧',
    7,
  ];
  const paths = Object.fromEntries(ids.map((operationId, at) => [`/p${at}`, { get: { ...ok, operationId } }]));
  const { operations } = await importApi({ paths });
  expect(operations.map(({ id }) => id).join(' ')).toBe(
    'petsListAll_2 petsListAll PETSLISTALL_3 __proto___ constructor_ delete_ _2fa aB getP8 _7',
  );
});

// biome-ignore format: a case to a line
test.each<[object, string, string[]]>([
  [{ url: 'https://API.example.com:8443/v1/' }, '/v1/pets', ['api.example.com']],
  [{ url: '/api' }, '/api/pets', []],
  [{ url: 'api.example.com/v1' }, '/v1/pets', ['api.example.com']],
  [{ url: 'http://localhost:3000' }, '/pets', []],
  [{ url: '{scheme}://{team}.example.com/{v}', variables: { team: { default: 'a' }, v: { enum: ['v2'] } } }, '/v2/pets', ['*.example.com']],
  [{ url: 'https://{team}.example.com/{tenant}' }, '/{tenant}/pets', ['*.example.com']],
  [{ url: 'https://api.{region}.example.com:{port}' }, '/pets', ['api.*.example.com']],
  [{ url: 'https://{region}.example.com', variables: { region: { default: 'us', enum: ['eu', 'us'] } } }, '/pets', ['us.example.com', 'eu.example.com']],
  [{ url: 'https://{host}/v1', variables: { host: { default: 'api.example.com' } } }, '/v1/pets', ['api.example.com']],
  [{ url: 'https://{team}.{site}.com', variables: { team: { default: 'a' }, site: { default: 'example' } } }, '/pets', ['*.example.com']],
  [{ url: 'https://{name}.com', variables: { name: { default: 'example' } } }, '/pets', ['example.com']],
])('server %j', async (server, route, wantedHosts) => {
  const { operations, hosts } = await importApi({ servers: [server] });
  expect([operations[0]?.route, hosts]).toEqual([route, wantedHosts]);
});

test('an operation may have a server of its own', async () => {
  const paths = { '/pets': { get: ok, post: { ...ok, servers: [{ url: 'https://up.example.com/up' }] } } };
  const { operations, hosts } = await importApi({ servers: [{ url: 'https://example.com/v1' }], paths });
  expect(operations.map(({ route }) => route)).toEqual(['/v1/pets', '/up/pets']);
  expect(hosts).toEqual(['example.com', 'up.example.com']);
});

describe('security', () => {
  const securitySchemes = {
    oauth: { type: 'oauth2' },
    oidc: { type: 'openIdConnect' },
    basic: { type: 'http', scheme: 'Basic' },
    key: { type: 'apiKey', in: 'query', name: 'key' },
  };

  test('follows the requirements', async () => {
    const secured = (security: object[]) => ({ ...ok, security });
    const paths = {
      '/pets': {
        get: ok,
        post: secured([{ oauth: ['write'] }, { oidc: [] }]),
        put: secured([]),
        patch: secured([{}, { key: [] }]),
      },
    };
    const { operations, auth } = await importApi({ components: { securitySchemes }, security: [{ key: [] }], paths });
    expect(auth).toEqual([{ type: 'bearer' }, { type: 'query', name: 'key' }]);
    expect(operations.map((operation) => operation.public ?? operation.scopes)).toEqual([
      undefined,
      ['write'],
      true,
      true,
    ]);
  });

  test('holds everywhere when schemes are declared and never applied', async () => {
    const { operations, auth } = await importApi({ components: { securitySchemes } });
    expect(auth.map(({ type }) => type)).toEqual(['bearer', 'basic', 'query']);
    expect(operations[0]?.public).toBeUndefined();
  });
});

test('Swagger 2 gives the same model', async () => {
  const Pet = { $ref: '#/definitions/Pet' };
  const form = [
    { name: 'name', in: 'formData', type: 'string', required: true },
    { name: 'photo', in: 'formData', type: 'file' },
  ];
  const { model } = await importFiles({
    'api.json': {
      swagger: '2.0',
      info: { version: 3 },
      host: 'example.com',
      basePath: '/v1',
      securityDefinitions: { 'the key': { type: 'apiKey', in: 'header', name: 'X-Key' } },
      security: [{ 'the key': [] }],
      parameters: { Tags: { name: 'tags', in: 'query', ...list } },
      responses: { Missing: { schema: string } },
      definitions: { Pet: { properties: { tag: { type: ['string', 'null'] }, mate: { ...Pet, 'x-nullable': true } } } },
      paths: {
        '/pets': {
          get: {
            parameters: [{ $ref: '#/parameters/Tags' }],
            responses: { 200: { schema: { type: 'array', items: Pet } }, 404: { $ref: '#/responses/Missing' } },
          },
          post: { parameters: [{ name: 'pet', in: 'body', schema: Pet }], responses: { 201: { schema: Pet } } },
          put: { ...ok, consumes: ['multipart/form-data'], parameters: form },
        },
      },
    },
  });
  const common = { route: '/v1/pets', headers: [], status: 200, errors: {} };
  expect(model).toEqual({
    apiVersion: '3',
    hosts: ['example.com'],
    auth: [{ type: 'header', name: 'X-Key' }],
    components: { Pet: query({ tag: { ...string, nullable: true }, mate: { $ref: 'Pet', nullable: true } }) },
    operations: [
      {
        ...common,
        id: 'getV1Pets',
        method: 'GET',
        query: query({ tags: { ...list, separator: ',' } }),
        response: { type: 'array', items: { $ref: 'Pet' } },
        errors: { 404: string },
      },
      {
        ...common,
        id: 'postV1Pets',
        method: 'POST',
        bodyType: 'json',
        body: { $ref: 'Pet' },
        status: 201,
        response: { $ref: 'Pet' },
      },
      {
        ...common,
        id: 'putV1Pets',
        method: 'PUT',
        bodyType: 'multipart',
        body: { ...query({ name: string, photo: { ...string, format: 'binary' } }), required: ['name'] },
      },
    ],
  });
});
