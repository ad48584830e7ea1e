import { describe, expect, test } from 'vitest';
import { stripeWorld } from '../support.js';
import { cardMethod, cardsOnly, pay, press, refused, usd } from './support.js';

const manual = { capture_method: 'manual' };
const wrongState = { statusCode: 400, code: 'payment_intent_unexpected_state' };
const return_url = 'https://shop.example/back?order=7';

describe('payment intents', () => {
  test('an intent gets a method, is confirmed, and then keeps its amount', async () => {
    const { stripe } = await stripeWorld();
    const { id, status } = await stripe.paymentIntents.create({ ...usd, ...cardsOnly, metadata: { order: '7' } });
    expect(status).toBe('requires_payment_method');
    await refused(stripe.paymentIntents.confirm(id), wrongState);
    const ready = await stripe.paymentIntents.update(id, { amount: 1200, payment_method: 'pm_card_visa' });
    expect(ready.status).toBe('requires_confirmation');
    const paid = await stripe.paymentIntents.confirm(id);
    expect(paid).toMatchObject({ status: 'succeeded', amount_received: 1200 });
    const charge = { amount: 1200, captured: true, payment_intent: id, metadata: { order: '7' } };
    expect(await stripe.charges.retrieve(paid.latest_charge)).toMatchObject(charge);

    await refused(stripe.paymentIntents.confirm(id), { ...wrongState, payment_intent: { id, status: 'succeeded' } });
    await refused(stripe.paymentIntents.cancel(id), wrongState);
    await refused(stripe.paymentIntents.update(id, { amount: 1 }), wrongState);
    expect((await stripe.paymentIntents.update(id, { description: 'Tea' })).description).toBe('Tea');
    await refused(stripe.paymentIntents.retrieve('pi_x'), { statusCode: 404, param: 'intent' });
  });

  test('a declined intent is paid with another card', async () => {
    const { stripe } = await stripeWorld();
    const { payment_intent } = await pay(stripe, 'pm_card_chargeDeclined').catch((error) => error);
    const { id } = await cardMethod(stripe, '4242424242424242', { billing_details: { name: 'Jo' } });
    const paid = await stripe.paymentIntents.confirm(payment_intent.id, { payment_method: id });
    expect(paid).toMatchObject({ status: 'succeeded', last_payment_error: null });
    const { data } = await stripe.charges.list({ payment_intent: paid.id });
    expect(data).toMatchObject([{ status: 'succeeded', billing_details: { name: 'Jo' } }, { status: 'failed' }]);
  });

  test('one idempotency key makes one charge, and other parameters under it are an error', async () => {
    const { stripe } = await stripeWorld();
    const options = { idempotencyKey: 'order-7' };
    const first = await pay(stripe, 'pm_card_visa', {}, options);
    expect((await pay(stripe, 'pm_card_visa', {}, options)).id).toBe(first.id);
    await refused(pay(stripe, 'pm_card_visa', { amount: 2000 }, options), { type: 'StripeIdempotencyError' });
    expect((await stripe.charges.list()).data).toHaveLength(1);
  });

  test('automatic methods without a return URL are noted, except off session', async () => {
    const { stripe, world } = await stripeWorld();
    const params = { ...usd, payment_method: 'pm_card_visa', confirm: true };
    const noted = () => world.journal().filter(({ notes }) => /return_url/.test(notes.join()));
    expect((await stripe.paymentIntents.create(params)).status).toBe('succeeded');
    await refused(stripe.paymentIntents.create({ ...params, return_url: 'back' }), { code: 'url_invalid' });
    for (const more of [{ return_url }, { off_session: true }, { allowed_payment_method_types: ['card'] }]) {
      expect((await stripe.paymentIntents.create({ ...params, ...more })).status).toBe('succeeded');
    }
    expect(noted()).toMatchObject([{ number: 1 }]);
  });

  test.each([
    [{ amount: 0 }, { code: 'parameter_invalid_integer', param: 'amount' }],
    [{ amount: 49 }, { code: 'amount_too_small' }],
    [{ amount: 29, currency: 'gbp' }, { code: 'amount_too_small' }],
    [
      { amount: 49, currency: 'jpy' },
      { code: 'amount_too_small', message: 'Amount must be at least ¥50 jpy' },
    ],
    [{ amount: 100_000_000 }, { code: 'amount_too_large' }],
    [{ currency: 'xyz' }, { param: 'currency' }],
    [{ off_session: true }, { param: 'off_session' }],
    [{ application_fee_amount: 100 }, { param: 'application_fee_amount' }],
    [{ transfer_data: { destination: 'acct_x' } }, { code: 'resource_missing', param: 'transfer_data[destination]' }],
    [{ allowed_payment_method_types: ['sepa_debit'], payment_method: 'pm_card_visa' }, { param: 'payment_method' }],
  ])('%j is refused', async (params, error) => {
    const { stripe, world } = await stripeWorld();
    await refused(stripe.paymentIntents.create({ ...usd, ...params }), { statusCode: 400, ...error });
    expect(world.diff()).toEqual([]);
  });

  test('an asynchronous capture is booked just after the answer', async () => {
    const { stripe } = await stripeWorld();
    const expand = ['latest_charge'];
    const { latest_charge } = await pay(stripe, 'pm_card_visa', { expand });
    expect(latest_charge.balance_transaction).toBeNull();
    expect((await stripe.charges.retrieve(latest_charge.id)).balance_transaction).toMatch(/^txn_/);
    const atOnce = await pay(stripe, 'pm_card_visa', { expand, capture_method: 'automatic' });
    expect(atOnce.latest_charge.balance_transaction).toMatch(/^txn_/);
  });
});

describe('manual capture', () => {
  test.each([
    ['stripe', 0],
    ['stripe15', 400],
  ])('capturing 600 of 1,000 with %s shows %i as refunded, and 600 can be refunded', async (client, released) => {
    const stripe = (await stripeWorld())[client];
    const held = await pay(stripe, 'pm_card_visa', manual);
    expect(held).toMatchObject({ status: 'requires_capture', amount_capturable: 1000, amount_received: 0 });
    await refused(stripe.refunds.create({ payment_intent: held.id }), { statusCode: 400 });
    await refused(stripe.charges.capture(held.latest_charge), { statusCode: 400 });
    await refused(stripe.paymentIntents.capture(held.id, { amount_to_capture: 1001 }), { code: 'amount_too_large' });

    const expand = ['latest_charge.balance_transaction'];
    expect(await stripe.paymentIntents.capture(held.id, { amount_to_capture: 600, expand })).toMatchObject({
      status: 'succeeded',
      amount_capturable: 0,
      amount_received: 600,
      latest_charge: { amount_captured: 600, amount_refunded: released, balance_transaction: { amount: 600 } },
    });
    await refused(stripe.paymentIntents.capture(held.id), wrongState);
    expect((await stripe.refunds.create({ payment_intent: held.id })).amount).toBe(600);
    expect((await stripe.charges.retrieve(held.latest_charge)).refunded).toBe(true);
  });

  test.each([
    ['stripe', []],
    ['stripe15', [{ amount: 1000, balance_transaction: null }]],
  ])('a cancel with %s leaves the refunds %j', async (client, refunds) => {
    const stripe = (await stripeWorld())[client];
    const { id } = await pay(stripe, 'pm_card_visa', manual);
    const canceled = await stripe.paymentIntents.cancel(id, { cancellation_reason: 'duplicate' });
    expect(canceled).toMatchObject({ status: 'canceled', amount_capturable: 0, cancellation_reason: 'duplicate' });
    expect((await stripe.refunds.list()).data).toMatchObject(refunds);
  });

  test('an authorization lasts seven days', async () => {
    const { stripe, world } = await stripeWorld();
    const { id } = await pay(stripe, 'pm_card_visa', manual);
    await world.clock.advance('6d');
    expect((await stripe.paymentIntents.retrieve(id)).status).toBe('requires_capture');
    await world.clock.advance('1d');
    expect(await stripe.paymentIntents.retrieve(id)).toMatchObject({
      status: 'canceled',
      cancellation_reason: 'automatic',
    });
  });

  test('an authorization grows only if that was asked for', async () => {
    const { stripe } = await stripeWorld();
    const fixed = await pay(stripe, 'pm_card_visa', manual);
    await refused(stripe.paymentIntents.incrementAuthorization(fixed.id, { amount: 1500 }), wrongState);
    const payment_method_options = { card: { request_incremental_authorization: 'if_available' } };
    const { id } = await pay(stripe, 'pm_card_visa', { ...manual, payment_method_options });
    await refused(stripe.paymentIntents.incrementAuthorization(id, { amount: 900 }), { param: 'amount' });
    await stripe.paymentIntents.incrementAuthorization(id, { amount: 1500 });
    const paid = await stripe.paymentIntents.capture(id, { expand: ['latest_charge'] });
    expect(paid).toMatchObject({ amount_received: 1500, latest_charge: { amount: 1500, amount_captured: 1500 } });
  });
});

describe('3D Secure', () => {
  test.each([
    ['complete', 'succeeded', 'succeeded'],
    ['fail', 'failed', 'requires_payment_method'],
  ])('"%s" on the page returns to the shop as %s', async (outcome, redirect_status, status) => {
    const { stripe } = await stripeWorld();
    const params = { ...usd, confirm: true, payment_method: 'pm_card_authenticationRequired', return_url };
    const intent = await stripe.paymentIntents.create(params);
    expect(intent).toMatchObject({ status: 'requires_action', latest_charge: null });
    expect(await (await fetch(intent.next_action.redirect_to_url.url)).text()).toContain('$10.00');

    const back = new URL((await press(intent, outcome)).headers.get('location'));
    expect(Object.fromEntries(back.searchParams)).toEqual({
      order: '7',
      payment_intent: intent.id,
      payment_intent_client_secret: intent.client_secret,
      redirect_status,
    });
    await press(intent, 'complete');
    const after = await stripe.paymentIntents.retrieve(intent.id, { expand: ['latest_charge'] });
    expect(after).toMatchObject({ status, next_action: null });
    expect(
      after.last_payment_error?.code ?? after.latest_charge.payment_method_details.card.three_d_secure.result,
    ).toBe(outcome === 'fail' ? 'payment_intent_authentication_failure' : 'authenticated');
  });

  test('manual confirmation waits for the server after the step', async () => {
    const params = {
      confirmation_method: 'manual',
      payment_method_types: ['card'],
      automatic_payment_methods: undefined,
    };
    const { stripe15 } = await stripeWorld();
    const intent = await pay(stripe15, 'pm_card_threeDSecure2Required', params);
    expect(intent.next_action.type).toBe('use_stripe_sdk');
    await press(intent, 'complete');
    expect((await stripe15.paymentIntents.retrieve(intent.id)).status).toBe('requires_confirmation');
    expect((await stripe15.paymentIntents.confirm(intent.id)).status).toBe('succeeded');
  });

  test.each([{ off_session: true }, { error_on_requires_action: true }])(
    'with %j the step is a decline',
    async (params) => {
      const { stripe } = await stripeWorld();
      await refused(pay(stripe, 'pm_card_authenticationRequired', params), {
        statusCode: 402,
        code: 'authentication_required',
        payment_intent: { status: 'requires_payment_method' },
      });
    },
  );

  test('a card that only supports it is asked on request', async () => {
    const { stripe } = await stripeWorld();
    const payment_method_options = { card: { request_three_d_secure: 'any' } };
    expect((await pay(stripe, 'pm_card_threeDSecureOptional', { payment_method_options })).status).toBe(
      'requires_action',
    );
  });
});

describe('setup intents', () => {
  test('a card that is set up pays off session', async () => {
    const { stripe } = await stripeWorld();
    const { id: customer } = await stripe.customers.create();
    const { id: card } = await stripe.paymentMethods.attach('pm_card_authenticationRequiredOnSetup', { customer });
    await refused(pay(stripe, card, { customer, off_session: true }), { code: 'authentication_required' });

    const setup = await stripe.setupIntents.create({ ...cardsOnly, customer, payment_method: card, confirm: true });
    expect(setup.status).toBe('requires_action');
    await press(setup, 'complete');
    expect((await stripe.setupIntents.retrieve(setup.id)).status).toBe('succeeded');
    const attempts = await stripe.setupAttempts.list({ setup_intent: setup.id });
    expect(attempts.data).toMatchObject([{ id: setup.latest_attempt, status: 'succeeded' }]);
    expect((await pay(stripe, card, { customer, off_session: true })).status).toBe('succeeded');
    expect((await pay(stripe, card, { customer })).status).toBe('requires_action');
  });

  test('a decline is kept as an attempt, and the next card is saved', async () => {
    const { stripe } = await stripeWorld();
    const { id: customer } = await stripe.customers.create();
    const { id } = await stripe.setupIntents.create({ ...cardsOnly, customer });
    await refused(stripe.setupIntents.confirm(id, { payment_method: 'pm_card_chargeDeclined' }), {
      statusCode: 402,
      setup_intent: { status: 'requires_payment_method', last_setup_error: { code: 'card_declined' } },
    });
    expect((await stripe.setupIntents.update(id, { payment_method: 'pm_card_visa' })).status).toBe(
      'requires_confirmation',
    );
    const done = await stripe.setupIntents.confirm(id, { expand: ['payment_method'] });
    expect(done).toMatchObject({ status: 'succeeded', last_setup_error: null, payment_method: { customer } });
    const attempts = await stripe.setupAttempts.list({ setup_intent: id });
    expect(attempts.data).toMatchObject([{ status: 'succeeded' }, { status: 'failed' }]);
  });

  test('one is canceled once', async () => {
    const { stripe } = await stripeWorld();
    const { id } = await stripe.setupIntents.create();
    const canceled = await stripe.setupIntents.cancel(id, { cancellation_reason: 'abandoned' });
    expect(canceled).toMatchObject({ status: 'canceled', cancellation_reason: 'abandoned' });
    await refused(stripe.setupIntents.cancel(id), { code: 'setup_intent_unexpected_state', setup_intent: { id } });
  });
});

describe('other types', () => {
  const mandate_data = { customer_acceptance: { type: 'offline' } };
  const us_bank_account = {
    routing_number: '110000000',
    account_number: '000123456789',
    account_holder_type: 'individual',
  };
  const ach = { type: 'us_bank_account', us_bank_account, billing_details: { name: 'Jo' } };

  test.each([
    ['DE89370400440532013000', 'succeeded', 'succeeded'],
    ['DE62370400440532013001', 'requires_payment_method', 'failed'],
  ])('a debit of %s is processing, and then %s', async (iban, status, chargeStatus) => {
    const { stripe, world } = await stripeWorld();
    const method = await stripe.paymentMethods.create({ type: 'sepa_debit', sepa_debit: { iban } });
    expect(method.sepa_debit).toMatchObject({ country: 'DE', last4: iban.slice(-4) });
    const intent = await pay(stripe, method.id, { currency: 'eur', mandate_data, expand: ['latest_charge'] });
    expect(intent).toMatchObject({ status: 'processing', latest_charge: { status: 'pending' } });
    const mandate = await stripe.mandates.retrieve(intent.latest_charge.payment_method_details.sepa_debit.mandate);
    expect(mandate).toMatchObject({ status: 'active', payment_method: method.id, ...mandate_data });
    await world.clock.advance('1h');
    const after = await stripe.paymentIntents.retrieve(intent.id, { expand: ['latest_charge'] });
    expect(after).toMatchObject({ status, latest_charge: { status: chargeStatus } });
  });

  test('a US bank account is verified by microdeposits', async () => {
    const { stripe } = await stripeWorld();
    const { id, next_action } = await pay(stripe, undefined, { payment_method_data: ach, mandate_data });
    expect(next_action.type).toBe('verify_with_microdeposits');
    await refused(stripe.paymentIntents.verifyMicrodeposits(id, { descriptor_code: 'SM0000' }), { statusCode: 400 });
    expect((await stripe.paymentIntents.verifyMicrodeposits(id, { descriptor_code: 'SM11AA' })).status).toBe(
      'processing',
    );

    const setup = await stripe.setupIntents.create({
      ...cardsOnly,
      confirm: true,
      payment_method_data: ach,
      mandate_data,
    });
    const verified = await stripe.setupIntents.verifyMicrodeposits(setup.id, { amounts: [32, 45] });
    expect(verified).toMatchObject({ status: 'succeeded', mandate: expect.stringMatching(/^mandate_/) });
  });

  test('a wallet pays by a redirect, which the journal notes', async () => {
    const { stripe, world } = await stripeWorld();
    const intent = await stripe.paymentIntents.create({
      ...usd,
      confirm: true,
      payment_method_data: { type: 'alipay' },
      return_url,
    });
    expect(world.journal().at(-1).notes.join()).toContain('alipay');
    await press(intent, 'complete');
    expect((await stripe.paymentIntents.retrieve(intent.id)).status).toBe('succeeded');
  });
});
