import { describe, expect, test } from 'vitest';
import { stripeWorld } from '../support.js';
import { expiry, pay, refused, usd } from './support.js';

const bank_account = { country: 'US', currency: 'usd', routing_number: '110000000', account_number: '000123456789' };

describe('customers', () => {
  test('one request saves a method, makes it the default and adds tax ids', async () => {
    const { stripe } = await stripeWorld();
    const customer = await stripe.customers.create({
      description: '',
      payment_method: 'pm_card_visa',
      invoice_settings: { default_payment_method: 'pm_card_visa', footer: 'Thanks' },
      tax_id_data: [{ type: 'eu_vat', value: 'DE123456789' }],
      expand: ['tax_ids', 'invoice_settings.default_payment_method'],
    });
    expect(customer).toMatchObject({
      description: null,
      default_source: null,
      invoice_prefix: expect.stringMatching(/^[A-Z\d]{8}$/),
      invoice_settings: { footer: 'Thanks', default_payment_method: { customer: customer.id } },
      tax_ids: { total_count: 1, data: [{ country: 'DE', customer: customer.id }] },
    });
    const cleared = await stripe.customers.update(customer.id, { invoice_settings: { default_payment_method: '' } });
    expect(cleared.invoice_settings).toMatchObject({ default_payment_method: null, footer: 'Thanks' });
  });

  test.each([
    [{ email: 'no at sign' }, { code: 'email_invalid', param: 'email' }],
    [{ source: 'tok_chargeDeclined' }, { statusCode: 402, decline_code: 'generic_decline' }],
    [{ source: 'tok_nothing' }, { statusCode: 400, code: 'resource_missing', param: 'source' }],
    [{ invoice_settings: { default_payment_method: 'pm_card_visa' } }, { statusCode: 400 }],
    [{ tax_id_data: [{ type: 'eu_vat', value: '12' }] }, { code: 'tax_id_invalid' }],
    [{ test_clock: 'clock_x' }, { code: 'resource_missing', param: 'test_clock' }],
  ])('%j makes no customer', async (params, error) => {
    const { stripe, world } = await stripeWorld();
    await refused(stripe.customers.create(params), error);
    expect(world.diff()).toEqual([]);
  });

  test('on a test clock a customer takes its time, and an intent does not', async () => {
    const { stripe } = await stripeWorld();
    const frozen_time = 1_600_000_000;
    const clock = await stripe.testHelpers.testClocks.create({ frozen_time });
    const customer = await stripe.customers.create({ test_clock: clock.id });
    expect(customer).toMatchObject({ test_clock: clock.id, created: frozen_time });
    expect((await pay(stripe, 'pm_card_visa', { customer: customer.id })).created).toBeGreaterThanOrEqual(
      clock.created,
    );
  });

  test('deleting one detaches its methods', async () => {
    const { stripe } = await stripeWorld();
    const { id: customer } = await stripe.customers.create({ source: 'tok_visa' });
    const { id } = await stripe.paymentMethods.attach('pm_card_visa', { customer });
    expect(await stripe.customers.del(customer)).toEqual({ id: customer, object: 'customer', deleted: true });
    expect((await stripe.paymentMethods.retrieve(id)).customer).toBeNull();
    await refused(stripe.charges.create({ ...usd, customer }), { code: 'resource_missing', param: 'customer' });
  });

  test('tax ids are added by either path', async () => {
    const { stripe } = await stripeWorld();
    const { id: customer } = await stripe.customers.create();
    const ein = await stripe.customers.createTaxId(customer, { type: 'us_ein', value: '12-3456789' });
    expect(ein).toMatchObject({ country: 'US', verification: { status: 'unavailable' } });
    const owner = { type: 'customer', customer };
    const vat = await stripe.taxIds.create({ type: 'gb_vat', value: 'GB000000000', owner });
    expect(vat).toMatchObject({ customer, verification: { status: 'verified' } });
    expect((await stripe.customers.listTaxIds(customer)).data).toMatchObject([{ id: vat.id }, { id: ein.id }]);
    expect((await stripe.taxIds.create({ type: 'eu_vat', value: 'DE123456789' })).owner.type).toBe('self');
  });
});

describe('sources', () => {
  test('the first is the default, an update replaces it, and a delete promotes another', async () => {
    const { stripe } = await stripeWorld();
    const { id, default_source: visa } = await stripe.customers.create({ card: 'tok_visa' });
    const amex = await stripe.customers.createSource(id, { source: 'tok_amex', metadata: { a: 'b' } });
    expect(amex).toMatchObject({ brand: 'American Express', customer: id, cvc_check: 'pass', metadata: { a: 'b' } });
    expect((await stripe.customers.listSources(id)).data).toMatchObject([{ id: visa }, { id: amex.id }]);

    const updated = await stripe.customers.update(id, { source: 'tok_mastercard', expand: ['sources'] });
    expect(updated.sources.data).toMatchObject([{ id: updated.default_source, last4: '4444' }, { id: amex.id }]);
    await refused(stripe.customers.update(id, { default_source: visa }), { code: 'resource_missing' });
    expect(await stripe.customers.deleteSource(id, updated.default_source)).toMatchObject({ deleted: true });
    expect((await stripe.customers.retrieve(id)).default_source).toBe(amex.id);
    expect(await stripe.customers.updateSource(id, amex.id, { ...expiry, name: 'Jo' })).toMatchObject(expiry);
  });

  test('a saved card also serves as a payment method', async () => {
    const { stripe } = await stripeWorld();
    const { id: customer, default_source: id } = await stripe.customers.create({ source: 'tok_visa' });
    const method = { id, object: 'payment_method', customer, card: { brand: 'visa' } };
    expect(await stripe.paymentMethods.retrieve(id)).toMatchObject(method);
    expect(await stripe.customers.retrievePaymentMethod(customer, id)).toMatchObject(method);
    expect((await stripe.customers.listPaymentMethods(customer)).data).toMatchObject([method]);
    expect((await stripe.paymentMethods.update(id, { card: expiry })).card).toMatchObject(expiry);
    const intent = await pay(stripe, id, { customer, expand: ['payment_method'] });
    expect(intent).toMatchObject({ status: 'succeeded', payment_method: method });
  });

  test('a bank account is charged once it is verified', async () => {
    const { stripe, world } = await stripeWorld();
    const token = await stripe.tokens.create({ bank_account });
    const { id: customer, default_source: id } = await stripe.customers.create({ source: token.id });
    await refused(stripe.charges.create({ ...usd, customer }), { statusCode: 400 });
    await refused(stripe.customers.verifySource(customer, id, { amounts: [1, 2] }), { param: 'amounts' });
    const verified = await stripe.customers.verifySource(customer, id, { amounts: [32, 45] });
    expect(verified).toMatchObject({ status: 'verified', last4: '6789' });
    const charge = await stripe.charges.create({ ...usd, customer });
    expect(charge).toMatchObject({ status: 'pending', paid: false });
    await world.clock.advance('1h');
    expect(await stripe.charges.retrieve(charge.id)).toMatchObject({ status: 'succeeded', paid: true });
  });

  test('the older paths reach the same sources, by kind', async () => {
    const { stripe } = await stripeWorld();
    const { id } = await stripe.customers.create();
    const at = (method, path, params) => stripe.rawRequest(method, `/v1/customers/${id}/${path}`, params);
    const card = await at('POST', 'cards', { card: { number: '4242424242424242', ...expiry } });
    const bank = await at('POST', 'bank_accounts', { bank_account });
    expect((await at('GET', 'cards')).data).toMatchObject([{ id: card.id }]);
    expect((await at('GET', 'bank_accounts')).data).toMatchObject([{ id: bank.id }]);
    expect((await at('POST', `cards/${card.id}`, { name: 'Jo' })).name).toBe('Jo');
    expect((await at('POST', `bank_accounts/${bank.id}`, { metadata: { a: 'b' } })).metadata).toEqual({ a: 'b' });
    expect((await at('POST', `bank_accounts/${bank.id}/verify`, { amounts: [45, 32] })).status).toBe('verified');
    expect(await at('DELETE', `cards/${card.id}`)).toMatchObject({ object: 'card', deleted: true });
    expect(await at('DELETE', `bank_accounts/${bank.id}`)).toMatchObject({ object: 'bank_account', deleted: true });
    expect((await stripe.customers.retrieve(id)).default_source).toBeNull();
  });
});
