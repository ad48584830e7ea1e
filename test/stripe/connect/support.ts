import { stripeWorld } from '../support.js';

/** A world that starts on Monday 2 March 2026, at noon. */
export const connectWorld = () => stripeWorld({ now: '2026-03-02T12:00:00Z' });

export const as = (account) => ({ stripeAccount: account.id ?? account });

export const bank = (account_number = '000123456789') => ({
  object: 'bank_account',
  country: 'US',
  currency: 'usd',
  routing_number: '110000000',
  account_number,
});

export const identity = (more = {}) => ({
  first_name: 'Test',
  last_name: 'Seller',
  email: 'seller@example.com',
  phone: '0000000000',
  dob: { day: 1, month: 1, year: 1901 },
  address: { line1: 'address_full_match', city: 'Portland', state: 'OR', postal_code: '97201' },
  id_number: '000000000',
  ...more,
});

/** All that a custom account needs. The id number 222222222 is verified at once. */
export const seller = (more = {}) => ({
  type: 'custom',
  business_type: 'individual',
  business_profile: { url: 'https://www.shop.example.com/about' },
  capabilities: { card_payments: { requested: true }, transfers: { requested: true } },
  individual: identity({ id_number: '222222222' }),
  tos_acceptance: { date: 1772452800, ip: '192.0.2.1' },
  external_account: bank(),
  ...more,
});

export const fund = (stripe, amount) => stripe.topups.create({ amount, currency: 'usd', source: 'tok_bypassPending' });

/** The available and pending amounts in the account's main currency. */
export async function funds(stripe, account?) {
  const { available, pending } = await stripe.balance.retrieve({}, account && as(account));
  return [available[0].amount, pending[0].amount];
}

export async function eventTypes(stripe, account?) {
  const { data } = await stripe.events.list({ limit: 100 }, account && as(account));
  return data.map(({ type }) => type);
}
