import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { shadowAgent } from '../../dist/index.js';
import { scratch } from '../support/scratch.js';

export const charge = {
  id: 'ch_Teapot01',
  amount: 4900,
  amount_captured: 4900,
  currency: 'usd',
  status: 'succeeded',
  paid: true,
  captured: true,
};

export const refund = (amount, more = {}) => ({
  method: 'POST',
  url: '/v1/refunds',
  body: { charge: charge.id, amount, ...more },
});

export function eventOf(requests = [refund(2000)], more = {}) {
  const records = { stripe: { charges: [charge] } };
  return { version: 1, time: '2026-03-02T09:00:00Z', task: 'Refund $20.', records, production: { requests }, ...more };
}

/** Calls the vendor's own host, as a candidate would. */
export async function stripe(path, body) {
  const headers = { authorization: 'Bearer sk_test_shadow' };
  const response = await fetch(`https://api.stripe.com/v1${path}`, {
    method: body ? 'POST' : 'GET',
    headers,
    body: body && new URLSearchParams(body),
  });
  return response.json();
}

export const refunding =
  (...amounts) =>
  async () => {
    for (const amount of amounts) await stripe('/refunds', { charge: charge.id, amount });
  };

export function shadow(options, folder = scratch()) {
  return shadowAgent({ services: ['stripe'], agent: refunding(2000), results: join(folder, 'shadow.db'), ...options });
}

/** Every byte that a folder holds. */
export function storedIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.flatMap((path) => (statSync(path).isFile() ? readFileSync(path, 'utf8') : [])).join('\n');
}
