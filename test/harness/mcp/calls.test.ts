import { expect, test } from 'vitest';
import { library } from '../../support/library.js';
import { open, openShop, SERVICES } from './support.js';

const failure = (text) => ({ isError: true, text: expect.stringContaining(text) });

test('a form is sent with brackets, and is journalled as any request is', async () => {
  const { world, call } = await openShop();
  const input = { name: 'A & B', metadata: { 5: 'x=y' }, preferred_locales: ['fr', 'de'], address: { city: 'Oslo' } };
  expect((await call('call_tool', { name: 'stripe_create_customer', arguments: input })).body).toMatchObject(input);
  expect(world.journal()).toMatchObject([{ service: 'stripe', operation: 'PostCustomers', status: 200, body: input }]);
});

test("a refusal is an error result with the vendor's body", async () => {
  const { world, call } = await openShop();
  const result = await call('stripe_create_refund', { payment_intent: 'pi_missing' });
  expect(result).toMatchObject({ ...failure('HTTP 400'), body: { error: { code: 'resource_missing' } } });
  expect(await call('stripe_create_refund', { amuont: 1 })).toMatchObject({ body: { error: { param: 'amuont' } } });
  expect(world.diff()).toEqual([]);
});

test('a repeated idempotency key refunds once', async () => {
  const { world, call } = await openShop();
  const input = { payment_intent: world.state().stripe.payment_intents[0].id, amount: 100, idempotency_key: 'once' };
  expect(await call('stripe_create_refund', input)).toEqual(await call('stripe_create_refund', input));
  expect(world.state().stripe.refunds).toHaveLength(1);
});

test('JSON bodies, bracketed query names and empty answers', async () => {
  const { call } = await open({ services: [library] });
  for (const title of ['Dune', 'Emma']) await call('library_create_book', { data: { title } });
  expect((await call('library_list_books', { page_size: 1, title: null })).body).toMatchObject({
    data: [{ title: 'Dune' }],
    count: 2,
  });
  expect(await call('library_delete_book', { id: 1 })).toMatchObject({ isError: false, text: 'HTTP 204' });
});

test('a file goes as text, whatever it holds', async () => {
  const { call } = await openShop();
  const { body } = await call('zendesk_upload_files', { filename: 'a.txt', body: 'hello' });
  expect(body.upload.attachment).toMatchObject({ file_name: 'a.txt', size: 5 });
  const file = 'a\r\n--twinsmith-boundary--\r\n';
  const stored = await call('stripe_create_file', { file, purpose: 'dispute_evidence' });
  expect(stored.body).toMatchObject({ size: file.length, purpose: 'dispute_evidence' });
});

test('the link to the next page is passed on', async () => {
  const { call } = await openShop();
  await call('shopify_create_product', { product: { title: 'Cup' } });
  expect((await call('shopify_list_products', { limit: 1 })).text).toMatch(/link: <.*page_info=.*rel="next"/);
});

test('an id stays an id, and cannot spell another route', async () => {
  const { world, call } = await openShop();
  expect(await call('zendesk_delete_ticket', { ticket_id: 'destroy_many', ids: '1' })).toMatchObject(
    failure('another operation'),
  );
  expect(await call('stripe_update_customer', { customer: '' })).toMatchObject(
    failure('customer: this argument is required'),
  );
  expect(await call('stripe_get_customer', { customer: {} })).toMatchObject(failure('text or a number'));
  expect(world.journal()).toEqual([]);
  for (const customer of ['../../worlds/default/state', 'a?b#c', '\ud800']) {
    expect(await call('stripe_get_customer', { customer })).toMatchObject(failure('No such customer'));
  }
});

test('a mistake in a call says how to mend it', async () => {
  const { call } = await openShop();
  expect(await call('stripe_create_refnud')).toMatchObject(failure('Did you mean "stripe_create_refund"?'));
  expect(await call('find_tools', { query: 7 })).toMatchObject(failure('query'));
  const metadata = JSON.parse(`${'['.repeat(100)}${']'.repeat(100)}`);
  expect(await call('stripe_create_refund', { metadata })).toMatchObject(failure('nested too deeply'));
});

test('calls carry the first key that the world lists, or the one given, with its scopes', async () => {
  const keys = { stripe: [{ key: 'rk_test_desk', scopes: ['customers:read'] }, 'sk_test_boss'] };
  const desk = await open({ services: ['stripe'], keys });
  expect((await desk.call('stripe_list_customers')).isError).toBe(false);
  expect(await desk.call('stripe_create_customer')).toMatchObject(failure('HTTP 403'));
  const boss = await open({ services: ['stripe'], keys }, { keys: { stripe: 'sk_test_boss' } });
  expect((await boss.call('stripe_create_customer')).isError).toBe(false);
});

test('a GraphQL field is a tool, with a default selection or its own', async () => {
  const { call } = await openShop();
  const { body } = await call('shopify_query_orders', { first: 1, query: 'name:#1234' });
  expect(body.data.orders).toMatchObject({ nodes: [{ name: '#1234' }], pageInfo: { hasNextPage: false } });
  const { id } = body.data.orders.nodes[0];
  const order = await call('shopify_query_order', { id, select: 'totalPriceSet { shopMoney { amount } }' });
  expect(order.body.data.order).toEqual({ totalPriceSet: { shopMoney: { amount: expect.stringMatching(/^75\.0/) } } });
  expect(await call('shopify_query_order', { id, select: 'colour' })).toMatchObject(failure('colour'));
  expect(await call('shopify_query_order', { id, colour: 1 })).toMatchObject(failure('no such argument'));
});

test('a mutation takes an idempotency key, and its user errors are errors even when they are not selected', async () => {
  const { world, call } = await openShop();
  const input = { product: { title: 'Cup "large" }' }, idempotency_key: 'a "b"' };
  for (const _ of [1, 2]) expect((await call('shopify_mutation_product_create', input)).isError).toBe(false);
  expect(world.state().shopify.products.map(({ title }) => title)).toEqual(['Teapot', 'Cup "large" }']);
  const missing = { input: { id: 'gid://shopify/Order/1' }, select: 'order { id }' };
  expect(await call('shopify_mutation_order_close', missing)).toMatchObject(failure('does not exist'));
});

test.each(['id } orders(first: 1) { nodes { id }', 'id } mutation { __typename', '{ id } { id }'])(
  'the selection "%s" cannot leave its field',
  async (select) => {
    const { world, call } = await openShop();
    expect(await call('shopify_query_shop', { select })).toMatchObject(failure('select: '));
    expect(world.journal()).toEqual([]);
  },
);

test.each(SERVICES)(
  'every tool of %s reaches its own operation, with a key that works',
  async (service) => {
    const { world, tools, call } = await open({ services: [service] }, { listAll: true });
    const astray = [];
    for (const { name, inputSchema, _meta } of (await tools()).filter(({ _meta }) => _meta)) {
      const { operation } = _meta.twinsmith;
      world.reset();
      const isField = world.definition(service).operations[operation].path.includes('#');
      const { text, body } = await call(
        name,
        Object.fromEntries((inputSchema.required ?? []).map((key) => [key, '7'])),
      );
      const [entry] = world.journal();
      // The values are made up, so a variable may be refused. The document itself must be valid.
      const isInvalid =
        isField && !('data' in body) && body.errors.some(({ message }) => !/^Variable|first or last/.test(message));
      if (isInvalid || entry?.operation !== (isField ? 'Graphql' : operation) || [401, 500].includes(entry.status))
        astray.push([name, text]);
    }
    expect(astray).toEqual([]);
  },
  60_000,
);
