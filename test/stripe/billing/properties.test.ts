import fc from 'fast-check';
import { expect, test } from 'vitest';
import { at, billingWorld, DAY } from './support.js';

const START = '2026-01-31';
const sum = (rows) => rows.reduce((total, { amount }) => total + amount, 0);
const amount = fc.integer({ min: 0, max: 50_000 });
const proration_behavior = fc.constantFrom('create_prorations', 'always_invoice', 'none');
const interval = fc.constantFrom('week', 'month', 'month', 'year');

const step = fc.oneof(
  fc.record({ kind: fc.constant('price'), amount, interval, proration_behavior }),
  fc.record({ kind: fc.constant('quantity'), quantity: fc.nat(9), proration_behavior }),
  fc.record({ kind: fc.constant('item'), amount: fc.integer({ min: -5000, max: 5000 }) }),
  fc.record({
    kind: fc.constant('coupon'),
    percent: fc.boolean(),
    size: fc.integer({ min: 1, max: 100 }),
    duration: fc.constantFrom('once', 'forever', 'repeating'),
  }),
  fc.record({
    kind: fc.constant('tax'),
    rates: fc.array(fc.record({ inclusive: fc.boolean(), percentage: fc.constantFrom(5, 7.25, 19) }), {
      minLength: 1,
      maxLength: 2,
    }),
  }),
  fc.record({ kind: fc.constant('card'), card: fc.constantFrom('pm_card_visa', 'pm_card_chargeCustomerFail') }),
  fc.record({ kind: fc.constant('cancel'), days: fc.integer({ min: 1, max: 400 }) }),
);
const story = fc.record({
  amount,
  mode: fc.constantFrom('classic', 'flexible'),
  trial: fc.constantFrom(0, 10),
  steps: fc.array(fc.tuple(fc.nat(20), step), { minLength: 2, maxLength: 8 }),
});

async function perform({ stripe, newPrice, swap, useCard }, subscription, { kind, ...params }, now) {
  const { id, customer, items } = subscription;
  const { proration_behavior } = params;
  if (kind === 'price')
    return swap(subscription, await newPrice(params.amount, { interval: params.interval }), { proration_behavior });
  if (kind === 'quantity') return stripe.subscriptionItems.update(items.data[0].id, params);
  if (kind === 'item') return stripe.invoiceItems.create({ customer, ...params });
  if (kind === 'card') return useCard(customer, params.card);
  if (kind === 'cancel') return stripe.subscriptions.update(id, { cancel_at: now + params.days * DAY });
  if (kind === 'tax') {
    const rates = [];
    for (const rate of params.rates) rates.push((await stripe.taxRates.create({ display_name: 'Tax', ...rate })).id);
    return stripe.subscriptions.update(id, { default_tax_rates: rates });
  }
  const { percent, size, duration } = params;
  const off = percent ? { percent_off: size } : { amount_off: size * 37, currency: 'usd' };
  const coupon = await stripe.coupons.create({
    ...off,
    duration,
    duration_in_months: duration === 'repeating' ? 3 : undefined,
  });
  return stripe.subscriptions.update(id, { discounts: [{ coupon: coupon.id }] });
}

/** Plays a story, then lets a year pass in strides of so many days. Returns the state at the end. */
async function play({ amount, mode, trial, steps }, { stride, onTestClock = false }) {
  const billing = await billingWorld(START);
  const { stripe, world } = billing;
  const clock = onTestClock ? await stripe.testHelpers.testClocks.create({ frozen_time: at(START) }) : undefined;
  let now = at(START);
  const pass = async (days, most) => {
    for (let left = days; left > 0; left -= most) {
      const seconds = Math.min(left, most) * DAY;
      now += seconds;
      await (clock
        ? stripe.testHelpers.testClocks.advance(clock.id, { frozen_time: now })
        : world.clock.advance(seconds));
    }
  };

  const customer = await billing.newCustomer('pm_card_visa', { test_clock: clock?.id });
  const subscription = await billing.subscribe(amount, {
    customer,
    billing_mode: { type: mode },
    trial_period_days: trial,
  });
  for (const [days, action] of steps) {
    await pass(days, 14);
    if ((await billing.statusOf(subscription)) !== 'canceled') await perform(billing, subscription, action, now);
  }
  await pass(365, stride);
  expect(world.journal().filter(({ status }) => status >= 500)).toEqual([]);
  // The SDK makes up an idempotency key for each request, which its events repeat.
  const state = world.state().stripe;
  return { ...state, events: state.events.map(({ request, ...event }) => event) };
}

/** What was billed and when, without the ids that differ between a world with a test clock and one without. */
const billed = ({ invoices, subscriptions, customers }) => [
  invoices.map(({ created, total, amount_paid, status, attempt_count, status_transitions }) => [
    created,
    total,
    amount_paid,
    status,
    attempt_count,
    status_transitions,
  ]),
  subscriptions.map(({ status, ended_at }) => [status, ended_at]),
  customers.map(({ balance }) => balance),
];

test('totals equal lines less discounts plus tax, and a balance equals its transactions', async () => {
  const holds = async (given) => {
    const { invoices, customers, customer_balance_transactions } = await play(given, { stride: 365 });
    for (const { lines, total, total_discount_amounts, total_taxes } of invoices.filter(
      ({ lines }) => !lines.has_more,
    )) {
      const taxes = lines.data.flatMap((line) => line.taxes);
      const discounts = sum(lines.data.flatMap((line) => line.discount_amounts));
      expect(total).toBe(sum(lines.data) - discounts + sum(taxes.filter((tax) => tax.tax_behavior === 'exclusive')));
      expect([sum(total_discount_amounts), sum(total_taxes)]).toEqual([discounts, sum(taxes)]);
    }
    expect(customers[0].balance).toBe(sum(customer_balance_transactions));
  };
  await fc.assert(fc.asyncProperty(story, holds), { seed: 4, numRuns: 25 });
});

test("a year at once equals a year day by day on the world's clock", async () => {
  const holds = async (given) => {
    expect(await play(given, { stride: 1 })).toEqual(await play(given, { stride: 365 }));
  };
  await fc.assert(fc.asyncProperty(story, holds), { seed: 5, numRuns: 6 });
});

test("a test clock bills as the world's clock does, by days or by its longest strides", async () => {
  const holds = async (given) => {
    const expected = billed(await play(given, { stride: 365 }));
    for (const stride of [1, 14]) expect(billed(await play(given, { stride, onTestClock: true }))).toEqual(expected);
  };
  await fc.assert(fc.asyncProperty(story, holds), { seed: 6, numRuns: 3 });
});
