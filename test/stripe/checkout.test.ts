import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProgram, testWith } from '../support/tools.js';
import { receiver, seconds, stripeWorld } from './support.js';

const item = (unit_amount, rest = {}, name = 'Tea') => ({
  quantity: 1,
  price_data: { currency: 'usd', unit_amount, product_data: { name }, ...rest },
});
const monthly = item(1500, { recurring: { interval: 'month' } });
const card = {
  email: 'ana@example.com',
  cardNumber: '4242 4242 4242 4242',
  cardExpiry: '12 / 34',
  cardCvc: '123',
  billingName: 'Ana',
};

/** Submits a page's form, and follows redirects as a browser does. */
async function submit(url, fields = {}) {
  const response = await fetch(url, { method: 'POST', body: new URLSearchParams({ ...card, ...fields }) });
  return { url: response.url, text: await response.text() };
}

describe('sessions', () => {
  test('a payment adds up its discount and tax, survives a decline, and is paid once', async () => {
    const { stripe, world } = await stripeWorld();
    const coupon = await stripe.coupons.create({ percent_off: 10 });
    const rate = await stripe.taxRates.create({ display_name: 'Tax', inclusive: false, percentage: 20 });
    const { id, url, ...session } = await stripe.checkout.sessions.create({
      mode: 'payment',
      line_items: [{ ...item(1000), quantity: 2, tax_rates: [rate.id] }, item(500)],
      discounts: [{ coupon: coupon.id }],
      payment_intent_data: { metadata: { order: '7' } },
    });
    expect(session).toMatchObject({
      amount_subtotal: 2500,
      amount_total: 2610,
      total_details: { amount_discount: 250, amount_tax: 360 },
      payment_intent: null,
    });
    expect((await stripe.checkout.sessions.listLineItems(id)).data).toMatchObject([
      { amount_total: 2160 },
      { amount_total: 450 },
    ]);

    expect((await submit(url, { cardNumber: '4242424242424241' })).text).toContain('number is incorrect');
    expect((await submit(url, { cardNumber: '4000000000009995' })).text).toContain('insufficient funds');
    expect((await stripe.checkout.sessions.retrieve(id)).status).toBe('open');
    await submit(url);
    await submit(url);
    expect(await stripe.checkout.sessions.retrieve(id, { expand: ['payment_intent', 'line_items'] })).toMatchObject({
      status: 'complete',
      payment_status: 'paid',
      url: null,
      customer: null,
      customer_details: { email: 'ana@example.com', name: 'Ana' },
      payment_intent: { amount_received: 2610, metadata: { order: '7' } },
      line_items: { data: [{ description: 'Tea' }, {}] },
    });
    expect(world.state().stripe.charges.map(({ status }) => status)).toEqual(['failed', 'succeeded']);
    expect((await stripe.coupons.retrieve(coupon.id)).times_redeemed).toBe(1);
  });

  test("a subscription delivers the session's and the invoice's events, also after the clock has moved a year", async () => {
    const { stripe, world } = await stripeWorld();
    const { url, received } = await receiver();
    const { secret } = await stripe.webhookEndpoints.create({ url, enabled_events: ['*'] });
    await world.clock.advance('1y');
    const session = await stripe.checkout.sessions.create({
      mode: 'subscription',
      line_items: [monthly, item(200)],
      success_url: `${url}?id={CHECKOUT_SESSION_ID}`,
    });
    expect((await submit(session.url)).url).toBe(`${url}?id=${session.id}`);
    await world.settled();

    const events = received.map(({ body, signature }) => stripe.webhooks.constructEvent(body, signature, secret));
    const objectOf = (wanted) => events.find(({ type }) => type === wanted).data.object;
    const completed = objectOf('checkout.session.completed');
    expect(completed).toMatchObject({
      id: session.id,
      amount_total: 1700,
      invoice: objectOf('invoice.paid').id,
      customer: objectOf('customer.created').id,
    });
    expect(objectOf('invoice.payment_succeeded').amount_paid).toBe(1700);
    await world.clock.advance('32d');
    expect(await stripe.subscriptions.retrieve(completed.subscription, { expand: ['latest_invoice'] })).toMatchObject({
      status: 'active',
      latest_invoice: { amount_paid: 1500 },
    });
  });

  test('a trial costs nothing today, and a promotion code is typed on the page', async () => {
    const { stripe } = await stripeWorld();
    const coupon = await stripe.coupons.create({ percent_off: 50 });
    await stripe.promotionCodes.create({ promotion: { type: 'coupon', coupon: coupon.id }, code: 'HALF' });
    const trial = await stripe.checkout.sessions.create({
      mode: 'subscription',
      line_items: [monthly],
      subscription_data: { trial_period_days: 7 },
    });
    const coded = await stripe.checkout.sessions.create({
      mode: 'payment',
      line_items: [item(1000)],
      allow_promotion_codes: true,
      invoice_creation: { enabled: true },
    });
    expect((await submit(coded.url, { promotionCode: 'nope' })).text).toContain('not valid');
    await submit(coded.url, { promotionCode: 'half' });
    await submit(trial.url);

    expect(await stripe.checkout.sessions.retrieve(trial.id, { expand: ['subscription'] })).toMatchObject({
      amount_total: 0,
      subscription: {
        status: 'trialing',
        trial_end: seconds('2026-01-08'),
        default_payment_method: expect.stringMatching(/^pm_/),
      },
    });
    expect(await stripe.checkout.sessions.retrieve(coded.id, { expand: ['invoice'] })).toMatchObject({
      amount_total: 500,
      invoice: { status: 'paid', amount_paid: 500 },
    });
  });

  test("setup mode saves the card, also on a connected account's page", async () => {
    const { stripe } = await stripeWorld();
    const theirs = { stripeAccount: (await stripe.accounts.create({ type: 'standard' })).id };
    const { id: customer } = await stripe.customers.create({}, theirs);
    await submit((await stripe.checkout.sessions.create({ mode: 'setup', currency: 'usd', customer }, theirs)).url);
    expect((await stripe.customers.listPaymentMethods(customer, {}, theirs)).data).toMatchObject([
      { card: { last4: '4242' } },
    ]);
  });

  test('a session expires on request, or after a day', async () => {
    const { stripe, world } = await stripeWorld();
    const create = () => stripe.checkout.sessions.create({ mode: 'payment', line_items: [item(1000)] });
    const [early, late] = [await create(), await create()];
    await stripe.checkout.sessions.expire(early.id);
    await expect(stripe.checkout.sessions.expire(early.id)).rejects.toMatchObject({ statusCode: 400 });
    await world.clock.advance('24h');
    expect((await submit(late.url)).text).toContain('expired');
    expect(world.state().stripe.charges).toEqual([]);
  });

  test.each([
    [{ mode: 'payment' }, /line_items/],
    [{ mode: 'payment', line_items: [monthly] }, /recurring price/],
    [{ mode: 'subscription', line_items: [item(1000)] }, /recurring price/],
    [{ mode: 'payment', line_items: [item(49)] }, /at least \$0.50 USD/],
    [{ mode: 'payment', line_items: [item(1000), item(1000, { currency: 'eur' })] }, /price in usd/],
    [{ mode: 'payment', line_items: [item(1000)], subscription_data: { trial_period_days: 1 } }, /subscription_data/],
    [{ mode: 'payment', line_items: [item(1000)], expires_at: seconds('2026-01-03') }, /24 hours/],
  ])('refusal %# leaves nothing behind', async (params, message) => {
    const { stripe, world } = await stripeWorld();
    await expect(stripe.checkout.sessions.create(params)).rejects.toThrow(message);
    expect(world.diff()).toEqual([]);
  });
});

test('a payment link opens a session for each visit, until its limit', async () => {
  const { stripe } = await stripeWorld();
  const link = await stripe.paymentLinks.create({
    line_items: [item(1000)],
    restrictions: { completed_sessions: { limit: 1 } },
    inactive_message: 'Sold out',
  });
  const [{ id }] = (await stripe.paymentLinks.listLineItems(link.id)).data;
  await stripe.paymentLinks.update(link.id, { line_items: [{ id, quantity: 3 }] });
  await submit((await fetch(`${link.url}?client_reference_id=cart`)).url);
  expect((await stripe.checkout.sessions.list({ payment_link: link.id })).data).toMatchObject([
    { status: 'complete', amount_total: 3000, client_reference_id: 'cart' },
  ]);
  expect(await (await fetch(link.url)).text()).toContain('Sold out');
});

test("the portal cancels, keeps and changes its own customer's subscription, and saves a card", async () => {
  const { stripe } = await stripeWorld();
  const started = await stripe.checkout.sessions.create({ mode: 'subscription', line_items: [monthly] });
  await submit(started.url);
  const { customer, subscription } = await stripe.checkout.sessions.retrieve(started.id);
  const read = () => stripe.subscriptions.retrieve(subscription, { expand: ['default_payment_method'] });
  const portalOf = async (params) => (await stripe.billingPortal.sessions.create(params)).url;

  await submit(await portalOf({ customer: (await stripe.customers.create()).id }), { action: 'cancel', subscription });
  expect((await read()).cancel_at_period_end).toBe(false);
  const url = await portalOf({ customer });
  await submit(url, { action: 'cancel', subscription });
  expect((await read()).cancel_at_period_end).toBe(true);
  await submit(url, { action: 'keep', subscription });
  await submit(url, { action: 'card', cardNumber: '5555555555554444' });

  const items = [{ id: (await read()).items.data[0].id, quantity: 2 }];
  await submit(
    await portalOf({
      customer,
      flow_data: { type: 'subscription_update_confirm', subscription_update_confirm: { subscription, items } },
    }),
    { action: 'confirm', subscription },
  );
  expect(await read()).toMatchObject({
    cancel_at_period_end: false,
    default_payment_method: { card: { last4: '4444' } },
    items: { data: items },
  });
});

const executablePath = findProgram('chromium', 'chromium-browser', 'google-chrome');

testWith(executablePath)('a browser pays with 3D Secure, and a webhook receiver sees it (needs Chromium)', async () => {
  const { stripe, world } = await stripeWorld();
  const { url, received } = await receiver();
  await stripe.webhookEndpoints.create({ url, enabled_events: ['checkout.session.completed'] });
  const name = '<img src=x onerror=alert(1)> & tea';
  const session = await stripe.checkout.sessions.create({
    mode: 'payment',
    line_items: [item(7500, {}, name)],
    success_url: url,
  });

  const browser = await chromium.launch({
    executablePath,
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(session.url);
  expect(await page.locator('tr').first().innerText()).toMatch(`${name}`);
  await page.getByLabel('Card number').fill('4000002760003184');
  await page.getByRole('button', { name: 'Pay' }).click();
  await page.getByRole('button', { name: /complete/i }).click();
  await page.waitForURL(url);

  await world.settled();
  expect(received.map(({ event }) => event.data.object)).toMatchObject([
    { id: session.id, amount_total: 7500, payment_status: 'paid' },
  ]);
});

describe('what could never be paid', () => {
  const subscription = { mode: 'subscription', line_items: [monthly] };
  test.each([
    ['a total over eight digits', { line_items: [item(60_000_000), item(40_000_000)] }, { code: 'amount_too_large' }],
    ['a huge quantity', { line_items: [{ ...item(0), quantity: 2 ** 52 }] }, { param: 'line_items[0][quantity]' }],
    ['a malformed email', { customer_email: 'ana' }, { code: 'email_invalid', param: 'customer_email' }],
    [
      'a trial of no days',
      { ...subscription, subscription_data: { trial_period_days: 0 } },
      { code: 'parameter_invalid_integer' },
    ],
    [
      'a trial over two years',
      { ...subscription, subscription_data: { trial_period_days: 731 } },
      { param: 'trial_period_days' },
    ],
    ['a trial that has ended', { ...subscription, subscription_data: { trial_end: 5 } }, { param: 'trial_end' }],
  ])('is refused when the session is created: %s', async (_name, params, error) => {
    const { stripe, world } = await stripeWorld();
    const created = stripe.checkout.sessions.create({ mode: 'payment', line_items: [item(1000)], ...params });
    await expect(created).rejects.toMatchObject({ statusCode: 400, ...error });
    expect(world.state().stripe.checkout_sessions).toEqual([]);
  });
});
