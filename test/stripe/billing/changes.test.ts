import { expect, test } from 'vitest';
import { amountsOf, at, billingWorld } from './support.js';

test.each([
  ['classic', 'create_prorations', [10_000, 25_000]],
  ['flexible', 'create_prorations', [10_000, 25_000]],
  ['flexible', 'always_invoice', [10_000, 5000, 20_000]],
  ['flexible', 'none', [10_000, 20_000]],
])('from 100 to 200 halfway, in %s mode with %s', async (type, proration_behavior, totals) => {
  const { advance, newPrice, subscribe, swap, totalsOf } = await billingWorld();
  const subscription = await subscribe(10_000, { billing_mode: { type } });
  await advance('15d');
  await swap(subscription, await newPrice(20_000), { proration_behavior });
  await advance('15d');
  expect(await totalsOf(subscription)).toEqual(totals);
});

test.each([
  ['classic', -667],
  ['flexible', -333],
])('after an unbilled upgrade, %s mode credits %i', async (type, credit) => {
  const { advance, invoicesOf, newPrice, subscribe, swap } = await billingWorld();
  const subscription = await subscribe(1000, { billing_mode: { type } });
  await advance('10d');
  await swap(subscription, await newPrice(2000), { proration_behavior: 'none' });
  await advance('10d');
  await swap(subscription, subscription.items.data[0].price.id, { proration_behavior: 'always_invoice' });
  expect(amountsOf((await invoicesOf(subscription))[1])).toEqual([credit, 333]);
});

test('in classic mode a new interval bills at once and moves the anchor, until the subscription is migrated', async () => {
  const { stripe, advance, newPrice, subscribe, swap, totalsOf } = await billingWorld();
  const subscription = await subscribe(1000, { billing_mode: { type: 'classic' } });
  await advance('15d');
  const yearly = await swap(subscription, await newPrice(10_000, { interval: 'year' }));
  expect(yearly.items.data[0].current_period_end).toBe(at('2027-04-16'));
  expect(await totalsOf(subscription)).toEqual([1000, 9500]);

  const monthly = { subscription: subscription.id, price: await newPrice(500), proration_behavior: 'none' };
  await expect(stripe.subscriptionItems.create(monthly)).rejects.toThrow(/same interval/);
  await stripe.subscriptions.migrate(subscription.id, { billing_mode: { type: 'flexible' } });
  await stripe.subscriptionItems.create(monthly);
  await advance('2mo');
  expect(await totalsOf(subscription)).toEqual([1000, 9500, 500, 500]);
});

test('items are added, changed and deleted with prorations', async () => {
  const { stripe, advance, invoicesOf, newPrice, subscribe } = await billingWorld();
  const subscription = await subscribe(3000);
  const [first] = subscription.items.data;
  await expect(stripe.subscriptionItems.del(first.id)).rejects.toMatchObject({ statusCode: 400 });
  await advance('10d');
  const added = await stripe.subscriptionItems.create({ subscription: subscription.id, price: await newPrice(600) });
  await advance('10d');
  await stripe.subscriptionItems.update(added.id, { quantity: 2 });
  await stripe.subscriptionItems.del(first.id);
  expect((await stripe.subscriptionItems.list({ subscription: subscription.id })).data).toMatchObject([
    { id: added.id, quantity: 2 },
  ]);
  await advance('10d');
  expect(amountsOf((await invoicesOf(subscription))[1])).toEqual([400, -200, 400, -1000, 1200]);
});

test('a pending update applies only once its invoice is paid', async () => {
  const { stripe, newPrice, subscribe, swap, useCard } = await billingWorld();
  const subscription = await subscribe(1000);
  await useCard(subscription.customer, 'pm_card_chargeCustomerFail');
  const pending = await swap(subscription, await newPrice(2000), {
    payment_behavior: 'pending_if_incomplete',
    proration_behavior: 'always_invoice',
  });
  expect(pending).toMatchObject({
    status: 'active',
    plan: { amount: 1000 },
    pending_update: { subscription_items: [{ plan: { amount: 2000 } }] },
  });
  await useCard(subscription.customer, 'pm_card_visa');
  await stripe.invoices.pay(pending.latest_invoice);
  expect(await stripe.subscriptions.retrieve(subscription.id)).toMatchObject({
    plan: { amount: 2000 },
    pending_update: null,
  });
});

test('a preview changes nothing, and the update with its proration_date bills the same', async () => {
  const { stripe, world, advance, invoicesOf, newPrice, subscribe, swap } = await billingWorld();
  const [subscription, price] = [await subscribe(10_000), await newPrice(20_000)];
  const coupon = await stripe.coupons.create({ percent_off: 10 });
  await advance('15d');
  const proration_date = at('2026-04-16');
  const before = world.state();
  const subscription_details = { items: [{ id: subscription.items.data[0].id, price }], proration_date };
  const preview = await stripe.invoices.createPreview({ subscription: subscription.id, subscription_details });
  expect(amountsOf(preview)).toEqual([-5000, 10_000, 20_000]);
  expect(preview.id).toMatch(/^upcoming_in_/);
  expect(
    (
      await stripe.invoices.createPreview({
        subscription_details: { items: [{ price, quantity: 2 }] },
        discounts: [{ coupon: coupon.id }],
      })
    ).total,
  ).toBe(36_000);
  expect(world.state()).toEqual(before);

  await advance('1d');
  await swap(subscription, price, { proration_date });
  await advance('14d');
  expect(amountsOf((await invoicesOf(subscription))[1])).toEqual(amountsOf(preview));
  await stripe.subscriptions.cancel(subscription.id);
  await expect(stripe.invoices.createPreview({ subscription: subscription.id })).rejects.toMatchObject({
    code: 'invoice_upcoming_none',
  });
});

test("a meter's events are billed after their period", async () => {
  const { stripe, advance, newPrice, subscribe, totalsOf } = await billingWorld();
  const meter = await stripe.billing.meters.create({
    display_name: 'Calls',
    event_name: 'call',
    default_aggregation: { formula: 'sum' },
  });
  const subscription = await subscribe(0, {
    items: [{ price: await newPrice(10, { interval: 'month', usage_type: 'metered', meter: meter.id }) }],
  });
  const { customer } = subscription;
  const report = (identifier, value) =>
    stripe.billing.meterEvents.create({
      event_name: 'call',
      identifier,
      payload: { stripe_customer_id: customer, value },
    });
  for (const [identifier, value] of Object.entries({ a: '70', b: '30', c: '5' })) await report(identifier, value);
  await expect(report('a', '70')).rejects.toMatchObject({ statusCode: 400 });
  await stripe.billing.meterEventAdjustments.create({
    event_name: 'call',
    type: 'cancel',
    cancel: { identifier: 'c' },
  });
  const summaries = await stripe.billing.meters.listEventSummaries(meter.id, {
    customer,
    start_time: at('2026-04-01'),
    end_time: at('2026-05-01'),
  });
  expect(summaries.data).toMatchObject([{ aggregated_value: 100 }]);
  await advance('2mo');
  expect((await totalsOf(subscription)).slice(-2)).toEqual([1000, 0]);
});

test('usage records add up, unless they set the quantity', async () => {
  const { stripe15, advance, newCustomer, totalsOf } = await billingWorld();
  const price = await stripe15.prices.create({
    currency: 'usd',
    unit_amount: 10,
    product_data: { name: 'Calls' },
    recurring: { interval: 'month', usage_type: 'metered' },
  });
  const subscription = await stripe15.subscriptions.create({
    customer: await newCustomer(),
    items: [{ price: price.id }],
  });
  const item = subscription.items.data[0].id;
  for (const record of [{ quantity: 5 }, { quantity: 60, action: 'set' }, { quantity: 40 }])
    await stripe15.subscriptionItems.createUsageRecord(item, record);
  await advance('1mo');
  expect(await totalsOf(subscription)).toEqual([0, 1000]);
  expect((await stripe15.subscriptionItems.listUsageRecordSummaries(item)).data.slice(0, 2)).toMatchObject([
    { total_usage: 0 },
    { total_usage: 100 },
  ]);
});
