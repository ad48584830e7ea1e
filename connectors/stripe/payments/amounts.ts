import type { Context } from '../../../generated/stripe/index.js';
import { formatMoney } from '../shared/money.js';
import { atLeast } from '../shared/params.js';

const MINIMUMS: Readonly<Record<string, number>> = {
  aed: 200,
  bgn: 100,
  czk: 1500,
  dkk: 250,
  gbp: 30,
  hkd: 400,
  huf: 17500,
  mxn: 1000,
  myr: 200,
  nok: 300,
  pln: 200,
  ron: 200,
  sek: 300,
  thb: 1000,
};

/** Most currencies take eight digits. */
const MAXIMUMS: Readonly<Record<string, number>> = { idr: 999_999_999_999, inr: 999_999_999 };

export function minimumCharge(currency: string): number {
  return MINIMUMS[currency] ?? 50;
}

export function maximumCharge(currency: string): number {
  return MAXIMUMS[currency] ?? 99_999_999;
}

export function checkAmount(context: Context, amount: number, currency: string, param = 'amount'): void {
  atLeast(context, amount, 1, param);
  const [least, most] = [minimumCharge(currency), maximumCharge(currency)];
  if (amount < least) {
    const message = `Amount must be at least ${formatMoney(least, currency)} ${currency}`;
    throw context.error('amount_too_small', { message, param });
  }
  if (amount > most) {
    const message = `Amount must be no more than ${formatMoney(most, currency)}`;
    throw context.error('amount_too_large', { message, param });
  }
}
