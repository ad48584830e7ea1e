import { describe, expect, test } from 'vitest';
import { stripeWorld } from '../support.js';
import { cardMethod, expiry, pay, refused, usd } from './support.js';

describe('test cards', () => {
  test.each([
    ['4242424242424242', 'visa', 'visa', 'credit', 'US'],
    ['4000056655665556', 'visa_debit', 'visa', 'debit', 'US'],
    ['5555555555554444', 'mastercard', 'mastercard', 'credit', 'US'],
    ['5105105105105100', 'mastercard_prepaid', 'mastercard', 'prepaid', 'US'],
    ['371449635398431', 'amex', 'amex', 'credit', 'US'],
    ['6011000990139424', 'discover', 'discover', 'credit', 'US'],
    ['3056930009020004', 'diners', 'diners', 'credit', 'US'],
    ['3566002020360505', 'jcb', 'jcb', 'credit', 'JP'],
    ['6200000000000005', 'unionpay', 'unionpay', 'credit', 'CN'],
    ['4000008260000000', 'gb', 'visa', 'credit', 'GB'],
    ['4000000000003055', 'threeDSecureOptional', 'visa', 'credit', 'US'],
  ])('%s pays by number, as pm_card_%s and as a token', async (number, name, brand, funding, country) => {
    const { stripe } = await stripeWorld();
    const method = await cardMethod(stripe, number);
    expect(method.card).toMatchObject({ brand, funding, country, checks: { cvc_check: 'unchecked' } });
    const card = {
      brand,
      last4: number.slice(-4),
      fingerprint: method.card.fingerprint,
      checks: { cvc_check: 'pass' },
    };
    const charge = { status: 'succeeded', payment_method_details: { card } };
    for (const id of [method.id, `pm_card_${name}`]) {
      expect((await pay(stripe, id, { expand: ['latest_charge'] })).latest_charge).toMatchObject(charge);
    }
    expect(await stripe.charges.create({ ...usd, source: `tok_${name}` })).toMatchObject(charge);
  });

  test.each([
    ['4000000000000002', 'visa_chargeDeclined', 'card_declined', 'generic_decline'],
    ['4000000000009995', 'visa_chargeDeclinedInsufficientFunds', 'card_declined', 'insufficient_funds'],
    ['4000000000009987', 'visa_chargeDeclinedLostCard', 'card_declined', 'lost_card'],
    ['4000000000009979', 'chargeDeclinedStolenCard', 'card_declined', 'stolen_card'],
    ['4000000000006975', 'visa_chargeDeclinedVelocityLimitExceeded', 'card_declined', 'card_velocity_exceeded'],
    ['4000000000000069', 'chargeDeclinedExpiredCard', 'expired_card', 'expired_card'],
    ['4000000000000127', 'chargeDeclinedIncorrectCvc', 'incorrect_cvc', 'incorrect_cvc'],
    ['4000000000000119', 'chargeDeclinedProcessingError', 'processing_error', 'processing_error'],
    ['4000000000000341', 'chargeCustomerFail', 'card_declined', 'generic_decline'],
    ['4100000000000019', 'radarBlock', 'card_declined', 'fraudulent'],
  ])('%s (%s) is declined, and leaves a failed charge', async (number, name, code, decline_code) => {
    const { stripe } = await stripeWorld();
    const declined = { type: 'StripeCardError', statusCode: 402, code, decline_code };
    const error = await pay(stripe, (await cardMethod(stripe, number)).id).catch((thrown) => thrown);
    expect(error).toMatchObject({ ...declined, payment_method: { card: { last4: number.slice(-4) } } });
    expect(await stripe.paymentIntents.retrieve(error.payment_intent.id)).toMatchObject({
      status: 'requires_payment_method',
      payment_method: null,
      latest_charge: error.charge,
      last_payment_error: { code, decline_code },
    });
    const failed = { status: 'failed', paid: false, failure_code: code, balance_transaction: null };
    expect(await stripe.charges.retrieve(error.charge)).toMatchObject(failed);
    await refused(pay(stripe, `pm_card_${name}`), declined);
    await refused(stripe.charges.create({ ...usd, source: `tok_${name}` }), declined);
  });

  test('a check fails only for what was given', async () => {
    const { stripe } = await stripeWorld();
    const billing_details = { address: { postal_code: '12345' } };
    const withZip = await cardMethod(stripe, '4000000000000036', { billing_details });
    await refused(pay(stripe, withZip.id), { code: 'incorrect_zip', param: 'address_zip' });
    expect((await pay(stripe, (await cardMethod(stripe, '4000000000000036')).id)).status).toBe('succeeded');
    await refused(pay(stripe, 'pm_card_cvcCheckFail'), { code: 'incorrect_cvc', param: 'cvc' });
  });

  test.each([
    [{ number: '4242424242424241' }, 'incorrect_number', 'number'],
    [{ exp_month: 13 }, 'invalid_expiry_month', 'exp_month'],
    [{ exp_year: 1970 }, 'invalid_expiry_year', 'exp_year'],
    [{ cvc: '99' }, 'invalid_cvc', 'cvc'],
  ])('%j is a card error', async (fault, code, param) => {
    const { stripe, world } = await stripeWorld();
    const card = { number: '4242424242424242', ...expiry, ...fault };
    await refused(stripe.paymentMethods.create({ type: 'card', card }), { statusCode: 402, code, param });
    await refused(stripe.tokens.create({ card }), { statusCode: 402, code, param });
    expect(world.diff()).toEqual([]);
  });

  test('cards with other numbers have other fingerprints, and no number is stored', async () => {
    const { stripe, world } = await stripeWorld();
    const [one, other] = [await cardMethod(stripe, '4111111111111111'), await cardMethod(stripe, '4012888888881881')];
    expect(one.card.fingerprint).toMatch(/^\w{16}$/);
    expect(one.card.fingerprint).not.toBe(other.card.fingerprint);
    expect(JSON.stringify(world.state())).not.toContain('4111111111111111');
  });
});

describe('payment methods', () => {
  test('one is attached, updated, listed and detached, and then cannot come back', async () => {
    const { stripe } = await stripeWorld();
    const [{ id: customer }, other] = [await stripe.customers.create(), await stripe.customers.create()];
    const { id } = await stripe.paymentMethods.create({ type: 'card', card: { token: 'tok_visa' } });
    await refused(stripe.paymentMethods.update(id, { metadata: { a: 'b' } }), { statusCode: 400 });
    expect(await stripe.paymentMethods.attach(id, { customer })).toMatchObject({ customer });
    await refused(stripe.paymentMethods.attach(id, { customer: other.id }), { statusCode: 400 });
    await refused(pay(stripe, id, { customer: other.id }), { param: 'payment_method' });
    await refused(pay(stripe, id), { param: 'payment_method' });
    expect((await stripe.paymentMethods.update(id, { card: expiry })).card).toMatchObject({ ...expiry, last4: '4242' });
    expect((await stripe.paymentMethods.list({ customer, type: 'card' })).data).toMatchObject([{ id }]);
    expect((await stripe.customers.listPaymentMethods(customer, { type: 'sepa_debit' })).data).toEqual([]);

    await stripe.customers.update(customer, { invoice_settings: { default_payment_method: id } });
    expect((await stripe.paymentMethods.detach(id)).customer).toBeNull();
    expect((await stripe.customers.retrieve(customer)).invoice_settings.default_payment_method).toBeNull();
    await refused(stripe.paymentMethods.detach(id), { statusCode: 400 });
    await expect(stripe.paymentMethods.attach(id, { customer })).rejects.toThrow(/may not be used again/);
  });

  test('a declining card cannot be attached, except the one that is made for it', async () => {
    const { stripe } = await stripeWorld();
    const { id: customer } = await stripe.customers.create();
    await refused(stripe.paymentMethods.attach('pm_card_chargeDeclined', { customer }), { code: 'card_declined' });
    const { id } = await stripe.paymentMethods.attach('pm_card_chargeCustomerFail', { customer });
    await refused(pay(stripe, id, { customer }), { code: 'card_declined' });
  });

  test('one without a customer pays once, unless the payment saves it', async () => {
    const { stripe } = await stripeWorld();
    const { id: customer } = await stripe.customers.create();
    const once = await pay(stripe, 'pm_card_visa', { customer });
    await expect(pay(stripe, once.payment_method, { customer })).rejects.toThrow(/may not be used again/);
    const { payment_method } = await pay(stripe, 'pm_card_visa', { customer, setup_future_usage: 'off_session' });
    expect((await stripe.paymentMethods.retrieve(payment_method)).customer).toBe(customer);
    expect((await pay(stripe, payment_method, { customer, off_session: true })).status).toBe('succeeded');
  });

  test('a missing one is named as Stripe names it', async () => {
    const { stripe } = await stripeWorld();
    const missing = { code: 'resource_missing', param: 'payment_method', message: "No such PaymentMethod: 'pm_x'" };
    await refused(stripe.paymentMethods.retrieve('pm_x'), { ...missing, statusCode: 404 });
    await refused(pay(stripe, 'pm_x'), { ...missing, statusCode: 400 });
  });

  test("a connected account pays with a clone of the platform's method, and not with the method itself", async () => {
    const { stripe } = await stripeWorld();
    const options = { stripeAccount: (await stripe.accounts.create({ type: 'standard' })).id };
    const { id: customer } = await stripe.customers.create();
    const { id, card } = await stripe.paymentMethods.attach('pm_card_visa', { customer });
    await refused(pay(stripe, id, {}, options), { code: 'resource_missing', param: 'payment_method' });
    const copy = await stripe.paymentMethods.create({ payment_method: id, customer }, options);
    expect(copy).toMatchObject({ customer: null, card: { fingerprint: card.fingerprint } });
    expect((await pay(stripe, copy.id, { application_fee_amount: 100 }, options)).status).toBe('succeeded');
    expect((await stripe.charges.list()).data).toEqual([]);
  });
});

describe('tokens', () => {
  test('a token is used once', async () => {
    const { stripe } = await stripeWorld();
    const { id, card } = await stripe.tokens.create({ card: { number: '4242 4242 4242 4242', ...expiry } });
    expect(card).toMatchObject({ object: 'card', brand: 'Visa', last4: '4242', cvc_check: null, ...expiry });
    expect((await stripe.charges.create({ ...usd, source: id })).source.id).toBe(card.id);
    expect((await stripe.tokens.retrieve(id)).used).toBe(true);
    await refused(stripe.charges.create({ ...usd, source: id }), { code: 'token_already_used' });
  });

  test.each([
    [{ pii: { id_number: '000000000' } }, 'pii', /^pii_/],
    [{ account: { business_type: 'individual' } }, 'account', /^ct_/],
    [{ person: { first_name: 'Jo' } }, 'person', /^cpt_/],
  ])('%j shows nothing of what it holds', async (params, type, id) => {
    const { stripe } = await stripeWorld();
    const token = await stripe.tokens.create(params);
    expect(token).toMatchObject({ type, id: expect.stringMatching(id), used: false });
    expect(token).not.toHaveProperty(type);
    await refused(stripe.customers.create({ source: token.id }), { statusCode: 400, param: 'source' });
  });

  test("a customer's card is shared with a connected account", async () => {
    const { stripe } = await stripeWorld();
    const options = { stripeAccount: (await stripe.accounts.create({ type: 'standard' })).id };
    const { id: customer } = await stripe.customers.create({ source: 'tok_mastercard' });
    await refused(stripe.tokens.create({ customer }), { param: 'customer' });
    const { id } = await stripe.tokens.create({ customer }, options);
    expect((await stripe.charges.create({ ...usd, source: id }, options)).source.last4).toBe('4444');
  });
});
