import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadWorld } from '../../index.js';
import { scratch } from '../support/scratch.js';
import { stripeWorld } from './support.js';

test('a saved world with subscriptions, tenants and timers lives the same year as the original', async () => {
  const { stripe, world } = await stripeWorld();
  const account = await stripe.accounts.create({ type: 'express' });
  await stripe.customers.create({ name: 'theirs' }, { stripeAccount: account.id });
  const recurring = { unit_amount: 900, recurring: { interval: 'month' }, product_data: { name: 'Tea' } };
  world.seed({
    stripe: {
      customers: { good: { card: 'pm_card_visa' }, failing: { card: 'pm_card_chargeCustomerFail' } },
      prices: { monthly: recurring },
      coupons: { off: { percent_off: 10, duration: 'repeating', duration_in_months: 2 } },
      subscriptions: {
        paying: { customer: '$good', items: [{ price: '$monthly' }], discounts: [{ coupon: '$off' }] },
        lapsing: { customer: '$failing', items: [{ price: '$monthly' }], trial_period_days: 7 },
      },
    },
  });
  const file = join(scratch(), 'world.db');
  await world.save(file);
  const loaded = await loadWorld(file, { port: false });

  for (const each of [world, loaded]) await each.clock.advance('1y');
  expect(loaded.state().stripe.subscriptions.map(({ status }) => status)).toEqual(['active', 'canceled']);
  expect(JSON.parse(JSON.stringify(loaded.state()))).toEqual(JSON.parse(JSON.stringify(world.state())));
  const headers = { authorization: 'Bearer sk_test_1', 'stripe-account': account.id };
  expect(
    JSON.parse(loaded.request('stripe', { method: 'GET', url: '/v1/customers', headers }).body).data,
  ).toMatchObject([{ name: 'theirs' }]);
});
