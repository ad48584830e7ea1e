import { expect, test } from 'vitest';
import { stripeWorld } from './support.js';

const restricted = 'rk_test_support_desk_9876';

test('a restricted key does only what its scopes allow, and is not echoed', async () => {
  const keys = {
    stripe: ['sk_test_123', { key: restricted, scopes: ['customers:read', 'charges:write', 'products:write'] }],
  };
  const { stripe, withKey, world } = await stripeWorld({ keys });
  const { id } = await stripe.customers.create({ name: 'Ana' });
  const limited = withKey(restricted);

  expect((await limited.customers.search({ query: 'name:"ana"' })).data).toMatchObject([{ id }]);
  await limited.products.create({ name: 'Tea' });
  expect((await limited.products.list()).data).toHaveLength(1);
  const denied = (permission) => ({
    type: 'StripePermissionError',
    statusCode: 403,
    message: expect.stringContaining(permission),
  });
  await expect(limited.customers.del(id)).rejects.toMatchObject(denied('rak_customer_write'));
  await expect(limited.subscriptions.list()).rejects.toMatchObject(denied('rak_subscription_read'));
  await expect(limited.rawRequest('POST', '/v1/charges/ch_1/refund')).rejects.toMatchObject(denied('rak_refund_write'));
  await expect(withKey('sk_test_unlisted').customers.list()).rejects.toMatchObject({ statusCode: 401 });
  expect(JSON.stringify(world.journal())).not.toContain(restricted);
});

test('Stripe-Account keeps records, client-named ids and idempotency keys apart', async () => {
  const { stripe, world } = await stripeWorld();
  const theirs = { stripeAccount: (await stripe.accounts.create({ type: 'express' })).id };
  await stripe.products.create({ id: 'tea', name: 'ours' }, { idempotencyKey: 'k' });
  await stripe.products.create({ id: 'tea', name: 'theirs' }, { ...theirs, idempotencyKey: 'k' });
  const { id } = await stripe.customers.create();

  expect((await stripe.products.list()).data).toMatchObject([{ name: 'ours' }]);
  expect((await stripe.products.list({}, theirs)).data).toMatchObject([{ name: 'theirs' }]);
  await expect(stripe.customers.retrieve(id, {}, theirs)).rejects.toMatchObject({ statusCode: 404 });
  await expect(stripe.customers.list({}, { stripeAccount: 'acct_none' })).rejects.toMatchObject({
    statusCode: 403,
    code: 'account_invalid',
  });
  expect(
    world
      .diff()
      .filter(({ resource }) => resource === 'products')
      .map(({ tenant }) => tenant),
  ).toEqual([undefined, theirs.stripeAccount]);
});
