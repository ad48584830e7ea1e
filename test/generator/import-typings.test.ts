import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffModels } from '../../generator/diff/index.js';
import { importModel } from '../../generator/import/index.js';
import { readPin } from '../../generator/source/pin.js';
import { scratch } from '../support/scratch.js';

const SDK = {
  'package.json': '{}',
  'esm/version.js': "export const ApiVersion = '2030-01-01';",
  'esm/lib.d.ts': `
    export type Emptyable<T> = null | '' | T;
    export type Answer<T> = T & { lastResponse: { status: number } };
    export interface List<T> { object: 'list'; data: Array<T> }
    export interface ListPromise<T> extends Promise<Answer<List<T>>> { each(): void }
    export interface Paging { limit?: number }`,
  'esm/resources/Orders.js': `
    throw new Error('the importer must not run this');
    export class Orders {
      list(params) { return this.request('GET', '/v1/orders', params); }
      update(orderId, params) { return this.request('POST', \`/v1/orders/\${encodeURIComponent(orderId)}\`, params); }
    }`,
  'esm/resources/Orders.d.ts': `
    import { Answer, Emptyable, ListPromise, Paging } from '../lib.js';
    export declare class Orders {
      list(params?: ListParams): ListPromise<Order>;
      update(orderId: string, params: UpdateParams): Promise<Answer<Order>>;
    }
    export interface Order {
      object: 'order'; deleted?: void; total: number; tax_rate: number;
      parent: string | Order | null; status: Order.Status;
    }
    export declare namespace Order { type Status = 'open' | 'paid' | (string & {}); }
    export interface ListParams extends Paging { status?: 'open' }
    export interface UpdateParams { note?: Emptyable<string>; reason: string }`,
};

function folderOf(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const text = { type: 'string' };
const clearable = (schema) => ({ anyOf: [schema, { ...text, enum: [''] }] });

test('routes come from the resource files, and shapes from the typings', async () => {
  const { model } = await importModel({ sources: [{ from: folderOf(SDK) }] });
  expect(model.apiVersion).toBe('2030-01-01');
  expect(model.components).toEqual({
    order: {
      type: 'object',
      properties: {
        object: { ...text, enum: ['order'] },
        total: { type: 'number' },
        tax_rate: { type: 'number' },
        parent: { anyOf: [text, { $ref: 'order' }], nullable: true },
        status: { ...text, enum: ['open', 'paid'] },
      },
      required: ['object', 'total', 'tax_rate', 'parent', 'status'],
    },
  });
  expect(model.operations).toMatchObject([
    {
      id: 'GetOrders',
      query: { properties: { limit: {}, status: {} } },
      response: { properties: { data: { items: { $ref: 'order' } } } },
    },
    {
      route: '/v1/orders/{order_id}',
      bodyType: 'form',
      body: { properties: { note: clearable(text) }, required: ['reason'] },
      response: { $ref: 'order' },
    },
  ]);
});

test('over an older spec, limits and what only older clients use carry over', async () => {
  const responses = { 200: { content: { 'application/json': { schema: { $ref: '#/components/schemas/order' } } } } };
  const schema = { type: 'object', properties: { note: { ...text, maxLength: 9 }, coupon: text } };
  const older = {
    openapi: '3.0.0',
    info: { version: '2020' },
    paths: {
      '/v1/orders/{order}': {
        post: {
          operationId: 'edit',
          requestBody: { content: { 'application/x-www-form-urlencoded': { schema } } },
          responses,
        },
      },
      '/v1/orders/next': { get: { operationId: 'next', responses } },
    },
    components: {
      schemas: {
        order: {
          type: 'object',
          properties: { total: { type: 'integer' }, paid: { type: 'boolean' } },
          required: ['paid'],
        },
      },
    },
  };
  const spec = join(folderOf({ 'old.json': JSON.stringify(older) }), 'old.json');
  const { model } = await importModel({ sources: [{ from: spec }, { from: folderOf(SDK) }] });

  expect(model.apiVersion).toBe('2030-01-01');
  expect(model.components.order.properties).toMatchObject({
    total: { type: 'integer' },
    tax_rate: { type: 'number' },
    paid: { retired: 'shown' },
  });
  expect(model.operations).toMatchObject([
    {
      id: 'edit',
      route: '/v1/orders/{order}',
      body: { properties: { note: clearable({ maxLength: 9 }), coupon: text, reason: text } },
    },
    { id: 'next', deprecated: true },
    { id: 'GetOrders', query: { properties: { limit: { type: 'integer' } } } },
  ]);
  expect(model.operations[0].body.required).toBeUndefined();
});

test('a package that makes no requests is refused', async () => {
  await expect(
    importModel({ sources: [{ from: folderOf({ 'package.json': '{}', 'index.js': '' }) }] }),
  ).rejects.toThrow(/describes no requests/);
});

describe("Stripe's SDK 15.8 against the spec of its API version", () => {
  test('differs only as typings must', async () => {
    const { model: spec } = await importModel({ sources: readPin('specs/stripe/source.yaml').sources.slice(1) });
    const { model: sdk } = await importModel({ sources: [{ from: 'node_modules/stripe-15' }] });
    const { changes } = diffModels(spec, sdk);
    const ofKind = (wanted) => changes.filter(({ kind }) => kind === wanted);

    // The SDK leaves out 50 deprecated aliases, and has no route of its own.
    expect([sdk.apiVersion, sdk.operations.length, ofKind('operation-removed').length]).toEqual([
      '2024-04-10',
      483,
      50,
    ]);
    expect([...ofKind('operation-added'), ...ofKind('enum-value-removed')]).toEqual([]);
    const retyped = ofKind('type-changed').filter(({ detail }) => detail !== 'type changed from integer to number');
    expect(retyped.map(({ operation, field }) => field ?? operation)).toEqual([
      'payment_method_options.link',
      'GET /v1/quotes/{quote}/pdf',
    ]);
    // The typings lack one field of a card, and the id of an upcoming invoice, which has none.
    expect(
      ofKind('field-removed')
        .map(({ field }) => field.replace(/^.*card\./, ''))
        .sort(),
    ).toEqual(['generated_from', 'generated_from', 'id']);
    expect(ofKind('parameter-removed')).toHaveLength(15);
  });
});
