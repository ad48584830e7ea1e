import { expect, test } from 'vitest';
import { at, billingWorld, DAY } from './support.js';

test('31 January bills on 28 February, 31 March and 30 April, each an hour after its draft', async () => {
  const { advance, eventsOf, invoicesOf, subscribe } = await billingWorld('2026-01-31');
  const subscription = await subscribe(1000);
  await advance('89d');
  const invoices = await invoicesOf(subscription);
  expect(invoices.map(({ created }) => created)).toEqual(
    ['2026-01-31', '2026-02-28', '2026-03-31', '2026-04-30'].map(at),
  );
  expect(invoices.map(({ status }) => status)).toEqual(['paid', 'paid', 'paid', 'draft']);
  expect(invoices[1]).toMatchObject({
    billing_reason: 'subscription_cycle',
    period_start: at('2026-01-31'),
    status_transitions: { paid_at: at('2026-02-28') + 3600 },
  });
  expect(invoices[1].lines.data[0].period).toEqual({ start: at('2026-02-28'), end: at('2026-03-31') });
  expect(eventsOf('invoice.upcoming')).toHaveLength(3);
});

test('a subscription whose card was removed is past_due a day after renewal, and recovers with a new card', async () => {
  const { stripe, advance, newCustomer, statusOf, subscribe, useCard } = await billingWorld();
  const customer = await newCustomer(null);
  const card = await useCard(customer, 'pm_card_visa');
  const subscription = await subscribe(1000, { customer, default_payment_method: card });
  await stripe.paymentMethods.detach(card);
  await advance('31d');
  expect(await stripe.subscriptions.retrieve(subscription.id)).toMatchObject({
    status: 'past_due',
    default_payment_method: null,
  });
  await useCard(customer, 'pm_card_visa');
  await advance('2d');
  expect(await statusOf(subscription)).toBe('active');
});

test('eight failures in two weeks cancel a subscription', async () => {
  const { stripe, advance, invoicesOf, statusOf, subscribe, useCard } = await billingWorld();
  const subscription = await subscribe(1000);
  await useCard(subscription.customer, 'pm_card_chargeCustomerFail');
  await advance('44d');
  expect(await statusOf(subscription)).toBe('past_due');
  await advance('60d');
  expect(await stripe.subscriptions.retrieve(subscription.id)).toMatchObject({
    status: 'canceled',
    cancellation_details: { reason: 'payment_failed' },
  });
  expect((await invoicesOf(subscription)).slice(1)).toMatchObject([
    { status: 'open', attempt_count: 8, next_payment_attempt: null },
  ]);
});

test('after a hard decline the attempts count on, and the card is not charged again', async () => {
  const { stripe, advance, invoicesOf, subscribe, useCard } = await billingWorld();
  const subscription = await subscribe(1000);
  await useCard(subscription.customer, 'pm_card_authenticationRequired');
  await advance('35d');
  expect((await invoicesOf(subscription))[1].attempt_count).toBe(3);
  expect((await stripe.charges.list()).data.filter(({ paid }) => !paid)).toHaveLength(1);
});

test('a failed first payment is incomplete and expires after 23 hours, or is an error if asked', async () => {
  const { stripe, advance, invoicesOf, newCustomer, statusOf, subscribe } = await billingWorld();
  await expect(subscribe(1000, { customer: await newCustomer(null) })).rejects.toMatchObject({
    statusCode: 400,
    code: 'resource_missing',
  });
  const customer = await newCustomer('pm_card_chargeCustomerFail');
  await expect(subscribe(1000, { customer, payment_behavior: 'error_if_incomplete' })).rejects.toMatchObject({
    statusCode: 402,
  });
  expect((await stripe.subscriptions.list({ status: 'all' })).data).toEqual([]);

  const subscription = await subscribe(1000, { customer });
  await advance('22h');
  expect(await statusOf(subscription)).toBe('incomplete');
  await advance('1h');
  expect(await statusOf(subscription)).toBe('incomplete_expired');
  expect(await invoicesOf(subscription)).toMatchObject([{ status: 'void' }]);
});

test('default_incomplete waits for the client to confirm, and keeps the card for renewals', async () => {
  const { stripe, advance, invoicesOf, newCustomer, subscribe } = await billingWorld();
  const subscription = await subscribe(1000, {
    customer: await newCustomer(null),
    payment_behavior: 'default_incomplete',
    payment_settings: { save_default_payment_method: 'on_subscription' },
    expand: ['latest_invoice.confirmation_secret'],
  });
  expect(subscription.status).toBe('incomplete');
  const [intent] = subscription.latest_invoice.confirmation_secret.client_secret.split('_secret');
  const { payment_method } = await stripe.paymentIntents.confirm(intent, { payment_method: 'pm_card_visa' });
  expect(await stripe.subscriptions.retrieve(subscription.id)).toMatchObject({
    status: 'active',
    default_payment_method: payment_method,
  });
  await advance('31d');
  expect(await invoicesOf(subscription)).toMatchObject([{ status: 'paid' }, { status: 'paid' }]);
});

test('trial_from_plan starts the trial of the price, and billing starts when it ends', async () => {
  const { advance, eventsOf, newPrice, statusOf, subscribe, totalsOf } = await billingWorld();
  const items = [{ price: await newPrice(1000, { interval: 'month', trial_period_days: 14 }) }];
  expect((await subscribe(0, { items })).status).toBe('active');
  const subscription = await subscribe(0, { items, trial_from_plan: true, off_session: true });
  expect(subscription).toMatchObject({
    status: 'trialing',
    trial_end: at('2026-04-15'),
    billing_cycle_anchor: at('2026-04-15'),
  });
  await advance('11d');
  expect(eventsOf('customer.subscription.trial_will_end')).toHaveLength(1);
  await advance('4d');
  expect([await statusOf(subscription), await totalsOf(subscription)]).toEqual(['active', [0, 1000]]);
});

test.each([
  ['cancel', 'canceled'],
  ['pause', 'paused'],
  ['create_invoice', 'past_due'],
])('a trial without a card and with %s ends %s', async (missing_payment_method, status) => {
  const { advance, newCustomer, statusOf, subscribe } = await billingWorld();
  const subscription = await subscribe(1000, {
    customer: await newCustomer(null),
    trial_period_days: 7,
    trial_settings: { end_behavior: { missing_payment_method } },
  });
  await advance('8d');
  expect(await statusOf(subscription)).toBe(status);
});

test("a trial's SetupIntent saves the card that trial_end=now then charges", async () => {
  const { stripe, newCustomer, subscribe, totalsOf } = await billingWorld();
  const subscription = await subscribe(1000, { customer: await newCustomer(null), trial_period_days: 7 });
  await stripe.setupIntents.confirm(subscription.pending_setup_intent, { payment_method: 'pm_card_visa' });
  expect(await stripe.subscriptions.update(subscription.id, { trial_end: 'now' })).toMatchObject({
    status: 'active',
    pending_setup_intent: null,
  });
  expect(await totalsOf(subscription)).toEqual([0, 1000]);
});

test('a pause credits unused time and bills nothing, and resuming starts a new period', async () => {
  const { stripe, advance, subscribe, totalsOf } = await billingWorld();
  const subscription = await subscribe(1000);
  await advance('15d');
  expect((await stripe.subscriptions.pause(subscription.id, { type: 'subscription' })).status).toBe('paused');
  await advance('46d');
  expect(await stripe.subscriptions.resume(subscription.id)).toMatchObject({
    status: 'active',
    billing_cycle_anchor: at('2026-06-01'),
  });
  await advance('30d');
  expect(await totalsOf(subscription)).toEqual([1000, 500, 1000]);
});

test.each([
  ['void', 'void'],
  ['keep_as_draft', 'draft'],
  ['mark_uncollectible', 'uncollectible'],
])('pause_collection with %s leaves invoices %s until it resumes', async (behavior, status) => {
  const { stripe, advance, invoicesOf, statusOf, subscribe } = await billingWorld();
  const subscription = await subscribe(1000);
  await stripe.subscriptions.update(subscription.id, { pause_collection: { behavior, resumes_at: at('2026-05-15') } });
  await advance('62d');
  expect((await invoicesOf(subscription)).map((invoice) => invoice.status)).toEqual(['paid', status, 'paid']);
  expect(await statusOf(subscription)).toBe('active');
});

test('an anchor, a backdated start and invoice items shape the first invoice', async () => {
  const { newPrice, subscribe, totalsOf } = await billingWorld('2026-04-16');
  expect(await totalsOf(await subscribe(1000, { billing_cycle_anchor: at('2026-05-01') }))).toEqual([500]);
  expect(await totalsOf(await subscribe(1000, { billing_cycle_anchor_config: { day_of_month: 1 } }))).toEqual([500]);
  expect(
    await totalsOf(
      await subscribe(1000, { billing_cycle_anchor: at('2026-05-01'), backdate_start_date: at('2026-03-01') }),
    ),
  ).toEqual([2000]);
  expect(
    await totalsOf(await subscribe(1000, { add_invoice_items: [{ price: await newPrice(300, null), quantity: 2 }] })),
  ).toEqual([1600]);
  await expect(subscribe(1000, { billing_cycle_anchor: at('2026-06-01') })).rejects.toMatchObject({
    param: 'billing_cycle_anchor',
  });
});

test.each([
  [{ duration: 'once' }, [900, 1000, 1000, 1000]],
  [{ duration: 'repeating', duration_in_months: 2 }, [900, 900, 1000, 1000]],
  [{ duration: 'forever' }, [900, 900, 900, 900]],
])('a coupon with %j outlives its deletion', async (terms, totals) => {
  const { stripe, advance, subscribe, totalsOf } = await billingWorld();
  const { id } = await stripe.coupons.create({ percent_off: 10, ...terms });
  const subscription = await subscribe(1000, { discounts: [{ coupon: id }] });
  await stripe.coupons.del(id);
  await advance('3mo');
  expect(await totalsOf(subscription)).toEqual(totals);
});

test("a subscription's discount hides its customer's, until each is deleted", async () => {
  const { stripe, stripe15, advance, newCustomer, subscribe, totalsOf } = await billingWorld();
  const coupon = async (percent_off) => (await stripe.coupons.create({ percent_off, duration: 'forever' })).id;
  const customer = await newCustomer();
  await stripe15.customers.update(customer, { coupon: await coupon(10) });
  const subscription = await subscribe(1000, { customer, discounts: [{ coupon: await coupon(50) }] });
  const path = `/v1/customers/${customer}`;
  expect((await stripe.rawRequest('GET', `${path}/subscriptions/${subscription.id}/discount`)).id).toBe(
    subscription.discounts[0],
  );
  expect((await stripe.rawRequest('GET', `${path}/discount`)).subscription).toBeNull();
  await stripe.subscriptions.deleteDiscount(subscription.id);
  await expect(stripe.rawRequest('DELETE', `${path}/subscriptions/${subscription.id}/discount`)).rejects.toMatchObject({
    statusCode: 404,
  });
  await advance('1mo');
  await stripe.customers.deleteDiscount(customer);
  await advance('1mo');
  expect(await totalsOf(subscription)).toEqual([500, 900, 1000]);
});

test('cancel_at_period_end can be undone, and otherwise ends the subscription without a renewal', async () => {
  const { stripe, advance, subscribe, totalsOf } = await billingWorld();
  const subscription = await subscribe(1000);
  const set = (cancel_at_period_end) => stripe.subscriptions.update(subscription.id, { cancel_at_period_end });
  await set(true);
  expect(await set(false)).toMatchObject({ cancel_at: null, canceled_at: null });
  expect(await set(true)).toMatchObject({
    status: 'active',
    cancel_at: at('2026-05-01'),
    canceled_at: at('2026-04-01'),
  });
  await advance('2mo');
  expect(await stripe.subscriptions.retrieve(subscription.id)).toMatchObject({
    status: 'canceled',
    ended_at: at('2026-05-01'),
  });
  expect(await totalsOf(subscription)).toEqual([1000]);
  await expect(set(false)).rejects.toMatchObject({ code: 'invalid_canceled_subscription_fields' });
});

test('cancelling halfway credits the unused half, whether now or by cancel_at', async () => {
  const { stripe, advance, subscribe, totalsOf } = await billingWorld();
  const [now, later] = [await subscribe(1000), await subscribe(1000)];
  await stripe.subscriptions.update(later.id, { cancel_at: at('2026-04-16') });
  await advance('15d');
  await stripe.subscriptions.cancel(now.id, { prorate: true, invoice_now: true });
  await advance('2mo');
  for (const subscription of [now, later]) {
    expect(await totalsOf(subscription)).toEqual([1000, -500]);
    expect((await stripe.customers.retrieve(subscription.customer)).balance).toBe(-500);
  }
});

test('with send_invoice a subscription is active until its invoice is overdue', async () => {
  const { stripe, advance, newCustomer, statusOf, subscribe } = await billingWorld();
  const subscription = await subscribe(1000, {
    customer: await newCustomer(null),
    collection_method: 'send_invoice',
    days_until_due: 10,
  });
  await advance(9 * DAY);
  expect(await statusOf(subscription)).toBe('active');
  await advance(DAY);
  expect(await statusOf(subscription)).toBe('past_due');
  await stripe.invoices.pay(subscription.latest_invoice, { paid_out_of_band: true });
  expect(await statusOf(subscription)).toBe('active');
});

test('lists hide what is canceled, the older paths work, and deleting a customer cancels', async () => {
  const { stripe, newCustomer, newPrice, statusOf, subscribe } = await billingWorld();
  const [customer, price] = [await newCustomer(), await newPrice(1000)];
  const kept = await stripe.subscriptions.create({ customer, plan: price, quantity: 2 });
  expect(kept).toMatchObject({ plan: { id: price }, quantity: 2 });
  const path = `/v1/customers/${customer}/subscriptions`;
  const gone = await stripe.rawRequest('POST', path, { items: [{ price: await newPrice(500) }] });
  expect((await stripe.rawRequest('POST', `${path}/${gone.id}`, { metadata: { a: 'b' } })).metadata).toEqual({
    a: 'b',
  });
  await stripe.rawRequest('DELETE', `${path}/${gone.id}`);

  const ids = ({ data }) => data.map(({ id }) => id);
  expect(ids(await stripe.subscriptions.list())).toEqual([kept.id]);
  expect(ids(await stripe.rawRequest('GET', path))).toEqual([kept.id]);
  expect(ids(await stripe.subscriptions.list({ status: 'ended' }))).toEqual([gone.id]);
  expect(ids(await stripe.subscriptions.list({ status: 'all', price }))).toEqual([kept.id]);
  expect(ids((await stripe.customers.retrieve(customer, { expand: ['subscriptions'] })).subscriptions)).toEqual([
    kept.id,
  ]);
  await expect(
    subscribe(0, { customer, items: [{ price: await newPrice(1000, undefined, { currency: 'eur' }) }] }),
  ).rejects.toThrow(/currencies/);
  await stripe.customers.del(customer);
  expect(await statusOf(kept)).toBe('canceled');
});

test.each([
  ['pm_usBankAccount_success', 'active', 'paid'],
  ['pm_usBankAccount_insufficientFunds', 'past_due', 'open'],
])('a subscription runs while a debit of %s is processed, and is then %s', async (method, status, invoiceStatus) => {
  const { advance, invoicesOf, newCustomer, statusOf, subscribe } = await billingWorld();
  const subscription = await subscribe(1000, { customer: await newCustomer(method) });
  expect(subscription.status).toBe('active');
  await advance('5d');
  expect([await statusOf(subscription), (await invoicesOf(subscription))[0].status]).toEqual([status, invoiceStatus]);
});
