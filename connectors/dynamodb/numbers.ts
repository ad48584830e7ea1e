// Decimal numbers of up to 38 digits, kept as text.
import { Invalid } from './errors.js';

/** `units` times ten to the power of `exponent`. */
type Decimal = readonly [units: bigint, exponent: number];

const NUMERAL = /^([+-]?)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
const MOST_DIGITS = 38;
const [SMALLEST_POWER, LARGEST_POWER] = [-130, 125];

function parse(text: string): Decimal {
  const [, sign, whole = '', fraction = '', power = '0'] = NUMERAL.exec(text) ?? [];
  if (whole + fraction === '')
    throw new Invalid(`The parameter cannot be converted to a numeric value: ${text.slice(0, 80)}`);
  const digits = (whole + fraction).replace(/^0+/, '');
  let length = digits.length;
  while (digits[length - 1] === '0') length--;
  if (length === 0) return [0n, 0];
  if (length > MOST_DIGITS) throw new Invalid('Attempting to store more than 38 significant digits in a Number');

  const leading = Number(power) - fraction.length + digits.length - 1;
  if (leading > LARGEST_POWER)
    throw new Invalid('Number overflow. Attempting to store a number with magnitude larger than supported range');
  if (leading < SMALLEST_POWER)
    throw new Invalid('Number underflow. Attempting to store a number with magnitude smaller than supported range');
  return [BigInt(sign + digits.slice(0, length)), leading - length + 1];
}

/** The one spelling of a number: no exponent, and no zeros that say nothing. */
export function normalNumber(text: string): string {
  const [units, exponent] = parse(text);
  if (exponent >= 0) return String(units) + '0'.repeat(exponent);
  const digits = String(units < 0n ? -units : units).padStart(1 - exponent, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, exponent)}.${digits.slice(exponent)}`;
}

function sum(a: string, b: string, sign: bigint): Decimal {
  const [[x, p], [y, q]] = [parse(a), parse(b)];
  const exponent = Math.min(p, q);
  return [x * 10n ** BigInt(p - exponent) + sign * y * 10n ** BigInt(q - exponent), exponent];
}

export function addNumbers(a: string, b: string, sign = 1n): string {
  return normalNumber(sum(a, b, sign).join('e'));
}

export function compareNumbers(a: string, b: string): number {
  // Rounding keeps the order, so only numbers that round to the same double need their digits.
  return Math.sign(Number(a) - Number(b)) || (a === b ? 0 : Math.sign(Number(sum(a, b, -1n)[0])));
}

/** Whether a normal number comes back from a double as it was. */
export function isDouble(text: string): boolean {
  return Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER && normalNumber(String(Number(text))) === text;
}
