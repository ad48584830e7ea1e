import { describe, expect, it } from 'vitest';
import { seconds } from '../support.js';
import { as, bank, connectWorld, eventTypes, fund, funds, seller } from './support.js';

const usd = (amount, more = {}) => ({ amount, currency: 'usd', ...more });

async function paidSeller(external_account) {
  const twin = await connectWorld();
  const account = await twin.stripe.accounts.create(seller({ external_account }));
  await fund(twin.stripe, 5000);
  await twin.stripe.transfers.create(usd(5000, { destination: account.id }));
  return { ...twin, account };
}

describe('payouts', () => {
  it('needs available funds, and travels by the clock', async () => {
    const { stripe, world } = await connectWorld();
    await expect(stripe.payouts.create(usd(100))).rejects.toMatchObject({ code: 'balance_insufficient' });
    await fund(stripe, 1000);
    const payout = await stripe.payouts.create(usd(600, { expand: ['destination'] }));
    expect(payout).toMatchObject({
      status: 'pending',
      arrival_date: seconds('2026-03-04'),
      destination: { last4: '6789' },
    });
    expect(await funds(stripe)).toEqual([400, 0]);

    await world.clock.advance('1d');
    expect((await stripe.payouts.retrieve(payout.id)).status).toBe('in_transit');
    await expect(stripe.payouts.cancel(payout.id)).rejects.toMatchObject({ statusCode: 400 });
    await world.clock.advance('1d');
    expect((await stripe.payouts.list({ destination: payout.destination.id })).data).toMatchObject([
      { status: 'paid' },
    ]);
    expect(await eventTypes(stripe)).toContain('payout.paid');
    await expect(stripe.balanceTransactions.list({ payout: payout.id })).rejects.toMatchObject({ param: 'payout' });
  });

  it('gives back a canceled payout', async () => {
    const { stripe, world } = await connectWorld();
    await fund(stripe, 1000);
    const { id } = await stripe.payouts.create(usd(600));
    const canceled = await stripe.payouts.cancel(id, { expand: ['failure_balance_transaction'] });
    expect(canceled.failure_balance_transaction).toMatchObject({ type: 'payout_cancel', amount: 600 });
    await world.clock.advance('7d');
    expect([(await stripe.payouts.retrieve(id)).status, await funds(stripe)]).toEqual(['canceled', [1000, 0]]);
  });

  it.each([
    [bank('000111111116'), 'no_account'],
    [bank('000111111113'), 'account_closed'],
    ['tok_visa_debit_us_transferFail', 'could_not_process'],
  ])('fails at a failing test destination (%#)', async (destination, failure_code) => {
    const { stripe, world, account } = await paidSeller(destination);
    const { id } = await stripe.payouts.create(usd(5000), as(account));
    await world.clock.advance('2d');
    expect(await stripe.payouts.retrieve(id, {}, as(account))).toMatchObject({ status: 'failed', failure_code });
    expect(await funds(stripe, account)).toEqual([5000, 0]);
    expect((await stripe.accounts.retrieve(account.id)).external_accounts.data[0].status).toBe('errored');
  });

  it('reverses a paid payout once', async () => {
    const { stripe, world, account } = await paidSeller(bank());
    const { id } = await stripe.payouts.create(usd(3000), as(account));
    const reverse = () => stripe.payouts.reverse(id, {}, as(account));
    await expect(reverse()).rejects.toMatchObject({ statusCode: 400 });
    await world.clock.advance('2d');
    expect(await reverse()).toMatchObject({ amount: -3000, original_payout: id });
    await expect(reverse()).rejects.toMatchObject({ statusCode: 400 });
    expect(await funds(stripe, account)).toEqual([5000, 0]);
  });

  it('pays pending funds out instantly', async () => {
    const { stripe, world } = await connectWorld();
    await stripe.charges.create(usd(10_000, { source: 'tok_visa' }));
    expect((await stripe.balance.retrieve()).instant_available).toMatchObject([{ amount: 9680 }]);
    await expect(stripe.payouts.create(usd(9000))).rejects.toMatchObject({ code: 'balance_insufficient' });
    const { id } = await stripe.payouts.create(usd(9000, { method: 'instant' }));
    await world.clock.advance('30m');
    expect([(await stripe.payouts.retrieve(id)).status, await funds(stripe)]).toEqual(['paid', [0, 680]]);
  });

  it('refuses an instant payout to a bank that takes none', async () => {
    const { stripe, account } = await paidSeller(bank('000888888883'));
    await expect(stripe.payouts.create(usd(100, { method: 'instant' }), as(account))).rejects.toMatchObject({
      code: 'instant_payouts_unsupported',
    });
  });
});

describe('top-ups', () => {
  it('succeeds, fails or is canceled, and only a success adds funds', async () => {
    const { stripe, world } = await connectWorld();
    await stripe.topups.create(usd(100, { source: 'btok_us_verified' }));
    await stripe.topups.create(usd(200, { source: 'btok_us_verified_noAccount' }));
    await stripe.topups.cancel((await stripe.topups.create(usd(400))).id);
    expect(await funds(stripe)).toEqual([0, 0]);
    await world.clock.advance('7d');
    expect((await stripe.topups.list()).data).toMatchObject([
      { status: 'canceled' },
      { status: 'failed', failure_code: 'no_account' },
      { status: 'succeeded' },
    ]);
    expect(await funds(stripe)).toEqual([100, 0]);
  });
});
