// Exact amounts and quantities, as billionths: no field of these services has more than nine decimal places.
const PLACES = 9;
const ONE = 10n ** BigInt(PLACES);

export function exact(text: string | null | undefined): bigint {
  const [whole = '', fraction = ''] = (text || '0').split('.');
  return BigInt(whole + fraction.padEnd(PLACES, '0').slice(0, PLACES));
}

export const sum = (values: readonly bigint[]): bigint => values.reduce((total, value) => total + value, 0n);

function decimalsOf(currency: string): number {
  if (!/^[A-Z]{3}$/.test(currency)) return 2;
  return new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions().maximumFractionDigits ?? 2;
}

const unitOf = (currency: string): bigint => 10n ** BigInt(PLACES - decimalsOf(currency));
export const isPayable = (value: bigint, currency: string): boolean => value % unitOf(currency) === 0n;

/** With at least `places` decimals, and more only where the value has them. */
export function spelt(value: bigint, places = 0): string {
  const digits = String(value < 0n ? -value : value).padStart(PLACES + 1, '0');
  const fraction = digits.slice(-PLACES).replace(/0+$/, '').padEnd(places, '0');
  return `${value < 0n ? '-' : ''}${digits.slice(0, -PLACES)}${fraction && `.${fraction}`}`;
}

export const money = (value: bigint, currency: string): string => spelt(value, decimalsOf(currency));

/** The worth of a quantity at a price for `per` units, with a half of the currency's smallest unit rounded away from zero. */
export function worth(quantity: bigint, price: bigint, per: bigint, currency: string): bigint {
  const unit = unitOf(currency);
  const [product, divisor] = [quantity * price, (per > 0n ? per : ONE) * unit];
  return ((2n * product + (product < 0n ? -divisor : divisor)) / (2n * divisor)) * unit;
}
