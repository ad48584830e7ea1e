import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Design } from '../../generator/design.js';
import { emit } from '../../generator/emit/index.js';
import { typeOf } from '../../generator/emit/schema-type.js';
import { planFiles } from '../../generator/generate.js';
import { layoutOf } from '../../generator/layout.js';
import type { Blueprint } from '../../generator/model.js';
import { writePlan } from '../../generator/write-plan.js';
import type { Schema } from '../../runtime/schema/schema.js';
import { compile, folderWith, loadConnector, snapshot, writeFiles } from './generate-support.js';

const text: Schema = { type: 'string' };

function blueprint(changes: Partial<Blueprint['definition']> = {}): Blueprint {
  const order: Schema = {
    type: 'object',
    description: 'Vendor prose.',
    required: ['id'],
    properties: { id: text, status: text, description: { ...text, description: 'Vendor prose.' } },
  };
  const definition: Blueprint['definition'] = {
    format: 1,
    name: 'shop',
    apiVersion: '1',
    hosts: [],
    schemas: {
      components: { order, unused: text },
      operations: {
        PayOrder: {
          path: { type: 'object', required: ['id'], properties: { id: text } },
          body: { type: 'object', properties: { amount: { type: 'integer' } } },
          response: { $ref: 'order' },
        },
      },
    },
    operations: {
      PayOrder: {
        method: 'POST',
        path: '/orders/{id}',
        risk: 'write',
        behaviour: { kind: 'action', resource: 'orders' },
      },
      Ping: { method: 'GET', path: '/ping', risk: 'read' },
    },
    resources: { orders: { noun: 'order', schema: 'order' } },
    machines: {
      orders: {
        field: 'status',
        states: ['open', 'paid'],
        initial: 'open',
        transitions: { pay: { from: ['open'], to: ['paid'] } },
      },
    },
    errors: { envelope: { message: '{{message}}' }, kinds: {}, codes: { declined: { status: 402 } } },
    auth: { schemes: [] },
    conventions: {},
    ...changes,
  };
  return { definition, evidence: [] };
}

async function write(source: Blueprint, folder: string): Promise<void> {
  const design: Design = { blueprint: source, warnings: [], hashes: [], fromShippedPin: false };
  writePlan(await planFiles(design, layoutOf('shop', folder, 'out')));
}

describe('types', () => {
  const array = (items: Schema): Schema => ({ type: 'array', items });
  test.each<[string, Schema, string]>([
    ['anything', {}, 'unknown'],
    ['anything or null', { nullable: true }, 'unknown'],
    ['an open object', { type: 'object' }, 'Record<string, unknown>'],
    ['a closed, empty object', { type: 'object', additionalProperties: false }, 'Record<string, never>'],
    ['a map', { type: 'object', additionalProperties: text }, '{ [key: string]: string }'],
    [
      'a map with named keys',
      { type: 'object', properties: { a: text }, additionalProperties: { type: 'number' } },
      '{ a?: string; [key: string]: unknown }',
    ],
    ['a reference or null', { $ref: 'A', nullable: true }, 'A | null'],
    ['mixed literals', { enum: ['', "it's", -1.5, 2, true, false] }, "'' | 'it\\'s' | -1.5 | 2 | true | false"],
    ['repeats in a union', { anyOf: [{ type: 'integer' }, { type: 'number', nullable: true }] }, 'number | null'],
    ['three arrays deep', array(array(array(text))), 'string[][][]'],
    ['an array inside a union of one', array({ anyOf: [array(text)] }), 'string[][]'],
    ['an array of a union', array({ ...text, nullable: true }), '(string | null)[]'],
    ['an initial value', { type: 'object', properties: { a: { ...text, initial: null } } }, '{ a: string }'],
    ['a default', { type: 'object', properties: { a: { ...text, default: 'x' } } }, '{ a?: string }'],
    [
      'odd keys',
      { type: 'object', properties: { '50%': { type: 'object', properties: { $ref: text, '': text } } } },
      "{ '50%'?: { $ref?: string; ''?: string } }",
    ],
  ])('%s', (_, schema, wanted) => {
    expect(typeOf(schema, (name) => name).flat).toBe(wanted);
  });

  test('names are unique, and hide no global', async () => {
    const names = ['Record', 'record', 'Error', 'Api', 'Handlers', 'a.b', 'a_b', '3d', '_', 'PayOrderBody', 'tree'];
    const order: Schema = { type: 'object', properties: Object.fromEntries(names.map(($ref) => [$ref, { $ref }])) };
    const components = {
      ...Object.fromEntries(names.map((name): [string, Schema] => [name, { type: 'object' }])),
      tree: { anyOf: [array({ $ref: 'tree' }), { type: 'object', additionalProperties: { $ref: 'tree' } }] } as Schema,
      order,
    };
    const folder = folderWith();
    await write(blueprint({ schemas: { ...blueprint().definition.schemas, components } }), folder);
    expect(compile(folder)).toEqual([]);
    expect(snapshot(folder)['out/generated/types.ts']).toContain('export type RecordSchema = Record<string, unknown>;');
  });

  test('a wrong field, state, verb or error code in a handler does not compile', async () => {
    const mistakes = [
      'call.body.amout',
      'call.path.order',
      'call.query.limit',
      'call.records.ordres',
      "call.records.orders.update('1', { colour: 'red' })",
      "call.records.orders.update('1', { status: 'payed' })",
      "call.records.orders.transition('1', 'refund')",
      "call.error('decline')",
    ];
    const folder = folderWith();
    await write(blueprint(), folder);
    const head = "import type { Call, Context, Handlers } from './generated/index.js';";
    writeFiles(folder, {
      'out/right.ts': `${head}
        const count = (context: Context) => context.records.orders.list({ status: 'open' }).length;
        const pay = (call: Call<'PayOrder'>) => call.records.orders.transition(call.path.id, 'pay', { status: 'paid' });
        export const rules: Handlers = {
          PayOrder: (call) => ((call.body.amount ?? 0) > count(call) ? call.error('declined') : pay(call)),
          Ping: (call) => ({ echo: call.body.anything }),
        };`,
      'out/wrong.ts': [
        head,
        ...mistakes.map((code, index) => `export const f${index} = (call: Call<'PayOrder'> & Context) => ${code};`),
        'export const rules: Handlers = { PayOrders: () => 1 };',
        'export const more: Handlers = { PayOrder: () => ({ id: 1 }) };',
      ].join('\n'),
    });
    const places = new Set(compile(folder).map((error) => error.split(': ')[0]));
    expect([...places]).toEqual(Array.from({ length: mistakes.length + 2 }, (_, index) => `out/wrong.ts:${index + 2}`));
  });
});

test('no file holds prose, and schemas.json has a line for each schema in use', () => {
  const files = emit(blueprint());
  expect([...files.values()].join()).not.toContain('Vendor prose');
  const schemas = files.get('schemas.json') ?? '';
  expect(JSON.parse(schemas).components).toEqual({
    order: { type: 'object', required: ['id'], properties: { id: text, status: text, description: text } },
  });
  expect(schemas.match(/^"(order|PayOrder|Ping)":/gm)).toHaveLength(3);
});

test('generated code imports only types from outside its folder', () => {
  const outside = [...emit(blueprint()).values()].flatMap((file) => file.match(/^import .* from '[^.].*$/gm) ?? []);
  expect(outside).toHaveLength(5);
  for (const line of outside) expect(line).toMatch(/^import type .* from 'twinsmith\/runtime';$/);
});

test('a service with nothing in it compiles', async () => {
  const folder = folderWith();
  await write(blueprint({ operations: {}, resources: {}, machines: {} }), folder);
  expect(compile(folder)).toEqual([]);
});

test('awkward text in every kind of name stays text', async () => {
  const attempts = [
    "'+(globalThis.ran=1)+'",
    '"+(globalThis.ran=1)+"',
    '*/ ran: (globalThis.ran=1), /*',
    '`${globalThis.ran=1}`',
    '\n(globalThis.ran=1)\r\n',
    '\u2028(globalThis.ran=1)\u2029\u202e\ud800\0',
    '../../../escaped',
    '{{notice}} <b>|50%\\',
    '__proto__',
    'index',
    'delete',
  ];
  const each = <T>(make: (name: string, index: number) => T) =>
    Object.fromEntries(attempts.map((name, index) => [name, make(name, index)]));
  const record: Schema = { type: 'object', properties: each((name) => ({ enum: [name], default: name })) };
  const source = blueprint({
    apiVersion: attempts.join(),
    hosts: attempts,
    schemas: { components: each(() => record), operations: each((name) => ({ path: record, body: { $ref: name } })) },
    operations: each((name) => ({
      method: 'POST',
      path: `/${name}`,
      risk: 'write',
      scopes: [name],
      behaviour: { kind: 'create', resource: name, set: each((value) => value) },
    })),
    resources: each((name) => ({ noun: name, schema: name })),
    machines: each((name) => ({
      field: name,
      states: attempts,
      initial: name,
      transitions: each(() => ({ from: [name], to: [name] })),
    })),
    errors: { envelope: each((name) => name), kinds: {}, codes: each((name) => ({ message: name })) },
    auth: { schemes: attempts.map((name) => ({ type: 'header', name })) },
  });
  const folder = folderWith();
  const deep = join(folder, 'a/b/c/d');
  await write(source, deep);

  const files = snapshot(folder);
  expect(Object.keys(files).filter((path) => !/^a\/b\/c\/d\/out\/(\w+\/)?[\w-]+\.\w+$/.test(path))).toEqual([]);
  expect(compile(folder)).toEqual([]);
  const { definition, handlers = [] } = await loadConnector(join(deep, 'out/index.ts'));
  expect('ran' in globalThis).toBe(false);
  const { schemas, ...data } = source.definition;
  expect(JSON.parse(JSON.stringify({ ...definition, schemas: undefined }))).toEqual(JSON.parse(JSON.stringify(data)));
  expect(Object.keys(definition.resources)).toEqual(attempts);
  expect(handlers.flatMap((group) => Object.keys(group)).sort()).toEqual([...attempts].sort());
  expect(JSON.parse(files['a/b/c/d/out/generated/schemas.json'] ?? '').operations).toEqual(schemas.operations);

  const rows = files['a/b/c/d/out/generated/COVERAGE.md']
    ?.split('\n')
    .filter((line) => line.endsWith('| inferred | write |'));
  expect(rows?.map((row) => row.replace(/\\./g, '').replace(/[^|<`]/g, ''))).toEqual(attempts.map(() => '|||||'));

  await write(source, deep);
  expect(snapshot(folder)).toEqual(files);
});
