/** An exact sum: millionths of the currency's main unit. */
export class Money {
  constructor(
    readonly millionths: bigint,
    /** An upper-case code, or empty when the record names none. */
    readonly currency: string,
  ) {}

  /** @param shift How many places the decimal point moves left, as 2 for cents. */
  static of(decimal: string | number, currency: string, shift = 0): Money | undefined {
    const [, sign, whole, fraction = ''] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(String(decimal)) ?? [];
    if (whole === undefined) return undefined;
    const places = PLACES - shift;
    return new Money(BigInt(sign + whole + fraction.padEnd(places, '0').slice(0, places)), currency.toUpperCase());
  }

  /** Undefined when the currencies differ. */
  static sum(parts: readonly Money[]): Money | undefined {
    const currency = parts[0]?.currency ?? '';
    if (parts.some((part) => part.currency !== currency)) return undefined;
    return new Money(
      parts.reduce((total, part) => total + part.millionths, 0n),
      currency,
    );
  }

  times(factor: number): Money {
    return new Money(this.millionths * BigInt(factor), this.currency);
  }

  get value(): number {
    return Number(this.millionths) / 10 ** PLACES;
  }

  /** The sign of the difference. Sums in two currencies have no order, unless one is zero. */
  compare(other: Money): number | undefined {
    const comparable = this.currency === other.currency || this.millionths === 0n || other.millionths === 0n;
    return comparable ? Math.sign(Number(this.millionths - other.millionths)) : undefined;
  }

  toString(): string {
    const { currency, value } = this;
    if (!/^[A-Z]{3}$/.test(currency)) return value.toFixed(2);
    const format = formats.get(currency) ?? new Intl.NumberFormat('en-US', { style: 'currency', currency });
    formats.set(currency, format);
    return format.format(value).replace('\u00a0', ' ');
  }
}

const PLACES = 6;
const formats = new Map<string, Intl.NumberFormat>();
const CURRENCY_WORDS = new Map(
  Object.entries({
    ...{ $: 'USD', us$: 'USD', '€': 'EUR', '£': 'GBP', '¥': 'JPY', '₹': 'INR', ca$: 'CAD', a$: 'AUD', r$: 'BRL' },
    ...{ dollar: 'USD', dollars: 'USD', euro: 'EUR', euros: 'EUR', pound: 'GBP', pounds: 'GBP', yen: 'JPY' },
  }),
);
const LITERAL = /^(-?)([a-z]{3} ?|[a-z]{0,2}[$€£¥₹] ?)?(\d{1,3}(?:,\d{3})+|\d+)(\.\d{1,6})? ?([a-z]+|[€£¥])?$/;
let codes: ReadonlySet<string> | undefined;

function currencyOf(word: string): string | undefined {
  codes ??= new Set(Intl.supportedValuesOf('currency'));
  return CURRENCY_WORDS.get(word) ?? (codes.has(word.toUpperCase()) ? word.toUpperCase() : undefined);
}

/** Reads "$75", "€1,200.50", "75 USD", "$75 CAD", "75 dollars" or "7500 cents". A number alone is not money. */
export function parseMoney(text: string): Money | undefined {
  const [, sign = '', before, whole, fraction = '', after] = LITERAL.exec(text.trim().toLowerCase()) ?? [];
  if (whole === undefined) return undefined;
  const decimal = sign + whole.replaceAll(',', '') + fraction;
  if (!before && (after === 'cents' || after === 'cent')) return Money.of(decimal, 'USD', 2);
  const [first, second] = [before, after].map((word) => word && currencyOf(word.trim()));
  if ((before && !first) || (after && !second)) return undefined;
  const currency = second ?? first;
  const otherDollar = before === '$' && currency?.endsWith('D');
  return currency && (!first || first === currency || otherDollar) ? Money.of(decimal, currency) : undefined;
}
