import type { Context, Handlers, TaxId } from '../../../generated/stripe/index.js';
import { required } from '../shared/params.js';
import { enterClockOf } from './common.js';

/** The types that Stripe checks with a government's register, and their formats. */
const VERIFIED: Partial<Record<TaxId['type'], RegExp>> = {
  au_abn: /^\d{11}$/,
  eu_vat: /^[A-Z]{2}[A-Z\d+*]{2,12}$/,
  gb_vat: /^GB([\d]{9}|\d{12}|(GD|HA)\d{3})$/,
};

/** Stripe's test values, which may follow a country's prefix. Any other stays pending. */
const TEST_RESULTS: Readonly<Record<string, 'pending' | 'unverified' | 'verified'>> = {
  '000000000': 'verified',
  '111111111': 'unverified',
  '222222222': 'pending',
};

export function addTaxId(
  context: Context,
  customer: string,
  { type, value }: Pick<TaxId, 'type' | 'value'>,
  param = 'value',
): TaxId {
  const plain = value.replace(/[\s.-]/g, '').toUpperCase();
  const format = VERIFIED[type];
  const result = TEST_RESULTS[plain.slice(-9)];
  if (plain === '' || (format && !result && !format.test(plain))) {
    throw context.error('tax_id_invalid', { message: `Invalid value for ${type}.`, param });
  }
  const prefix = (type.startsWith('eu_') ? plain : type).slice(0, 2).toUpperCase();
  return context.records.tax_ids.create({
    type,
    value,
    customer,
    country: /^[A-Z]{2}$/.test(prefix) ? prefix.replace('EL', 'GR') : null,
    owner: { type: 'customer', customer },
    verification: { status: format ? (result ?? 'pending') : 'unavailable' },
  });
}

export const taxIds: Handlers = {
  PostCustomersCustomerTaxIds: (call) => {
    const customer = call.records.customers.require(call.path.customer);
    enterClockOf(call, customer);
    return addTaxId(call, customer.id, call.body);
  },

  PostTaxIds: (call) => {
    const { owner = { type: 'self' as const } } = call.body;
    if (owner.type !== 'customer') return call.next({ body: { ...call.body, owner } });
    const customer = call.records.customers.require(
      required(call, owner.customer, 'owner[customer]'),
      'owner[customer]',
    );
    enterClockOf(call, customer);
    return addTaxId(call, customer.id, call.body);
  },
};
