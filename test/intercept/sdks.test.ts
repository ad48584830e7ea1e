import '@shopify/shopify-api/adapters/node';
import mail from '@sendgrid/mail';
import { createAdminApiClient, createAdminRestApiClient } from '@shopify/admin-api-client';
import { shopifyApi } from '@shopify/shopify-api';
import zendesk from 'node-zendesk';
import Stripe from 'stripe';
import Stripe15 from 'stripe-15';
import Stripe22 from 'stripe-22';
import { expect, test } from 'vitest';
import { guardDns, open, standIn } from './support.js';

guardDns();

const shop = { storeDomain: 'tea-shop.myshopify.com', apiVersion: '2026-10', accessToken: 'shpat_test', logger() {} };
const shopify = shopifyApi({
  apiKey: 'key',
  apiSecretKey: 'secret',
  hostName: 'app.example',
  apiVersion: shop.apiVersion,
  isEmbeddedApp: false,
  logger: { log() {} },
});
const session = Object.assign(shopify.session.customAppSession(shop.storeDomain), { accessToken: shop.accessToken });
const helpdesk = zendesk.createClient({ username: 'owner@example.com', token: 'secret', subdomain: 'acme-eu' });
mail.setApiKey('SG.test');

const addProduct = (title) => `mutation { productCreate(product: { title: "${title}" }) { product { id } } }`;
const customer = (stripe) => ['stripe', 'customers', 'name', (name) => stripe.customers.create({ name })];
const product = (add) => ['shopify', 'products', 'title', add];

// Each client is made once, outside any run, with the vendor's default address.
// biome-ignore format: a case to a line
test.each([
  ['stripe 15', ...customer(new Stripe15('sk_test_1'))],
  ['stripe 22', ...customer(new Stripe22('sk_test_1'))],
  ['the newest stripe', ...customer(new Stripe('sk_test_1'))],
  ['stripe over fetch', ...customer(new Stripe('sk_test_1', { httpClient: Stripe.createFetchHttpClient() }))],
  ['node-zendesk', 'zendesk', 'tickets', 'subject', (subject) => helpdesk.tickets.create({ ticket: { subject, comment: { body: 'Hi' } } })],
  ['admin-api-client, GraphQL', ...product(((client) => (title) => client.request(addProduct(title)))(createAdminApiClient(shop)))],
  ['admin-api-client, REST', ...product(((client) => (title) => client.post('products', { data: { product: { title } } }))(createAdminRestApiClient(shop)))],
  ['shopify-api', ...product(((client) => (title) => client.request(addProduct(title)))(new shopify.clients.Graphql({ session })))],
  ['@sendgrid/mail', 'sendgrid', 'messages', 'subject', (subject) => mail.send({ to: 'ana@example.com', from: 'help@example.com', subject, text: 'Hi' })],
])('%s serves twenty worlds at once', async (_, service, resource, field, add) => {
  const first = await open({ services: [service], port: false });
  const worlds = await Promise.all(Array.from({ length: 20 }, () => first.fork()));
  await Promise.all(
    worlds.map((world, number) => world.run(() => add(`a${number}`).then(() => add(`b${number}`)))),
  );
  const made = worlds.map((world) => world.state()[service][resource].map((record) => record[field]));
  expect(made).toEqual(worlds.map((_, number) => [`a${number}`, `b${number}`]));
});

test('links lead back to the host that was called, and SDKs follow them', async () => {
  const many = (prefix, make) => Object.fromEntries(Array.from({ length: 105 }, (_, at) => [prefix + at, make(at)]));
  const data = {
    zendesk: { organizations: many('org', (at) => ({ name: `Org ${at}` })) },
    shopify: { products: many('cup', (at) => ({ title: `Cup ${at}` })) },
  };
  const world = await open({ services: ['zendesk', 'shopify'], data });
  await world.run(async () => {
    const organizations = await helpdesk.organizations.list();
    expect(organizations.filter(({ name }) => name.startsWith('Org '))).toHaveLength(105);
    expect(organizations[0].url).toMatch(/^https:\/\/acme-eu\.zendesk\.com\/api\/v2\//);

    const rest = new shopify.clients.Rest({ session });
    const { pageInfo } = await rest.get({ path: 'products', query: { limit: 100 } });
    expect(pageInfo.nextPageUrl).toMatch(/^https:\/\/tea-shop\.myshopify\.com\/admin\//);
    expect((await rest.get(pageInfo.nextPage)).body.products).toHaveLength(5);
  });
});

test('a refusal shows through the error that an SDK makes of it', async () => {
  const [world, real] = [await open(), await standIn()];
  const stripe = new Stripe('sk_test_1', { host: 'pay.example', port: real.port, maxNetworkRetries: 0 });
  const error = await world.run(() => stripe.customers.list()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Stripe.errors.StripeConnectionError);
  expect(error.message).toContain(`allow: ['pay.example:${real.port}']`);
  expect(real.connections).toBe(0);
});
