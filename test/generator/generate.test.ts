import { readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { changesOf } from '../../generator/changes.js';
import type { ConnectorOptions } from '../../generator/design.js';
import { planConnector, planFiles } from '../../generator/generate.js';
import { layoutOf } from '../../generator/layout.js';
import { writePlan } from '../../generator/write-plan.js';
import {
  collection,
  compile,
  folderWith,
  json,
  loadConnector,
  openApi,
  RECORD,
  ref,
  SHOP,
  snapshot,
  writeFiles,
} from './generate-support.js';

const plan = (cwd: string, options: ConnectorOptions = {}) =>
  planConnector('shop', { cwd, specs: ['spec.json'], out: 'out', ...options });

async function generate(cwd: string, options?: ConnectorOptions) {
  const planned = await plan(cwd, options);
  return { ...planned, changes: writePlan(planned) };
}

async function generated(files: Record<string, unknown> = {}): Promise<string> {
  const folder = folderWith({ 'spec.json': SHOP, ...files });
  await generate(folder);
  return folder;
}

const read = (folder: string, path: string): string => readFileSync(join(folder, path), 'utf8');

async function handledIn(folder: string): Promise<string[]> {
  const { handlers = [] } = await loadConnector(join(folder, 'out/index.ts'));
  return handlers.flatMap((group) => Object.keys(group)).sort();
}

/** Whether `after` is `before` with text put in, and none taken out or changed. */
function onlyAdds(before: string, after: string): boolean {
  let kept = 0;
  for (const character of after) if (character === before[kept]) kept++;
  return kept === before.length;
}

const ORDER_OPERATIONS = ['CreateOrder', 'DeleteOrder', 'GetOrder', 'ListOrders'];
const HEAD = "import type { Handlers } from '../generated/index.js';\n";
const LARGER = openApi(
  { ...collection('orders', 'Order'), ...collection('carts', 'Cart') },
  { Order: RECORD, Cart: RECORD },
);

test('schemas that other tools get wrong compile, with the right types', async () => {
  const object = (properties: object, more = {}) => ({ type: 'object', properties, ...more });
  const schemas = {
    Order: object({
      id: { type: 'string' },
      owner: ref('Owner'),
      alias: ref('Alias'),
      node: ref('Node'),
      mixed: ref('Mixed'),
      size: ref('Size'),
      nested: ref('Nested'),
    }),
    Owner: object({ orders: { type: 'array', items: ref('Order') } }),
    Alias: ref('Owner'),
    Node: object({
      next: { ...ref('Node'), nullable: true, description: 'Sibling keys.' },
      depth: { type: 'integer' },
    }),
    Mixed: { allOf: [ref('Owner')], properties: { extra: { type: 'boolean' } }, required: ['extra'] },
    Size: { type: 'string', enum: ['', 'large'] },
    Nested: { type: 'array', items: ref('Nested') },
  };
  const folder = await generated({ 'spec.json': openApi(collection('orders', 'Order'), schemas) });
  writeFiles(folder, {
    'out/use.ts': `import type { Order } from './generated/index.js';
      export const order: Order = {
        alias: { orders: [{ owner: {} }] },
        node: { next: { depth: 1, next: null } },
        mixed: { extra: true, orders: [] },
        size: '',
        nested: [[[]]],
      };
      // @ts-expect-error
      export const size: Order = { size: 'small' };
      // @ts-expect-error
      export const mixed: Order = { mixed: { orders: [] } };`,
  });
  expect(compile(folder)).toEqual([]);
});

test("awkward text in a spec's names runs no code and writes nothing outside the output folder", async () => {
  const name = 'x\'"`${globalThis.ran=1}*/ globalThis.ran=1 /*\n\u2028../../../escaped';
  const pointer = { $ref: `#/components/schemas/${encodeURIComponent(name.replaceAll('/', '~1'))}` };
  const operation = (verb: string) => ({
    operationId: verb + name,
    tags: [name],
    parameters: [{ name, in: 'query', schema: { type: 'string' } }],
    responses: { 200: json(pointer) },
  });
  const base = "/../../escaped'`*/orders";
  const paths = { [base]: { post: operation('make') }, [`${base}/{id}`]: { get: operation('get') } };
  const record = {
    type: 'object',
    properties: {
      id: { type: 'string' },
      status: { type: 'string', enum: [name, 'b'] },
      [name]: { type: 'string', default: name },
    },
  };
  const folder = folderWith({
    'spec.json': { ...openApi(paths, { [name]: record }), info: { title: name, version: name } },
  });
  await generate(folder, { out: 'a/b/c/out' });

  expect(Object.keys(snapshot(folder)).filter((path) => !path.startsWith('a/b/c/out/'))).toEqual(['spec.json']);
  expect(compile(folder)).toEqual([]);
  const { definition } = await loadConnector(join(folder, 'a/b/c/out/index.ts'));
  expect(Object.keys(definition.operations)).toHaveLength(2);
  expect('ran' in globalThis).toBe(false);
});

test('generating twice gives the same bytes, and the second run writes nothing', async () => {
  const [first, second] = [await generated(), await generated()];
  expect(snapshot(first)).toEqual(snapshot(second));

  const identities = () => Object.keys(snapshot(first)).map((path) => statSync(join(first, path)).ino);
  const before = identities();
  expect((await generate(first)).changes).toEqual([]);
  expect(identities()).toEqual(before);
});

test('a design can be written to another layout', async () => {
  const folder = folderWith({ 'spec.json': SHOP, 'package.json': { type: 'module' } });
  const { design, generated } = await plan(folder);
  writePlan(await planFiles(design, layoutOf('shop', folder)));
  expect(snapshot(join(folder, 'generated/shop'))).toEqual(Object.fromEntries(generated));
  expect(Object.keys(snapshot(join(folder, 'connectors/shop')))).toEqual(['index.ts', 'orders.ts']);
  expect(compile(folder)).toEqual([]);
});

describe('hand-written code', () => {
  test.each([
    [
      'no trailing comma',
      `${HEAD}export const orders: Handlers = {\n\tGetOrder: (call) => ({ id: call.path.id }) // mine\n\t// last word\n}\n`,
    ],
    ['one line', `${HEAD}export const orders = { GetOrder() { return { id: "1" } } } satisfies Handlers`],
    [
      'CRLF and a byte-order mark',
      `\uFEFF${HEAD}// é\nexport const orders: Handlers = {\n    GetOrder: () => ({ id: '}' }),\n};\n`.replaceAll(
        '\n',
        '\r\n',
      ),
    ],
    ['no type', "const GetOrder = () => ({ id: '1' });\nexport const orders = { GetOrder };\n"],
  ])('keeps every byte when skeletons are added: %s', async (style, code) => {
    const folder = await generated();
    const index = `// Mine.\n${read(folder, 'out/index.ts')}\nexport const carts = 'taken';\n`;
    writeFiles(folder, { 'out/handlers/orders.ts': code, 'out/index.ts': index, 'spec.json': LARGER });
    const { tiers } = await generate(folder);

    expect(onlyAdds(code, read(folder, 'out/handlers/orders.ts'))).toBe(true);
    expect(onlyAdds(index, read(folder, 'out/index.ts'))).toBe(true);
    expect(await handledIn(folder)).toEqual(
      [...ORDER_OPERATIONS, ...ORDER_OPERATIONS.map((id) => id.replace('Order', 'Cart'))].sort(),
    );
    expect(tiers).toEqual({ verified: 0, modelled: 1, inferred: 7, stub: 0 });
    expect(read(folder, 'out/generated/COVERAGE.md')).toContain('| GetOrder | GET /orders/{id} | modelled | read |');
    if (style.includes('CRLF')) expect(read(folder, 'out/handlers/orders.ts')).not.toMatch(/[^\r]\n/);
    expect(changesOf(await plan(folder))).toEqual([]);
  });

  test('an operation that is handled in a sub-folder is not added again', async () => {
    const folder = await generated();
    writeFiles(folder, {
      'out/handlers/orders.ts': `${HEAD}export const orders: Handlers = {};\n`,
      'out/handlers/deep/reads.ts': `import type { Handlers } from '../../generated/index.js';
        export const reads = (): Handlers => ({ 'GetOrder': (call) => call.next(), ListOrders: () => [] });`,
      'out/handlers/labels.ts': "export const labels = { CreateOrder: 'not a handler' };",
    });
    const { tiers, warnings } = await generate(folder);
    expect(await handledIn(folder)).toEqual(['CreateOrder', 'DeleteOrder']);
    expect(tiers.modelled).toBe(0);
    expect(warnings.map(({ message }) => message)).toEqual([expect.stringContaining('does not import this file')]);

    const index = read(folder, 'out/index.ts').replace('[orders]', '[orders, reads()]');
    writeFiles(folder, { 'out/index.ts': `import { reads } from './handlers/deep/reads.js';\n${index}` });
    expect(await generate(folder)).toMatchObject({ tiers: { modelled: 1 }, warnings: [] });
    expect(await handledIn(folder)).toEqual(ORDER_OPERATIONS);
    expect(compile(folder)).toEqual([]);
  });

  test("a file with a resource's name that holds no handlers is left alone", async () => {
    const folder = await generated({ 'out/handlers/orders.ts': 'export const tax = 0.2;\n' });
    expect(read(folder, 'out/handlers/orders.ts')).toBe('export const tax = 0.2;\n');
    expect(await handledIn(folder)).toEqual(ORDER_OPERATIONS);
    expect(changesOf(await plan(folder))).toEqual([]);
  });

  test.each(['out/index.ts', 'out/handlers/orders.ts'])('a lost %s is written again as it was', async (path) => {
    const folder = await generated();
    const before = snapshot(folder);
    rmSync(join(folder, path));
    await generate(folder);
    expect(snapshot(folder)).toEqual(before);
  });

  test('a handler whose operation is gone is kept, with a warning', async () => {
    const folder = await generated({ 'spec.json': LARGER });
    const carts = read(folder, 'out/handlers/carts.ts');
    writeFiles(folder, { 'spec.json': SHOP });
    const { warnings } = await generate(folder);
    expect(warnings).toContainEqual({
      where: join(folder, 'out/handlers/carts.ts:5'),
      message: expect.stringContaining('no operation "ListCarts"'),
    });
    expect(read(folder, 'out/handlers/carts.ts')).toBe(carts);
  });

  test.each([
    ['out/handlers/orders.ts', `${HEAD}export const orders: Handlers = { GetOrder: (`, /orders\.ts:2: cannot parse/],
    ['out/index.ts', 'console.log("my app");', /index\.ts:1: this is not a connector's index/],
    ['out/index.ts', 'export default { definition: {}, handlers: load() };', /index\.ts:1: cannot add carts/],
  ])('%s is refused when it holds %j', async (path, code, message) => {
    const folder = await generated();
    writeFiles(folder, { [path]: code, 'spec.json': LARGER });
    await expect(plan(folder)).rejects.toThrow(message);
  });

  test('only the resources that the blueprint names get skeletons', async () => {
    const { design, layout } = await plan(folderWith({ 'spec.json': LARGER }));
    const { handWritten } = await planFiles(
      { ...design, blueprint: { ...design.blueprint, scaffold: ['carts'] } },
      layout,
    );
    expect([...handWritten.keys()].filter((path) => path.startsWith(layout.handlersDir))).toEqual([
      join(layout.handlersDir, 'carts.ts'),
    ]);
  });
});

describe('the output folder', () => {
  test("loses the generator's old files and keeps all others", async () => {
    const folder = await generated({ 'out/package.json': '{"name":"mine"}', 'out/generated/notes/a.txt': 'mine' });
    const before = snapshot(folder);
    writeFiles(folder, {
      'out/generated/old.ts': read(folder, 'out/generated/errors.ts'),
      'out/generated/types.ts': '',
    });
    rmSync(join(folder, 'out/generated/machines.ts'));

    expect((await generate(folder)).changes).toEqual([
      { path: 'generated/machines.ts', state: 'missing' },
      { path: 'generated/notes', state: 'foreign' },
      { path: 'generated/old.ts', state: 'extra' },
      { path: 'generated/types.ts', state: 'stale' },
    ]);
    expect(snapshot(folder)).toEqual(before);
    expect(before).toMatchObject({ 'out/package.json': '{"name":"mine"}', 'out/generated/notes/a.txt': 'mine' });
  });

  test("is refused when it is another tool's", async () => {
    const folder = folderWith({ 'spec.json': SHOP, 'out/generated/types.ts': 'export type Mine = 1;' });
    const before = snapshot(folder);
    await expect(generate(folder)).rejects.toThrow(/types\.ts: this file is in the way/);
    expect(snapshot(folder)).toEqual(before);
  });

  test('is left as it was when a write fails half way', async () => {
    const folder = await generated();
    writeFiles(folder, { 'spec.json': LARGER });
    const planned = await plan(folder);
    rmSync(join(folder, 'out/generated'), { recursive: true });
    // A link that leads nowhere: the last step, which moves the new folder into place, fails on it.
    symlinkSync(join(folder, 'nowhere'), join(folder, 'out/generated'));
    const before = snapshot(folder);
    expect(() => writePlan(planned)).toThrow(/cannot write the connector/);
    expect(snapshot(folder)).toEqual(before);
  });
});

describe('which overlay applies', () => {
  const overlay = (version: string) => ({
    overlay: '1.0.0',
    info: { title: 'Fix', version: '1' },
    actions: [{ target: '$.info', update: { version } }],
  });

  async function project(): Promise<string> {
    const folder = folderWith({ 'spec.json': SHOP, 'other.json': LARGER });
    const [sha256] = (await plan(folder)).design.hashes;
    writeFiles(folder, {
      'specs/shop/source.yaml': { version: 1, sources: [{ from: '../../spec.json', sha256 }] },
      'specs/shop/overlay.yaml': overlay('vendor'),
      'specs/shop/verified.json': { version: 1, operations: ['GetOrder'] },
      'out/overlay.yaml': overlay('folder'),
      'flag.yaml': overlay('flag'),
    });
    return folder;
  }

  test.each<[string, ConnectorOptions, string, number]>([
    ['the pin', { specs: undefined, out: undefined }, 'vendor', 1],
    ['a copy of the pinned spec', {}, 'vendor', 1],
    ['another spec', { specs: ['other.json'] }, 'folder', 0],
    ['another spec, into an empty folder', { specs: ['other.json'], out: 'empty' }, '1.0', 0],
    ["another spec, in the project's own folders", { specs: ['other.json'], out: undefined }, 'vendor', 0],
    ['a flag', { overlay: 'flag.yaml' }, 'flag', 1],
  ])('%s', async (_, options, apiVersion, verified) => {
    const { design, tiers } = await plan(await project(), options);
    expect([design.blueprint.definition.apiVersion, tiers.verified]).toEqual([apiVersion, verified]);
  });
});
