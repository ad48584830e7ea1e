import { describe, expect, test } from 'vitest';
import { stripeWorld } from '../support.js';
import { pay, press, refused, usd } from './support.js';

const charge = (stripe, params = {}) => stripe.charges.create({ ...usd, source: 'tok_visa', ...params });

describe('charges', () => {
  test("a customer's default source is charged, if there is one", async () => {
    const { stripe } = await stripeWorld();
    const { id: customer } = await stripe.customers.create();
    await refused(stripe.charges.create({ ...usd, customer }), { statusCode: 402, code: 'missing' });
    await refused(stripe.charges.create(usd), { code: 'parameter_missing' });
    const { id } = await stripe.customers.createSource(customer, { source: 'tok_visa' });
    expect(await stripe.charges.create({ ...usd, customer })).toMatchObject({
      customer,
      paid: true,
      payment_method: id,
      source: { id },
      outcome: { type: 'authorized', network_status: 'approved_by_network', risk_level: 'normal' },
    });
  });

  test('an uncaptured charge is captured once, or released whole', async () => {
    const { stripe, world } = await stripeWorld();
    const held = await charge(stripe, { capture: false });
    expect(held).toMatchObject({ captured: false, amount_captured: 0, balance_transaction: null });
    await refused(stripe.refunds.create({ charge: held.id, amount: 100 }), { param: 'amount' });
    expect(await stripe.charges.capture(held.id, { amount: 700 })).toMatchObject({
      captured: true,
      amount_captured: 700,
    });
    await refused(stripe.charges.capture(held.id), { code: 'charge_already_captured' });

    const [freed, forgotten] = [await charge(stripe, { capture: false }), await charge(stripe, { capture: false })];
    expect(await stripe.refunds.create({ charge: freed.id })).toMatchObject({
      amount: 1000,
      balance_transaction: null,
    });
    await refused(stripe.charges.capture(freed.id), { code: 'charge_already_refunded' });
    await world.clock.advance('7d');
    await refused(stripe.charges.capture(forgotten.id), { code: 'charge_expired_for_capture' });
  });

  test('a suffix joins the prefix, within 22 characters', async () => {
    const { stripe } = await stripeWorld();
    const made = await charge(stripe, { statement_descriptor_suffix: 'Order 1234567890' });
    expect(made.calculated_statement_descriptor).toBe('TWINSMITH* ORDER 12345');
  });

  test('the transfer group is set once', async () => {
    const { stripe } = await stripeWorld();
    const { id } = await charge(stripe);
    expect((await stripe.charges.update(id, { transfer_group: 'a' })).transfer_group).toBe('a');
    await refused(stripe.charges.update(id, { transfer_group: 'b' }), { param: 'transfer_group' });
  });

  test('the receipt is a local page, on which text stays text', async () => {
    const { stripe } = await stripeWorld();
    const { receipt_url } = await charge(stripe, { amount: 500, currency: 'jpy', description: '<b>Tea</b>' });
    const text = await (await fetch(receipt_url)).text();
    expect(text).toContain('¥500');
    expect(text).not.toContain('<b>');
  });
});

describe('refunds', () => {
  test('600 of 1,000 twice: the second fails, and 600 stays refunded', async () => {
    const { stripe } = await stripeWorld();
    const { id: payment_intent, latest_charge } = await pay(stripe, 'pm_card_visa');
    const first = await stripe.refunds.create({ payment_intent, amount: 600, expand: ['balance_transaction'] });
    expect(first).toMatchObject({ status: 'succeeded', charge: latest_charge, balance_transaction: { amount: -600 } });
    await refused(stripe.refunds.create({ payment_intent, amount: 600 }), {
      statusCode: 400,
      param: 'amount',
      message: 'Refund amount ($6.00) is greater than unrefunded amount on charge ($4.00)',
    });
    expect(await stripe.charges.retrieve(latest_charge)).toMatchObject({ amount_refunded: 600, refunded: false });

    await stripe.refunds.create({ charge: latest_charge });
    expect(await stripe.charges.retrieve(latest_charge, { expand: ['refunds'] })).toMatchObject({
      refunded: true,
      refunds: { total_count: 2, data: [{ amount: 400 }, { amount: 600 }] },
    });
    await refused(stripe.refunds.create({ payment_intent }), { code: 'charge_already_refunded' });
  });

  test('yen have no decimals', async () => {
    const { stripe } = await stripeWorld();
    const { id } = await charge(stripe, { amount: 500, currency: 'JPY' });
    await expect(stripe.refunds.create({ charge: id, amount: 501 })).rejects.toThrow(
      '(¥501) is greater than charge amount (¥500)',
    );
    expect(await stripe.refunds.create({ charge: id, amount: 1 })).toMatchObject({ amount: 1, currency: 'jpy' });
  });

  test('the paths under a charge refund it too', async () => {
    const { stripe } = await stripeWorld();
    const { id } = await charge(stripe);
    const refund = await stripe.rawRequest('POST', `/v1/charges/${id}/refunds`, { amount: 100, reason: 'fraudulent' });
    expect(refund).toMatchObject({ object: 'refund', amount: 100, charge: id });
    expect(await stripe.rawRequest('POST', `/v1/charges/${id}/refund`, { amount: 200 })).toMatchObject({
      amount: 1000,
      amount_refunded: 300,
      fraud_details: { user_report: 'fraudulent' },
    });
  });

  test.each([
    ['tok_pendingRefund', 'pending', 'succeeded', 1000],
    ['tok_refundFail', 'succeeded', 'failed', 0],
  ])('a refund to %s is %s, and later %s', async (source, first, last, amount_refunded) => {
    const { stripe, world } = await stripeWorld();
    const { id, status } = await stripe.refunds.create({ charge: (await charge(stripe, { source })).id });
    expect(status).toBe(first);
    await refused(stripe.refunds.cancel(id), { statusCode: 400 });
    await world.clock.advance('1h');
    expect(await stripe.refunds.retrieve(id, { expand: ['charge'] })).toMatchObject({
      status: last,
      charge: { amount_refunded },
    });
    const { data } = await stripe.balanceTransactions.list();
    expect(data.reduce((total, { amount }) => total + amount, 0)).toBe(1000 - amount_refunded);
  });

  test('a refund that waits for bank details is canceled or expires', async () => {
    const { stripe } = await stripeWorld();
    const intent = await pay(stripe, undefined, { currency: 'jpy', payment_method_data: { type: 'konbini' } });
    await press(intent, 'complete');
    const refund = () => stripe.refunds.create({ payment_intent: intent.id });
    const first = await refund();
    expect(first.status).toBe('requires_action');
    expect((await stripe.refunds.cancel(first.id)).status).toBe('canceled');
    expect((await stripe.testHelpers.refunds.expire((await refund()).id)).status).toBe('failed');
    expect((await stripe.charges.retrieve(first.charge)).amount_refunded).toBe(0);
  });
});

describe('disputes', () => {
  async function disputed(source = 'tok_createDispute') {
    const { stripe, world } = await stripeWorld();
    const { id } = await charge(stripe, { source });
    const [dispute] = (await stripe.disputes.list({ charge: id })).data;
    return { stripe, world, dispute };
  }

  test.each([
    ['winning_evidence', 'won', [-1000, 1000]],
    ['losing_evidence', 'lost', [-1000]],
    ['It was delivered.', 'under_review', [-1000]],
  ])('the evidence "%s" leaves it %s', async (uncategorized_text, status, amounts) => {
    const { stripe, dispute } = await disputed();
    expect(dispute).toMatchObject({ status: 'needs_response', reason: 'fraudulent', amount: 1000 });
    expect((await stripe.charges.retrieve(dispute.charge)).disputed).toBe(true);
    await refused(stripe.refunds.create({ charge: dispute.charge }), { code: 'charge_disputed' });

    const evidence = { uncategorized_text };
    expect((await stripe.disputes.update(dispute.id, { evidence, submit: false })).status).toBe('needs_response');
    expect(await stripe.disputes.update(dispute.id, { submit: true })).toMatchObject({
      status: 'under_review',
      evidence_details: { has_evidence: true, submission_count: 1 },
    });
    const after = await stripe.disputes.retrieve(dispute.id);
    expect(after).toMatchObject({ status, is_charge_refundable: status === 'won' });
    expect(after.balance_transactions.map(({ amount }) => amount)).toEqual(amounts);
    await refused(stripe.disputes.update(dispute.id, { evidence }), { statusCode: 400 });
  });

  test('closing one loses it for good', async () => {
    const { stripe, dispute } = await disputed();
    expect((await stripe.disputes.close(dispute.id)).status).toBe('lost');
    await refused(stripe.rawRequest('POST', `/v1/charges/${dispute.charge}/dispute/close`), { statusCode: 400 });
  });

  test('one without an answer is lost when it falls due', async () => {
    const { stripe, world, dispute } = await disputed();
    await world.clock.advance('9d');
    expect((await stripe.disputes.retrieve(dispute.id)).status).toBe('needs_response');
    await world.clock.advance('1d');
    expect(await stripe.disputes.retrieve(dispute.id)).toMatchObject({
      status: 'lost',
      evidence_details: { past_due: true },
    });
  });

  test('an inquiry takes no money until it escalates', async () => {
    const { stripe, dispute } = await disputed('tok_createDisputeInquiry');
    expect(dispute).toMatchObject({
      status: 'warning_needs_response',
      balance_transactions: [],
      is_charge_refundable: true,
    });
    const evidence = { uncategorized_text: 'escalate_inquiry_evidence' };
    await stripe.rawRequest('POST', `/v1/charges/${dispute.charge}/dispute`, { evidence });
    const escalated = { status: 'needs_response', balance_transactions: [{ amount: -1000 }] };
    expect(await stripe.disputes.retrieve(dispute.id)).toMatchObject(escalated);
  });

  test('an uploaded file serves as evidence', async () => {
    const { stripe, world, dispute } = await disputed();
    const form = new FormData();
    form.set('purpose', 'dispute_evidence');
    form.set('file', new Blob(['%PDF-1.4']), 'receipt.pdf');
    const headers = { authorization: 'Bearer sk_test_123' };
    const file = await (
      await fetch(`${world.services.stripe}/v1/files`, { method: 'POST', headers, body: form })
    ).json();
    expect(await stripe.files.retrieve(file.id)).toMatchObject({ filename: 'receipt.pdf', size: 8, type: 'pdf' });
    await refused(stripe.disputes.update(dispute.id, { evidence: { receipt: 'file_x' } }), {
      param: 'evidence[receipt]',
    });
    expect((await stripe.disputes.update(dispute.id, { evidence: { receipt: file.id } })).evidence.receipt).toBe(
      file.id,
    );
  });
});
