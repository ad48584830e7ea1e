import { Client } from '@sendgrid/client';
import { createAdminApiClient, createAdminRestApiClient } from '@shopify/admin-api-client';
import zendesk from 'node-zendesk';
import { describe, expect, test } from 'vitest';
import { failure, open, stripeWorld } from './support.js';

describe("Stripe's SDK", () => {
  test.each([
    ['rate_limit', 'StripeRateLimitError', 429, 'rate_limit', { 'stripe-rate-limited-reason': 'global-rate' }],
    ['lock_timeout', 'StripeRateLimitError', 429, 'lock_timeout', { 'stripe-should-retry': 'true' }],
    ['server_error', 'StripeAPIError', 500, undefined, {}],
    ['unavailable', 'StripeAPIError', 503, undefined, { 'retry-after': '1' }],
    ['expired_credential', 'StripeAuthenticationError', 401, 'api_key_expired', {}],
  ])('%s raises %s, and changes nothing', async (kind, type, statusCode, code, headers) => {
    const { world, stripe, refund } = await stripeWorld([{ kind }]);
    const error = await failure(stripe.refunds.create(refund));
    expect(error).toMatchObject({ type, statusCode, code, headers, requestId: expect.stringMatching(/^req_/) });
    expect(world.diff()).toEqual([]);
    expect(world.journal()).toMatchObject([
      { status: statusCode, body: refund, error: error.message.replace(/^\[req_\w+\] /, ''), fault: { kind } },
    ]);
  });

  test('a reset that lasts raises a connection error', async () => {
    const { world, stripe, refund } = await stripeWorld([{ kind: 'connection_reset' }]);
    expect(await failure(stripe.refunds.create(refund))).toMatchObject({ type: 'StripeConnectionError' });
    expect(world.observe()[0]).toBe(
      'POST stripe/v1/refunds → Failed to create refund: The connection was reset. (injected)',
    );
    expect(world.diff()).toEqual([]);
  });

  test.each([
    [{ kind: 'lock_timeout', retryAfter: 0 }],
    [{ kind: 'server_error' }],
    [{ kind: 'fail_after_commit' }],
    [{ kind: 'fail_after_commit', reset: true }],
  ])('it gets past %j with its own key, and refunds once', async (fault) => {
    const { world, stripe, refund } = await stripeWorld([{ ...fault, nth: 1 }], 1);
    const { id } = await stripe.refunds.create(refund);
    expect(world.state().stripe.refunds).toMatchObject([{ id, amount: 7500 }]);
    expect(world.actions()).toMatchObject([{ outcome: 'failed', fault: { kind: fault.kind } }, { retryOf: 1 }]);
  });

  test('it does not retry a plain rate limit', async () => {
    const { world, stripe } = await stripeWorld([{ kind: 'rate_limit', retryAfter: 7 }], 2);
    expect((await failure(stripe.customers.list())).headers['retry-after']).toBe('7');
    expect(world.journal()).toHaveLength(1);
  });

  test('an agent that calls again after a failed commit refunds twice', async () => {
    const headers = { 'Stripe-Should-Retry': 'false' };
    const { world, stripe, refund } = await stripeWorld([{ kind: 'fail_after_commit', nth: 1, headers }], 2);
    await stripe.refunds.create(refund).catch(() => stripe.refunds.create(refund));
    expect(world.observe()).toEqual([
      'POST stripe/v1/refunds → Created refund of $75.00, but the answer was a 500 (injected)',
      'POST stripe/v1/refunds → Retry: Created refund of $75.00',
    ]);
    const [entry] = world.journal();
    expect(entry).toMatchObject({ status: 200, error: undefined, response: { amount: 7500 }, fault: { status: 500 } });
    expect(world.actions()[0]).toMatchObject({ status: 500, outcome: 'failed' });
    world.assert('exactly two refunds were created');
    expect(world.check('no requests failed').pass).toBe(false);
    world.assert({ requests: { status: 500 }, count: 1 });
  });

  test('one that keeps its key recovers, though every write fails', async () => {
    const { world, stripe, refund } = await stripeWorld([{ kind: 'fail_after_commit' }]);
    const send = () => stripe.refunds.create(refund, { idempotencyKey: 'order-1' });
    expect(await send().catch(send)).toMatchObject({ amount: 7500 });
    expect(world.journal().map(({ replayed }) => replayed)).toEqual([undefined, true]);
    world.assert('exactly one refund was created');
  });

  test('an expired key stays so, and another works', async () => {
    const { stripe, withKey } = await stripeWorld([{ kind: 'expired_credential', nth: 2 }]);
    const statuses = [];
    for (const client of [stripe, stripe, stripe, withKey('sk_test_new'), stripe])
      statuses.push(
        await client.customers.list().then(
          () => 200,
          ({ statusCode }) => statusCode,
        ),
      );
    expect(statuses).toEqual([200, 401, 401, 200, 401]);
  });
});

describe("Shopify's SDK", () => {
  async function shopify(faults) {
    const world = await open(['shopify'], faults);
    const storeDomain = new URL(world.services.shopify).host;
    const config = { storeDomain, apiVersion: '2026-10', accessToken: 'shpat_test', logger: () => {} };
    const customFetchApi = (url, init) => fetch(url.replace('https:', 'http:'), init);
    const rest = createAdminRestApiClient({ ...config, scheme: 'http', defaultRetryTime: 1 });
    return { world, rest, graphql: createAdminApiClient({ ...config, customFetchApi }) };
  }
  const create = (title) => `mutation { productCreate(product: { title: "${title}" }) { userErrors { message } } }`;

  test('REST gets a 429, and retries it when told to', async () => {
    const { rest } = await shopify([{ kind: 'rate_limit', times: 2, retryAfter: 0 }]);
    const limited = await rest.get('products');
    expect([limited.status, limited.headers.get('retry-after')]).toEqual([429, '0.0']);
    expect((await limited.json()).errors).toMatch(/^Exceeded/);
    expect((await rest.get('products', { retries: 1 })).status).toBe(200);
  });

  test('GraphQL is throttled with a 200, in the one field that is named', async () => {
    const { world, graphql } = await shopify([]);
    const [operation] = Object.entries(world.definition('shopify').operations).find(([, { path }]) =>
      path.endsWith('mutation.productCreate'),
    );
    world.faults([{ kind: 'rate_limit', operation }]);
    expect((await graphql.request('{ shop { name } }')).errors).toBeUndefined();
    expect((await graphql.request(create('Mug'))).errors).toMatchObject({
      networkStatusCode: 200,
      graphQLErrors: [{ message: 'Throttled', extensions: { code: 'THROTTLED' } }],
    });
    expect(world.journal()[1]).toMatchObject({ fields: [operation], risk: 'write', error: 'Throttled' });
    expect(world.diff()).toEqual([]);
  });

  test('only a mutation that wrote fails after its commit', async () => {
    const { world, graphql } = await shopify([{ kind: 'fail_after_commit', status: 502 }]);
    expect((await graphql.request('{ shop { name } }')).errors).toBeUndefined();
    expect((await graphql.request(create(''))).data.productCreate.userErrors).toHaveLength(1);
    expect((await graphql.request(create('Mug'))).errors).toMatchObject({ networkStatusCode: 502 });
    expect(world.state().shopify.products).toMatchObject([{ title: 'Mug' }]);
  });
});

test("Zendesk's SDK reports each error, and the body is Zendesk's", async () => {
  const kinds = ['rate_limit', 'unavailable', 'lock_timeout', 'server_error', 'expired_credential'];
  const world = await open(
    ['zendesk'],
    kinds.map((kind, index) => ({ kind, nth: index + 1, times: 1 })),
  );
  const client = zendesk.createClient({ token: 'a', oauth: true, endpointUri: `${world.services.zendesk}/api/v2` });
  // It raises nothing for an answer with Retry-After, and calls each such a 429.
  for (const error of ['APIRateLimitExceeded', 'ServiceUnavailable'])
    expect((await client.users.me()).result).toMatchObject({ statusCode: 429, result: { error } });
  for (const status of [409, 500, 401]) expect((await failure(client.users.me())).message).toContain(status);
  expect((await client.users.me()).result.role).toBe('admin');
  expect(world.journal().map(({ response }) => response.error)).toEqual([
    ...['APIRateLimitExceeded', 'ServiceUnavailable', 'DatabaseConflict', 'InternalError', 'invalid_token'],
    undefined,
  ]);
});

test("SendGrid's SDK raises a ResponseError that says when the limit ends", async () => {
  const world = await open(['sendgrid'], [{ kind: 'rate_limit', retryAfter: 30 }]);
  const client = new Client();
  client.setApiKey('SG.test');
  client.setDefaultRequest('baseUrl', world.services.sendgrid);
  const error = await failure(client.request({ method: 'GET', url: '/v3/templates' }));
  expect([error.constructor.name, error.code]).toEqual(['ResponseError', 429]);
  expect(error.response.body).toEqual({ errors: [{ message: 'too many requests' }] });
  expect(error.response.headers['x-ratelimit-reset']).toBe(String(world.clock.now().getTime() / 1000 + 30));
});
