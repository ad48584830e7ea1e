import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seconds } from '../support.js';
import { as, connectWorld, eventTypes, fund, funds, seller } from './support.js';

const pay = (stripe, amount, more = {}, options = undefined) =>
  stripe.paymentIntents
    .create(
      { amount, currency: 'usd', payment_method: 'pm_card_visa', confirm: true, off_session: true, ...more },
      options,
    )
    .then(({ latest_charge }) => stripe.charges.retrieve(latest_charge, { expand: ['balance_transaction'] }, options));

async function marketplace(more = {}) {
  const twin = await connectWorld();
  return { ...twin, account: await twin.stripe.accounts.create(seller(more)) };
}

describe('the balance', () => {
  it('holds a charge less 2.9% and 30 cents for two business days', async () => {
    const { stripe, world } = await connectWorld();
    await world.clock.advance('4d');
    const charge = await pay(stripe, 1000);
    expect(charge.balance_transaction).toMatchObject({
      amount: 1000,
      fee_details: [{ amount: 59, type: 'stripe_fee' }],
      net: 941,
      source: charge.id,
      status: 'pending',
      available_on: seconds('2026-03-10'),
    });
    await world.clock.advance('3d');
    expect(await funds(stripe)).toEqual([0, 941]);
    await world.clock.advance('1d');
    expect(await funds(stripe)).toEqual([941, 0]);
    expect(await eventTypes(stripe)).toContain('balance.available');
  });

  it('skips the wait for the test card that does, and keeps the fee on a refund', async () => {
    const { stripe } = await connectWorld();
    const charge = await pay(stripe, 1000, { payment_method: 'pm_card_bypassPending' });
    const refund = await stripe.refunds.create({ charge: charge.id });
    expect(await funds(stripe)).toEqual([-59, 0]);
    const refunds = [{ amount: -1000, fee: 0, source: refund.id, reporting_category: 'refund' }];
    expect((await stripe.balanceTransactions.list({ type: 'refund' })).data).toMatchObject(refunds);
    expect((await stripe.rawRequest('GET', `/v1/balance/history?source=${refund.id}`)).data).toMatchObject(refunds);
  });

  it('withdraws a disputed amount and a $15 fee', async () => {
    const { stripe, world } = await connectWorld();
    await pay(stripe, 1000, { payment_method: 'pm_card_createDispute' });
    await world.clock.advance('3d');
    expect(await funds(stripe)).toEqual([941 - 1000 - 1500, 0]);
  });

  it('follows the world’s clock for a customer on a test clock', async () => {
    const { stripe, world } = await connectWorld();
    const clock = await stripe.testHelpers.testClocks.create({ frozen_time: seconds('2025-01-01') });
    const customer = await stripe.customers.create({ test_clock: clock.id });
    await pay(stripe, 1000, { customer: customer.id });
    await world.clock.advance('2d');
    expect(await funds(stripe)).toEqual([941, 0]);
  });
});

describe('transfers', () => {
  it('needs funds and an account that can receive them', async () => {
    const { stripe, account } = await marketplace();
    const send = (destination) => stripe.transfers.create({ amount: 500, currency: 'usd', destination });
    await expect(send(account.id)).rejects.toMatchObject({ code: 'balance_insufficient' });
    await fund(stripe, 500);
    await expect(send('acct_missing')).rejects.toMatchObject({ code: 'resource_missing', param: 'destination' });
    const { id: unready } = await stripe.accounts.create({ type: 'express' });
    await expect(send(unready)).rejects.toMatchObject({ code: 'insufficient_capabilities_for_transfer' });
  });

  it('arrives as a payment, which reversals refund', async () => {
    const { stripe, account } = await marketplace();
    await fund(stripe, 1000);
    const expand = ['destination_payment.balance_transaction'];
    const { id, destination_payment } = await stripe.transfers.create({
      amount: 1000,
      currency: 'usd',
      destination: account.id,
      expand,
    });
    expect(destination_payment).toMatchObject({
      source_transfer: id,
      balance_transaction: { type: 'payment', net: 1000 },
    });
    await expect(stripe.charges.retrieve(destination_payment.id)).rejects.toMatchObject({ statusCode: 404 });

    const reversal = await stripe.transfers.createReversal(id, { amount: 600 });
    await expect(stripe.transfers.createReversal(id, { amount: 600 })).rejects.toMatchObject({ param: 'amount' });
    await stripe.transfers.updateReversal(id, reversal.id, { metadata: { order: '7' } });
    expect(await stripe.transfers.retrieve(id)).toMatchObject({
      amount_reversed: 600,
      reversed: false,
      reversals: { data: [{ metadata: { order: '7' } }] },
    });
    expect((await stripe.charges.retrieve(destination_payment.id, {}, as(account))).amount_refunded).toBe(600);
    expect([await funds(stripe), await funds(stripe, account)]).toEqual([
      [600, 0],
      [400, 0],
    ]);
  });

  it('draws on a pending charge, up to its amount', async () => {
    const { stripe, account } = await marketplace();
    const charge = await pay(stripe, 1000);
    const send = () =>
      stripe.transfers.create({ amount: 700, currency: 'usd', destination: account.id, source_transaction: charge.id });
    expect((await send()).transfer_group).toBe(`group_${charge.payment_intent}`);
    await expect(send()).rejects.toMatchObject({ param: 'amount' });
    expect([await funds(stripe), await funds(stripe, account)]).toEqual([
      [0, 241],
      [0, 700],
    ]);
  });

  it('debits a custom account for the platform', async () => {
    const { stripe, account } = await marketplace();
    const { id: destination } = await stripe.accounts.retrieveCurrent();
    await stripe.transfers.create({ amount: 150, currency: 'usd', destination }, as(account));
    expect([await funds(stripe), await funds(stripe, account)]).toEqual([
      [150, 0],
      [-150, 0],
    ]);
  });
});

describe('Connect charges', () => {
  it('takes Stripe’s fee and the platform’s from a direct charge', async () => {
    const { stripe, account } = await marketplace();
    const charge = await pay(stripe, 1000, { application_fee_amount: 123 }, as(account));
    expect(charge.balance_transaction).toMatchObject({ fee: 182, net: 818 });
    expect((await stripe.applicationFees.list({ charge: charge.id })).data).toMatchObject([
      { account: account.id, amount: 123 },
    ]);

    const fee = charge.application_fee;
    const refund = await stripe.applicationFees.createRefund(fee, { amount: 23 });
    await stripe.applicationFees.updateRefund(fee, refund.id, { metadata: { why: 'goodwill' } });
    await expect(stripe.applicationFees.createRefund(fee, { amount: 101 })).rejects.toMatchObject({ param: 'amount' });
    expect([await funds(stripe), await funds(stripe, account)]).toEqual([
      [0, 100],
      [0, 841],
    ]);
    expect(await stripe.rawRequest('POST', `/v1/application_fees/${fee}/refund`, {})).toMatchObject({
      refunded: true,
      refunds: { data: [{ amount: 100 }, { metadata: { why: 'goodwill' } }] },
    });
  });

  it('undoes a destination charge in proportion to each refund', async () => {
    const { stripe, account } = await marketplace();
    const charge = await pay(stripe, 1000, { application_fee_amount: 100, transfer_data: { destination: account.id } });
    expect([await funds(stripe), await funds(stripe, account)]).toEqual([
      [0, 41],
      [0, 900],
    ]);
    const refund = (amount) =>
      stripe.refunds.create({
        charge: charge.id,
        amount,
        reverse_transfer: true,
        refund_application_fee: true,
        expand: ['transfer_reversal'],
      });
    expect((await refund(250)).transfer_reversal).toMatchObject({ amount: 250, transfer: charge.transfer });
    expect((await stripe.applicationFees.retrieve(charge.application_fee)).amount_refunded).toBe(25);
    await refund(333);
    await refund(417);
    expect([await funds(stripe), await funds(stripe, account)]).toEqual([
      [0, -59],
      [0, 0],
    ]);
  });

  it('settles in the currency of the account that a charge is on behalf of', async () => {
    const { stripe, account } = await marketplace({ country: 'CA', external_account: undefined });
    const charge = await pay(stripe, 1000, { on_behalf_of: account.id, transfer_data: { destination: account.id } });
    const { amount, currency, exchange_rate } = charge.balance_transaction;
    expect([currency, amount]).toEqual(['cad', Math.round(1000 * exchange_rate)]);
    expect(exchange_rate).toBeGreaterThan(1.2);
    expect(await funds(stripe, account)).toEqual([0, amount]);
  });

  it('returns a converted application fee as it was paid', async () => {
    const { stripe, account } = await marketplace({ country: 'CA', external_account: undefined });
    const charge = await pay(stripe, 1000, {
      on_behalf_of: account.id,
      application_fee_amount: 100,
      transfer_data: { destination: account.id },
    });
    const { exchange_rate } = charge.balance_transaction;
    await stripe.transfers.createReversal(charge.transfer, { refund_application_fee: true });
    expect(await stripe.applicationFees.retrieve(charge.application_fee)).toMatchObject({
      amount_refunded: 100,
      refunds: { data: [{ amount: Math.round(100 * exchange_rate), currency: 'cad' }] },
    });
    expect(await funds(stripe, account)).toEqual([0, 0]);
  });
});

it('keeps each balance equal to its transactions, whatever happens', async () => {
  const kinds = ['charge', 'destination', 'direct', 'refund', 'transfer', 'reversal', 'payout', 'instant', 'wait'];
  const step = fc.record({
    kind: fc.constantFrom(...kinds),
    amount: fc.integer({ min: 50, max: 5000 }),
    pick: fc.nat(99),
  });

  const holds = async (steps) => {
    const { stripe, world, account } = await marketplace();
    await fund(stripe, 4000);
    const charges = [];
    const charge = async (amount, more = {}, options = undefined) =>
      charges.push([await pay(stripe, amount, more, options), options]);
    const payout = (method) => (amount, pick) =>
      stripe.payouts.create({ amount, currency: 'usd', method }, pick % 2 ? as(account) : undefined);
    const actions = {
      charge: (amount) => charge(amount),
      destination: (amount, pick) =>
        charge(amount, { application_fee_amount: 1 + (pick % 40), transfer_data: { destination: account.id } }),
      direct: (amount, pick) => charge(amount, { application_fee_amount: 1 + (pick % 40) }, as(account)),
      refund: async (amount, pick) => {
        if (charges.length === 0) return;
        const [{ id, transfer, application_fee }, options] = charges[pick % charges.length];
        const undo = { reverse_transfer: Boolean(transfer), refund_application_fee: Boolean(application_fee) };
        await stripe.refunds.create({ charge: id, amount: Math.ceil(amount / 5), ...undo }, options);
      },
      transfer: (amount) => stripe.transfers.create({ amount, currency: 'usd', destination: account.id }),
      reversal: async (amount, pick) => {
        const { data } = await stripe.transfers.list();
        if (data.length > 0)
          await stripe.transfers.createReversal(data[pick % data.length].id, { amount: Math.ceil(amount / 5) });
      },
      payout: payout('standard'),
      instant: payout('instant'),
      wait: (_amount, pick) => world.clock.advance(`${pick + 1}h`),
    };
    for (const { kind, amount, pick } of steps)
      await actions[kind](amount, pick).catch((error) => expect(error.statusCode).toBe(400));

    const nets = [];
    for (const owner of [undefined, account]) {
      const all = await stripe.balanceTransactions
        .list({ limit: 100 }, owner && as(owner))
        .autoPagingToArray({ limit: 1000 });
      const total = (status) => all.reduce((sum, one) => sum + (one.status === status ? one.net : 0), 0);
      expect(await funds(stripe, owner)).toEqual([total('available'), total('pending')]);
      for (const one of all)
        expect(one.status).toBe(one.available_on * 1000 > world.clock.now().getTime() ? 'pending' : 'available');
      // Apart from money that comes from or goes to the outside, what one account loses the other gains.
      const inside = all.filter(({ type }) => !['charge', 'refund', 'payout', 'topup'].includes(type));
      const kept = all
        .filter(({ type }) => type === 'charge')
        .flatMap(({ fee_details }) => fee_details.filter(({ type }) => type === 'application_fee'));
      nets.push(...inside.map(({ net }) => net), ...kept.map(({ amount }) => -amount));
    }
    expect(nets.reduce((sum, net) => sum + net, 0)).toBe(0);
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), holds), { seed: 4, numRuns: 10 });
});
