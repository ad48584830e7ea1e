import { expect } from 'vitest';

export const usd = { amount: 1000, currency: 'usd' };
export const cardsOnly = { automatic_payment_methods: { enabled: true, allow_redirects: 'never' } };
export const expiry = { exp_month: 12, exp_year: 2060 };

/** Creates and confirms an intent for $10. */
export function pay(stripe, payment_method, params = {}, options = undefined) {
  return stripe.paymentIntents.create({ ...usd, ...cardsOnly, confirm: true, payment_method, ...params }, options);
}

export function cardMethod(stripe, number, params = {}) {
  return stripe.paymentMethods.create({ type: 'card', card: { number, cvc: '123', ...expiry }, ...params });
}

/** The SDK puts the request's id before an error's message, so the message is compared as it was sent. */
export function refused(request, { message, ...wanted }) {
  return expect(request).rejects.toMatchObject({ ...wanted, ...(message && { raw: { message } }) });
}

/** Presses a button of the local page that an intent's next action leads to. */
export function press({ next_action }, outcome) {
  const url = next_action.redirect_to_url?.url ?? next_action.use_stripe_sdk.stripe_js;
  return fetch(url, { method: 'POST', body: new URLSearchParams({ outcome }), redirect: 'manual' });
}
