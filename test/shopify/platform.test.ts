import '@shopify/shopify-api/adapters/web-api';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { shopifyApi } from '@shopify/shopify-api';
import { expect, onTestFinished, test } from 'vitest';
import { checkProperties } from '../../conformance/properties/index.js';
import { sweep } from '../../conformance/sweep.js';
import connector from '../../connectors/shopify/index.js';
import { numberOf, shopifyWorld, withOrder } from './support.js';

const TITLES = ['Mug', 'Cup', 'Tea pot', 'Jug', 'Bowl'];
const products = Object.fromEntries(
  TITLES.map((title, index) => [`p${index}`, { title, tags: index % 2 ? 'odd' : '', variants: [{ price: index }] }]),
);
const stocked = (options) => shopifyWorld({ data: { shopify: { products } }, ...options });
const titlesOf = (items) => items.map(({ title }) => title);
const errorOf = async (request) => (await request).errors.graphQLErrors[0];

test('REST pages through Link headers, both ways', async () => {
  const { client, rest } = await stocked();
  const read = async (searchParams) => {
    const response = await client.get('products', { searchParams });
    const links = [...(response.headers.get('link') ?? '').matchAll(/<(.*?)>; rel="(\w+)"/g)];
    const pages = links.map(([, url, rel]) => [rel, Object.fromEntries(new URL(url).searchParams)]);
    return { titles: titlesOf((await response.json()).products), ...Object.fromEntries(pages) };
  };
  expect(await read({})).toEqual({ titles: TITLES });
  const second = await read((await read({ limit: 2 })).next);
  expect(second.titles).toEqual(['Tea pot', 'Jug']);
  expect(await read(second.next)).toEqual({ titles: ['Bowl'], previous: expect.anything() });
  expect(await read(second.previous)).toEqual({ titles: ['Mug', 'Cup'], next: expect.anything() });
  await rest.get('products', { ...second.next, vendor: 'x' }, 400);
  await rest.get('products', { page_info: 'nonsense' }, 400);
});

test('orders are listed newest first, unless since_id is given', async () => {
  const { rest, client, order } = await withOrder();
  await rest.post('orders', { order: { line_items: [{ title: 'Cup', price: 1 }] } });
  const first = await client.get('orders', { searchParams: { limit: 1, fields: 'name' } });
  expect(await first.json()).toEqual({ orders: [{ name: '#1002' }] });
  const next = new URL(/<(.*?)>/.exec(first.headers.get('link'))[1]).searchParams;
  expect(await rest.get('orders', Object.fromEntries(next))).toEqual({ orders: [{ name: '#1001' }] });
  expect((await rest.get('orders', { since_id: 0 })).orders[0].id).toBe(order.id);
});

test('connections sort and page, and searches filter', async () => {
  const { query, graphql } = await stocked();
  const page = async (args) =>
    (await query(`{ products(${args}) { nodes { title } pageInfo { hasNextPage endCursor } } }`)).products;
  const first = await page('first: 2, sortKey: TITLE, reverse: true');
  expect(titlesOf(first.nodes)).toEqual(['Tea pot', 'Mug']);
  const rest = await page(`first: 3, sortKey: TITLE, reverse: true, after: "${first.pageInfo.endCursor}"`);
  expect([titlesOf(rest.nodes), rest.pageInfo.hasNextPage]).toEqual([['Jug', 'Cup', 'Bowl'], false]);

  const searches = {
    'tag:odd': ['Cup', 'Jug'],
    '-tag:odd AND price:>=2': ['Tea pot', 'Bowl'],
    "title:'Tea pot' OR title:M*": ['Mug', 'Tea pot'],
    'NOT (tag:odd OR bowl) created_at:>2000-01-01': ['Mug', 'Tea pot'],
  };
  for (const [search, titles] of Object.entries(searches))
    expect(titlesOf((await page(`first: 9, query: "${search}"`)).nodes), search).toEqual(titles);
  expect((await errorOf(graphql.request('{ products { nodes { id } } }'))).message).toBe(
    'you must provide one of first or last',
  );
  expect((await errorOf(graphql.request('{ product(id: "1") { id } }'))).message).toBe("Invalid global id '1'");
  expect(
    (await errorOf(graphql.request(`{ products(first: 1, query: "${'('.repeat(99)}") { nodes { id } } }`))).message,
  ).toContain('too complex');
});

test('queries have a cost, and are throttled until the clock moves', async () => {
  const { graphql, world } = await stocked();
  const { extensions } = await graphql.request('{ products(first: 50) { nodes { id } } }');
  expect(extensions.cost).toMatchObject({
    requestedQueryCost: 9,
    actualQueryCost: 5,
    throttleStatus: { currentlyAvailable: 19995 },
  });
  const deep =
    '{ orders(first: 250) { nodes { lineItems(first: 250) { nodes { product { variants(first: 250) { nodes { id } } } } } } } }';
  expect((await errorOf(graphql.request(deep))).extensions.code).toBe('MAX_COST_EXCEEDED');

  const costly = `mutation { ${Array.from({ length: 100 }, (_, index) => `m${index}: customerCreate(input: {}) { __typename }`).join(' ')} }`;
  for (let count = 0; count < 19; count++) expect((await graphql.request(costly)).errors).toBeUndefined();
  expect((await errorOf(graphql.request(costly))).extensions.code).toBe('THROTTLED');
  await world.clock.advance('1m');
  expect((await graphql.request('{ shop { name } }')).extensions.cost.throttleStatus.currentlyAvailable).toBe(19999);
});

test('REST counts calls, and a 429 counts as the wait that it asks for', async () => {
  const { client, world } = await shopifyWorld();
  expect((await client.get('shop')).headers.get('x-shopify-shop-api-call-limit')).toBe('1/400');
  const request = {
    method: 'GET',
    url: '/admin/api/2024-01/shop.json',
    headers: { 'x-shopify-access-token': 'shpat_test' },
  };
  for (let count = 1; count < 400; count++) world.request('shopify', request);
  const refused = await client.get('shop');
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '2.0']);
  expect((await client.get('shop')).status).toBe(200);
  expect(world.diff()).toEqual([]);
});

test('a token does only what its scopes allow', async () => {
  const { withToken } = await stocked({ keys: { shopify: [{ key: 'shpat_reader', scopes: ['read_products'] }] } });
  const { rest, graphql } = withToken('shpat_reader');
  expect(await rest.get('products/count')).toEqual({ count: 5 });
  expect((await rest.post('products', { product: { title: 'X' } }, 403)).errors).toContain('write_products');
  for (const document of [
    '{ ordersCount { count } }',
    '{ node(id: "gid://shopify/Order/1") { id } }',
    'mutation { tagsAdd(id: "gid://shopify/Product/1", tags: "a") { __typename } }',
  ]) {
    expect((await errorOf(graphql.request(document))).extensions.code).toBe('ACCESS_DENIED');
  }
  await withToken('shpat_other').rest.get('shop', {}, 401);
});

test("webhooks pass Shopify's own verifier, and are retried", async () => {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ rawBody: await text(request), headers: request.headers });
    response.writeHead(received.length === 1 ? 500 : 200).end();
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const address = `http://127.0.0.1:${server.address().port}/hooks`;

  const { rest, mutate, query, order, world } = await withOrder();
  const { webhookSubscription } = await mutate(
    `webhookSubscriptionCreate(topic: REFUNDS_CREATE, webhookSubscription: { uri: "${address}" })`,
    'webhookSubscription { id }',
  );
  await rest.post('webhooks', { webhook: { topic: 'refunds/create', address } }, 422);
  await rest.post(`orders/${order.id}/refunds`, { refund: { transactions: [{ kind: 'refund', amount: 1 }] } });
  await world.settled();
  await world.clock.advance('1h');
  expect(received.map(({ rawBody }) => JSON.parse(rawBody).order_id)).toEqual([order.id, order.id]);

  const { rawBody, headers } = received[1];
  const verify = (apiSecretKey) =>
    shopifyApi({
      apiKey: 'key',
      apiSecretKey,
      hostName: '127.0.0.1',
      apiVersion: '2026-10',
      isEmbeddedApp: false,
      logger: { log() {} },
    }).webhooks.validate({ rawBody, rawRequest: new Request(address, { method: 'POST', headers }) });
  expect(await verify('shpss_test')).toMatchObject({ valid: true, topic: 'REFUNDS_CREATE' });
  expect(await verify('other')).toMatchObject({ valid: false });

  const { id } = webhookSubscription;
  await mutate(`webhookSubscriptionUpdate(id: "${id}", webhookSubscription: { includeFields: ["id"] })`);
  await rest.put(`webhooks/${numberOf(id)}`, { webhook: { address: `${address}/2` } });
  expect(
    await query(
      `{ webhookSubscription(id: "${id}") { uri } webhookSubscriptions(first: 5, topics: [REFUNDS_CREATE]) { nodes { includeFields } } }`,
    ),
  ).toEqual({
    webhookSubscription: { uri: `${address}/2` },
    webhookSubscriptions: { nodes: [{ includeFields: ['id'] }] },
  });
  await mutate(`webhookSubscriptionDelete(id: "${id}")`);
  expect(await rest.get('webhooks')).toEqual({ webhooks: [] });
});

test('the property suites pass', async () => {
  const { suites, passed } = await checkProperties(connector, { seed: 1, runs: 1 });
  expect(suites.filter(({ outcome }) => outcome === 'failed')).toEqual([]);
  expect(passed).toBe(true);
});

test.each([0, 1])('no REST operation faults on made-up input (optional fields: %s)', async (optionals) => {
  const results = await sweep(connector, { seed: 1, optionals });
  expect(results.length).toBeGreaterThan(70);
  // A made-up `fields` narrows a read to nothing, which no longer fits its schema.
  const narrowed = ({ operation, fault }) => /^(Get|List)/.test(operation) && fault.endsWith("required property 'id'");
  expect(results.filter((result) => result.fault && !(optionals && narrowed(result)))).toEqual([]);
});
