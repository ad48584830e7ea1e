// Styles of API that inference must cope with, each judged from outside by the probe.
import { describe, expect, onTestFinished, test } from 'vitest';
import { probe } from '../../conformance/probe/index.js';
import { designConnector } from '../../generator/design.js';
import { mockworld } from '../../index.js';
import { folderWith } from '../generator/generate-support.js';
import { array, integer, object, text } from '../generator/infer-support.js';
import { clientOf } from '../support/client.js';

const json = (schema) => ({ content: { 'application/json': { schema } } });
const call = (body, response, rest = {}) => ({
  ...(body && { requestBody: json(body) }),
  responses: { [response ? 200 : 204]: { description: '', ...(response && json(response)) } },
  ...rest,
});

async function connectorOf(paths, rest = {}) {
  const spec = {
    openapi: '3.0.3',
    info: { title: 'x', version: '1' },
    servers: [{ url: 'https://api.example.com' }],
    paths,
    ...rest,
  };
  const { definition } = (
    await designConnector('shop', { cwd: folderWith({ 'spec.json': spec }), specs: ['spec.json'] })
  ).blueprint;
  return { definition };
}

async function clientFor(connector) {
  const world = await mockworld('shop', { services: [connector], port: false });
  onTestFinished(() => world.close());
  return { world, send: clientOf(world, 'shop') };
}

const thing = object({ id: text, title: text });
const things = (create, read = thing) => ({
  '/things': { post: create, get: call(undefined, array(thing)) },
  '/things/{id}': { get: call(undefined, read), put: call(thing, thing), delete: call() },
});
const queue = object({ Name: text, Note: text });
const named = object({ QueueName: text }, 'QueueName');
const selected = {
  '/#X-Target=Shop.CreateQueue': {
    post: call(object({ QueueName: text, Note: text }, 'QueueName'), object({ Queue: queue })),
  },
  '/#X-Target=Shop.DescribeQueue': { post: call(named, object({ Queue: queue })) },
  '/#X-Target=Shop.ListQueues': { post: call(object({ MaxResults: integer }), object({ Queues: array(queue) })) },
  '/#X-Target=Shop.DeleteQueue': { post: call(named, object({})) },
};

describe('a twin keeps state', () => {
  test.each([
    ['when a create answers with a bare id', things(call(object({ title: text }), text))],
    [
      'with a receipt that spells the id its own way',
      things(call(object({ title: text }), object({ entity_id: text, warnings: array(text) }))),
    ],
    ['with the id only in Location', things(call(object({ title: text })))],
    ['when requests spell fields otherwise', things(call(object({ ThingTitle: text }), thing))],
    [
      'in an envelope with more than it needs',
      things(call(object({ title: text }), thing), object({ status_code: integer, service: text, data: thing })),
    ],
    ['for methods that a header selects', selected],
    [
      'for methods in the path',
      {
        '/video.create': { post: call(object({ title: text }), thing) },
        '/video.info': { post: call(object({ id: text }, 'id'), thing) },
      },
    ],
  ])('%s', async (_, paths) => {
    expect(await probe(await connectorOf(paths))).toEqual([{ resource: expect.any(String) }]);
  });
});

test.each([
  ['nothing that was sent comes back', { getThing: (one) => ({ id: one.next().id }) }],
  ['an unknown id is not refused', { getThing: (one) => one.records.things.list()[0] }],
  ['the list lacks the record', { listThings: () => [] }],
  ['an update does not show', { putThing: (one) => one.records.things.get(one.path.id) }],
  ['a deleted record is still read', { deleteThing: () => undefined }],
])('the probe notices when %s', async (cause, handlers) => {
  const paths = things(call(object({ title: text }), thing));
  paths['/things'].get.operationId = 'listThings';
  for (const method of ['get', 'put', 'delete']) paths['/things/{id}'][method].operationId = `${method}Thing`;
  expect(await probe({ ...(await connectorOf(paths)), handlers: [handlers] })).toMatchObject([{ cause }]);
});

test('a selector picks the operation, gives its risk, and an unknown one is no route', async () => {
  const connector = await connectorOf(selected);
  const { send } = await clientFor(connector);
  const target = (name, body) => send('POST', '/', body, { 'x-target': `Shop.${name}` });
  target('CreateQueue', { QueueName: 'jobs', Note: 'slow' });
  expect(target('ListQueues', {}).body).toEqual({ Queues: [{ Name: 'jobs', Note: 'slow' }] });
  expect([target('CreateQueue', { QueueName: 'jobs' }).status, target('Purge', {}).status]).toEqual([409, 404]);
  expect(Object.values(connector.definition.operations).map(({ risk }) => risk)).toEqual([
    'write',
    'read',
    'read',
    'destructive',
  ]);
});

test('ids fit their pattern, and differ', async () => {
  const record = object({ sid: { ...text, pattern: '^CR[0-9a-f]{32}$' }, title: text });
  const { send } = await clientFor(
    await connectorOf({ '/things': { post: call(record, record) }, '/things/{sid}': { get: call(undefined, record) } }),
  );
  const ids = [1, 2, 3].map(() => send('POST', '/things', {}).body.sid);
  expect(new Set(ids.filter((id) => /^CR[0-9a-f]{32}$/.test(id))).size).toBe(3);
});

test('a name with slashes in it finds its record', async () => {
  const topic = object({ name: text, note: text });
  const { send } = await clientFor(
    await connectorOf({
      '/v1/{parent}/topics': { post: call(topic, topic, { operationId: 'shop.projects.topics.create' }) },
      '/v1/{name}': { get: call(undefined, topic, { operationId: 'shop.projects.topics.get' }) },
    }),
  );
  const sent = { name: 'projects/p/topics/news', note: 'daily' };
  send('POST', '/v1/projects/p/topics', sent);
  expect([send('GET', `/v1/${sent.name}`).body, send('GET', '/v1/projects/p/topics/other').status]).toEqual([
    sent,
    404,
  ]);
});

test("a spec's token URL grants a key that works, and the client's secret stays out of the journal", async () => {
  const flows = { clientCredentials: { tokenUrl: 'https://login.example.com/oauth/token', scopes: {} } };
  const rest = { security: [{ oauth: [] }], components: { securitySchemes: { oauth: { type: 'oauth2', flows } } } };
  const { world, send } = await clientFor(await connectorOf(things(call(thing, thing)), rest));
  const { access_token } = send('POST', '/oauth/token', 'grant_type=client_credentials&client_secret=planted').body;
  expect([
    send('GET', '/things').status,
    send('GET', '/things', undefined, { authorization: `Bearer ${access_token}` }).status,
  ]).toEqual([401, 200]);
  expect(world.hosts.shop).toEqual(['api.example.com', 'login.example.com']);
  expect(JSON.stringify(world.journal())).not.toContain('planted');
});
