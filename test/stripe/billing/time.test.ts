import { expect, test } from 'vitest';
import { at, billingWorld } from './support.js';

const months = (interval_count) => ({ interval: 'month', interval_count });

test.each([
  ['release', 'released', [1000, 1000, 2000, 2000]],
  ['cancel', 'completed', [1000, 1000, 2000]],
])('a schedule starts later, moves through its phases and ends by %s', async (end_behavior, status, totals) => {
  const { stripe, advance, newCustomer, newPrice, totalsOf } = await billingWorld();
  const [low, high] = [await newPrice(1000), await newPrice(2000)];
  const phases = [
    { items: [{ price: low }], duration: months(2) },
    { items: [{ price: high }], duration: months(1) },
  ];
  const { id } = await stripe.subscriptionSchedules.create({
    customer: await newCustomer(),
    start_date: at('2026-05-01'),
    end_behavior,
    phases,
  });
  expect((await stripe.subscriptionSchedules.list({ scheduled: true })).data).toMatchObject([
    { id, status: 'not_started' },
  ]);
  expect((await stripe.invoices.createPreview({ schedule: id })).total).toBe(1000);
  await stripe.prices.update(high, { active: false });

  await advance('1mo');
  const { subscription, current_phase } = await stripe.subscriptionSchedules.retrieve(id);
  expect(current_phase).toEqual({ start_date: at('2026-05-01'), end_date: at('2026-07-01') });
  await advance('3mo');
  expect((await stripe.subscriptionSchedules.retrieve(id)).status).toBe(status);
  expect(await totalsOf({ id: subscription })).toEqual(totals);
});

test("a schedule from a subscription downgrades it at the period's end, and can be released or canceled", async () => {
  const { stripe, advance, newPrice, statusOf, subscribe, totalsOf } = await billingWorld();
  const subscription = await subscribe(2000);
  const {
    id,
    phases: [{ start_date, end_date, items }],
  } = await stripe.subscriptionSchedules.create({ from_subscription: subscription.id });
  await advance('10d');
  await stripe.subscriptionSchedules.update(id, {
    phases: [
      { start_date, end_date, items: [{ price: items[0].price }] },
      { items: [{ price: await newPrice(1000) }] },
    ],
  });
  await advance('21d');
  expect(await totalsOf(subscription)).toEqual([2000, 1000]);

  expect(await stripe.subscriptionSchedules.release(id)).toMatchObject({
    subscription: null,
    released_subscription: subscription.id,
  });
  const second = await stripe.subscriptionSchedules.create({ from_subscription: subscription.id });
  expect((await stripe.subscriptionSchedules.cancel(second.id)).status).toBe('canceled');
  expect(await statusOf(subscription)).toBe('canceled');
});

test('a test clock drives only its own customers, two intervals at a time, and takes them with it', async () => {
  const { stripe, advance, invoicesOf, newCustomer, subscribe } = await billingWorld();
  const clocks = stripe.testHelpers.testClocks;
  const { id } = await clocks.create({ frozen_time: at('2030-01-01') });
  const customer = await newCustomer('pm_card_visa', { test_clock: id });
  const [frozen, free] = [await subscribe(1000, { customer }), await subscribe(1000)];
  expect(frozen).toMatchObject({ test_clock: id, created: at('2030-01-01') });
  expect((await stripe.subscriptions.list()).data).toMatchObject([{ id: free.id }]);
  for (const day of ['2029-12-31', '2030-03-02']) {
    await expect(clocks.advance(id, { frozen_time: at(day) })).rejects.toMatchObject({ param: 'frozen_time' });
  }

  expect((await clocks.advance(id, { frozen_time: at('2030-03-01') })).status).toBe('advancing');
  expect(await clocks.retrieve(id)).toMatchObject({ status: 'ready', frozen_time: at('2030-03-01') });
  await advance('1d');
  expect(await invoicesOf(frozen)).toMatchObject([
    { status: 'paid' },
    { status: 'paid', created: at('2030-02-01') },
    { status: 'draft', test_clock: id },
  ]);
  expect(await invoicesOf(free)).toHaveLength(1);

  await clocks.del(id);
  expect((await stripe.customers.retrieve(customer)).deleted).toBe(true);
});
