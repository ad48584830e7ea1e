import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { mcpServer } from '../../../harness/mcp/index.js';
import { mockworld } from '../../../index.js';
import { library } from '../../support/library.js';
import { open, openShop, SERVICES } from './support.js';

const FINDER = ['find_tools', 'describe_tool', 'call_tool'];
const SAFE_NAME = /^[a-z0-9_]{1,64}$/;
const KEYWORDS =
  /^(type|properties|required|additionalProperties|items|anyOf|enum|default|description|pattern|(min|max)Length|(exclusiveM|m)(in|ax)imum)$/;

/** What a strict client would refuse, beyond JSON Schema itself. */
function faultsOf(schema) {
  const { type, items, properties = {}, required = [], anyOf = [], additionalProperties } = schema;
  return [
    ...Object.keys(schema).filter((keyword) => !KEYWORDS.test(keyword)),
    ...(type === 'array' && !items ? ['no items'] : []),
    ...(schema.enum?.includes('') ? ['empty choice'] : []),
    ...required.filter((name) => !Object.hasOwn(properties, name)),
    ...[items, additionalProperties, ...anyOf, ...Object.values(properties)].filter(Boolean).flatMap(faultsOf),
  ];
}

test.each(SERVICES)(
  'every operation of %s is a tool with a safe name, a small valid schema and its hints',
  async (service) => {
    const { world, tools } = await open({ services: [service] }, { listAll: true });
    const { operations } = world.definition(service);
    const all = await tools();
    const ajv = new Ajv2020();
    expect(new Set(all.map(({ name }) => name)).size).toBe(all.length);
    expect(all.flatMap(({ _meta }) => _meta?.twinsmith.operation ?? [])).toEqual(
      Object.keys(operations).filter((id) => id !== 'Graphql'),
    );

    const faulty = all.filter(({ name, description, inputSchema, annotations, _meta }) => {
      const risk = _meta ? operations[_meta.twinsmith.operation].risk : 'read';
      return !(
        SAFE_NAME.test(name) &&
        description.length <= 1024 &&
        ajv.validateSchema(inputSchema) &&
        faultsOf(inputSchema).length === 0 &&
        JSON.stringify(inputSchema).length < 6500 &&
        Object.keys(inputSchema.properties).every((argument) => /^[\w.-]{1,64}$/.test(argument)) &&
        annotations.readOnlyHint === (risk === 'read') &&
        annotations.destructiveHint === (risk === 'destructive')
      );
    });
    expect(faulty).toEqual([]);
  },
  30_000,
);

test('by default a few tools are listed, with the finder', async () => {
  const { names } = await openShop();
  const listed = await names();
  expect(listed.length).toBeLessThanOrEqual(30);
  expect(listed).toEqual(
    expect.arrayContaining(['stripe_create_refund', 'zendesk_update_ticket', 'sendgrid_send_mail', ...FINDER]),
  );
});

test('a tool that takes cents says so', async () => {
  const inCents = (await (await openShop()).tools()).filter(({ description }) => description.includes('cents'));
  expect(inCents.map(({ name }) => name)).toEqual(['stripe_create_refund']);
});

test('a connector that features nothing gets the basic operations of its central resources', async () => {
  const { definition } = await import('../../../generated/zendesk/index.js');
  const listed = await (await open({ services: [{ definition }] })).names();
  expect(listed).toHaveLength(13);
  expect(listed).toEqual(
    expect.arrayContaining(['zendesk_show_ticket', 'zendesk_update_ticket', 'zendesk_list_users']),
  );
});

test('a small service is listed whole, with no finder', async () => {
  const listed = await (await open({ services: [library] })).names();
  expect(listed).toHaveLength(Object.keys(library.definition.operations).length);
  expect(listed).toContain('library_lend_book');
});

test('odd names and a cyclic schema become a plain tool', async () => {
  const node = {
    type: 'object',
    properties: { id: { type: 'string', readOnly: true }, children: { type: 'array', items: { $ref: 'Node' } } },
  };
  const post = (path) => ({ method: 'POST', path, risk: 'write', bodyType: 'json' });
  const long = 'Long'.repeat(30);
  const definition = {
    ...library.definition,
    operations: {
      'add node!': post('/a/{id}'),
      AddNode: post('/longer/b'),
      樹: post('/c'),
      [`${long}A${long}`]: post('/d'),
      [`${long}B${long}`]: post('/e'),
    },
    schemas: {
      components: { Node: node },
      operations: {
        'add node!': {
          body: { type: 'object', properties: { id: { type: 'integer' }, 'the root': { $ref: 'Node' } } },
        },
      },
    },
  };
  const { tools, names, call, world } = await open({ services: [{ definition }] });
  const listed = await names();
  expect(listed.slice(0, 2)).toEqual(['library_add_node', 'library_add_node_2']);
  expect(new Set(listed.filter((name) => SAFE_NAME.test(name))).size).toBe(6);
  expect((await tools())[0].inputSchema.properties).toEqual({
    id: { type: 'string' },
    body_id: { type: 'integer' },
    the_root: { type: 'object', properties: { children: { type: 'array', items: { type: 'object' } } } },
  });
  await call('library_add_node', { id: 'x', body_id: 1, the_root: { children: [] } });
  expect(world.journal()).toMatchObject([{ path: '/a/x', body: { id: 1, 'the root': { children: [] } } }]);
});

test.each([
  ['cancel subscription', 'stripe_cancel_subscription'],
  ['send an email', 'sendgrid_send_mail'],
  ['make coupons', 'stripe_create_coupon'],
  ['send invoice', 'stripe_send_invoice'],
  ['find a customer', 'stripe_search_customers'],
  ['remove ticket', 'zendesk_delete_ticket'],
])('find_tools answers "%s" with %s', async (query, name) => {
  const { body } = await (await openShop()).call('find_tools', { query, limit: 1 });
  expect(body.tools).toMatchObject([{ name }]);
});

test('describe_tool shows what a listing leaves out', async () => {
  const { call } = await openShop();
  const name = 'stripe_create_checkout_session';
  const whole = await call('describe_tool', { name });
  expect(whole.text).not.toContain('unit_amount_decimal');
  const part = await call('describe_tool', { name, argument: 'line_items.price_data' });
  expect(part.body).toMatchObject({ properties: { unit_amount_decimal: { type: 'string' } }, required: ['currency'] });
  expect(await call('describe_tool', { name, argument: 'line_itms' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('"line_items"'),
  });

  const { body } = await call('describe_tool', { name: 'shopify_query_orders', result: 'nodes' });
  expect(body.selectable).toEqual(expect.arrayContaining(['id: ID!', 'lineItems(first: Int): LineItemConnection!']));
});

test.each([[{ readOnly: true }], [{ tools: ['!*_create_*', '!*_mutation_*'] }], [{ tools: ['stripe_get_*'] }]])(
  'the filter %j binds the list, direct calls and the finder',
  async (filter) => {
    const { world, names, call } = await openShop(filter);
    const name = 'stripe_create_coupon';
    expect(await names()).toEqual(expect.arrayContaining(['stripe_get_customer', ...FINDER]));
    expect(await names()).not.toContain('stripe_create_refund');
    expect((await call('find_tools', { query: 'create coupon' })).text).not.toContain(name);
    for (const [tool, input] of [
      [name, { percent_off: 5 }],
      ['describe_tool', { name }],
      ['call_tool', { name, arguments: { percent_off: 5 } }],
    ]) {
      expect(await call(tool, input)).toMatchObject({
        isError: true,
        text: expect.stringContaining('there is no tool'),
      });
    }
    expect(world.journal()).toEqual([]);
  },
);

test('call_tool has the hints of the riskiest tool that it reaches', async () => {
  const hints = async (filter?) => (await (await openShop(filter)).tools()).at(-1).annotations;
  expect(await hints()).toEqual({ readOnlyHint: false, destructiveHint: true });
  expect(await hints({ readOnly: true })).toEqual({ readOnlyHint: true, destructiveHint: false });
});

test('a narrow filter lists just its tools, and a wide one those that it names in full', async () => {
  expect(await (await openShop({ tools: ['stripe_*_coupon', '!stripe_delete_*'] })).names()).toEqual([
    'stripe_create_coupon',
    'stripe_get_coupon',
    'stripe_update_coupon',
  ]);
  expect(await (await openShop({ tools: ['stripe_*', 'stripe_get_coupon'] })).names()).toContain('stripe_get_coupon');
});

test.each([
  [{ tools: ['library_get_boook'] }, /no tool matches.*\n.*"library_get_book"/],
  [{ tools: ['!library_delete_boook'] }, /no tool matches/],
  [{ tools: ['library_delete_book'], readOnly: true }, /leaves no tool/],
  [{ keys: { libary: 'k' } }, /Did you mean "library"/],
])('the options %j are refused', async (options, message) => {
  const world = await mockworld('tools', { services: [library], port: false });
  expect(() => mcpServer(world, options)).toThrow(message);
});
