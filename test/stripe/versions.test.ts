import { expect, test } from 'vitest';
import { receiver, seconds, stripeWorld } from './support.js';

async function subscribed(stripe, params = {}) {
  const { id: customer } = await stripe.customers.create({
    payment_method: 'pm_card_visa',
    invoice_settings: { default_payment_method: 'pm_card_visa' },
    ...params.customer,
  });
  const { id: price } = await stripe.prices.create({
    currency: 'usd',
    unit_amount: 1000,
    recurring: { interval: 'month' },
    product_data: { name: 'Tea' },
  });
  await stripe.coupons.create({ id: 'quarter', percent_off: 25, duration: 'forever' });
  return {
    customer,
    price,
    subscription: await stripe.subscriptions.create({ customer, items: [{ price }], ...params.subscription }),
  };
}

test('one subscription reads in the shape of each version', async () => {
  const { stripe, stripe15 } = await stripeWorld();
  const { subscription, price } = await subscribed(stripe15, {
    subscription: { coupon: 'quarter', expand: ['latest_invoice.payment_intent', 'latest_invoice.charge'] },
  });
  const period = { current_period_start: seconds('2026-01-01'), current_period_end: seconds('2026-02-01') };
  const invoice = subscription.latest_invoice;
  expect(subscription).toMatchObject({
    ...period,
    billing_mode: { type: 'classic' },
    discount: { coupon: { id: 'quarter', percent_off: 25 } },
  });
  expect(invoice).toMatchObject({
    paid: true,
    paid_out_of_band: false,
    subscription: subscription.id,
    payment_intent: { amount: 750, invoice: invoice.id },
    charge: { amount: 750, invoice: invoice.id },
    lines: { data: [{ type: 'subscription', proration: false, price: { id: price }, plan: { id: price } }] },
  });

  const current = await stripe.subscriptions.retrieve(subscription.id, { expand: ['latest_invoice', 'discounts'] });
  expect(current).toMatchObject({ items: { data: [period] }, discounts: [{ source: { coupon: 'quarter' } }] });
  for (const field of ['current_period_end', 'discount']) expect(current).not.toHaveProperty(field);
  for (const field of ['paid', 'charge', 'payment_intent', 'subscription'])
    expect(current.latest_invoice).not.toHaveProperty(field);

  const basil = await stripe.subscriptions.retrieve(
    subscription.id,
    { expand: ['discounts'] },
    { apiVersion: '2025-03-31.basil' },
  );
  expect([basil.current_period_end, basil.discounts[0].coupon.id]).toEqual([undefined, 'quarter']);
});

test('what a version removed works before it, and is refused from it on', async () => {
  const { stripe, stripe15 } = await stripeWorld();
  const { customer, price, subscription } = await subscribed(stripe);
  expect(subscription.billing_mode.type).toBe('flexible');
  const once = await stripe.prices.create({ currency: 'usd', unit_amount: 300, product_data: { name: 'Cup' } });
  const unknown = (param) => ({ code: 'parameter_unknown', param });

  expect(await stripe15.invoiceItems.create({ customer, price: once.id, quantity: 2 })).toMatchObject({
    amount: 600,
    unit_amount: 300,
    price: { id: once.id },
  });
  await expect(stripe.invoiceItems.create({ customer, price: once.id })).rejects.toMatchObject(unknown('price'));

  expect(await stripe15.promotionCodes.create({ coupon: 'quarter' })).toMatchObject({ coupon: { id: 'quarter' } });
  await expect(stripe.promotionCodes.create({ coupon: 'quarter' })).rejects.toMatchObject(unknown('coupon'));

  const schedule = { customer, start_date: 'now', phases: [{ items: [{ price }], iterations: 3 }] };
  await expect(stripe.subscriptionSchedules.create(schedule)).rejects.toMatchObject(unknown('phases[0][iterations]'));

  const upcoming = {
    subscription: subscription.id,
    subscription_items: [{ id: subscription.items.data[0].id, quantity: 3 }],
    subscription_proration_behavior: 'none',
  };
  expect(await stripe15.invoices.retrieveUpcoming(upcoming)).toMatchObject({ total: 3600 });
  expect((await stripe15.invoices.listUpcomingLines({ customer })).data.map(({ amount }) => amount).sort()).toEqual([
    1000, 600,
  ]);
  await expect(stripe.rawRequest('GET', `/v1/invoices/upcoming?customer=${customer}`)).rejects.toMatchObject({
    statusCode: 404,
  });

  expect((await stripe15.subscriptionSchedules.create(schedule)).phases[0].end_date).toBe(seconds('2026-04-01'));
});

test("before basil a customer's own coupon discounts its invoices", async () => {
  const { stripe15 } = await stripeWorld();
  await stripe15.coupons.create({ id: 'half', percent_off: 50, duration: 'forever' });
  const { subscription, customer } = await subscribed(stripe15, {
    customer: { coupon: 'half' },
    subscription: { expand: ['latest_invoice'] },
  });
  expect(subscription.latest_invoice.total).toBe(500);
  expect((await stripe15.customers.retrieve(customer)).discount.coupon.id).toBe('half');
});

test("Checkout's UI modes keep their names before dahlia", async () => {
  const { stripe, stripe15 } = await stripeWorld();
  const { id, ui_mode } = await stripe15.checkout.sessions.create({
    mode: 'setup',
    ui_mode: 'embedded',
    return_url: 'https://example.com',
  });
  expect([ui_mode, (await stripe.checkout.sessions.retrieve(id)).ui_mode]).toEqual(['embedded', 'embedded_page']);
});

test("a webhook has its endpoint's version, previous attributes included", async () => {
  const { stripe, stripe15, world } = await stripeWorld();
  const [old, current] = [await receiver(), await receiver()];
  await subscribed(stripe);
  await stripe15.webhookEndpoints.create({ url: old.url, enabled_events: ['customer.subscription.updated'] });
  await stripe.webhookEndpoints.create({ url: current.url, enabled_events: ['customer.subscription.updated'] });
  await world.clock.advance('31d');
  expect(old.received[0].event).toMatchObject({
    api_version: '2024-04-10',
    data: {
      object: { current_period_end: seconds('2026-03-01') },
      previous_attributes: { current_period_end: seconds('2026-02-01') },
    },
  });
  expect(current.received[0].event.data.previous_attributes).not.toHaveProperty('current_period_end');
});

test.each([
  ['2023-10-16', false],
  ['2025-11-17.clover', false],
  ['2020-08-27', true],
  ['2099-01-01.zinnia', true],
  ['2024-04-10; some_beta=v1', true],
])('version %s is answered with a warning: %s', async (apiVersion, warns) => {
  const { stripe, world } = await stripeWorld();
  const { headers } = (await stripe.customers.list({}, { apiVersion })).lastResponse;
  const warning = headers['twinsmith-version-warning'];
  expect([headers['stripe-version'], warning !== undefined]).toEqual([apiVersion.split(';')[0], warns]);
  expect(world.journal()[0].notes).toEqual(warns ? [warning] : []);
});

test('a version that is no date is refused', async () => {
  await expect((await stripeWorld()).stripe.customers.list({}, { apiVersion: 'latest' })).rejects.toMatchObject({
    statusCode: 400,
  });
});

test.each([
  ['embedded', 'embedded_page'],
  ['custom', 'elements'],
])('the UI mode %s works before dahlia, and is then refused for %s', async (ui_mode, renamed) => {
  const { stripe } = await stripeWorld();
  const params = { mode: 'setup', currency: 'usd', return_url: 'https://example.com/done', ui_mode };
  const session = await stripe.checkout.sessions.create(params, { apiVersion: '2025-09-30.clover' });
  expect(session).toMatchObject({ ui_mode, url: null, client_secret: expect.stringContaining('_secret_') });
  await expect(stripe.checkout.sessions.create(params)).rejects.toMatchObject({
    param: 'ui_mode',
    message: expect.stringContaining(renamed),
  });
});

test("the product of a subscription's plan expands in every version", async () => {
  const { stripe, stripe15 } = await stripeWorld();
  const { subscription } = await subscribed(stripe);
  for (const client of [stripe, stripe15]) {
    const { plan } = await client.subscriptions.retrieve(subscription.id, { expand: ['plan.product'] });
    const { data } = await client.subscriptions.list({ expand: ['data.plan.product'] });
    expect([plan.product.name, data[0].plan.product.name]).toEqual(['Tea', 'Tea']);
  }
});
