// Made-up values that follow from a key and the true value alone, and that have its form.
import { createHmac } from 'node:crypto';
import { digitsOf, ibanRemainder, luhnRemainder, routingRemainder } from './checksums.js';
import { bare, folded } from './words.js';

const CONSONANTS = 'bdfghjklmnprstvz';
const VOWELS = 'aeiou';
const LETTERS = 'ABCDEFGHJKLMNPRSTUWXYZ';
/** So many of a phone number's last digits are the same however it is written. */
const SUBSCRIBER_DIGITS = 7;

/** Puts `digits` in the places of the last digits of `text`. */
function withDigits(text: string, digits: string): string {
  let at = digits.length - digitsOf(text).length;
  return text.replace(/\d/g, (digit) => digits[at++] ?? digit);
}

export class StandIns {
  private readonly drawn = new Map<string, Buffer>();

  constructor(private readonly key: string) {}

  /** A word that can be spoken, in the same case. Each part of a name has its own, so first names and full ones agree. */
  word(word: string): string {
    const bytes = this.bytes('word', bare(word));
    const pick = (letters: string, at: number): string => letters[(bytes[at] as number) % letters.length] as string;
    const made = [0, 2, 4, 6].map((at) => pick(CONSONANTS, at) + pick(VOWELS, at + 1)).join('');
    if (word === word.toLowerCase()) return made;
    return word.length > 1 && word === word.toUpperCase()
      ? made.toUpperCase()
      : made.charAt(0).toUpperCase() + made.slice(1);
  }

  /** People at one domain stay at one domain. */
  email(address: string): string {
    const whole = folded(address);
    return `${this.word(whole)}${this.digits('email', whole, 4)}@${this.word(whole.slice(whole.lastIndexOf('@')))}.example`;
  }

  /** It keeps the country and the area, so that it is still a number that could be dialled. */
  phone(text: string): string {
    const last = digitsOf(text).slice(-SUBSCRIBER_DIGITS);
    return withDigits(
      text,
      this.digits('phone', last, last.length).replace(/^[01]/, (digit) => String(+digit + 2)),
    );
  }

  /** It keeps the two digits that tell the brand. */
  card(text: string): string {
    const digits = digitsOf(text);
    const body = digits.slice(0, 2) + this.digits('card', digits, digits.length - 3);
    return withDigits(text, body + ((10 - luhnRemainder(`${body}0`)) % 10));
  }

  iban(text: string): string {
    const iban = text.replace(/\W/g, '').toUpperCase();
    const [country, account] = [iban.slice(0, 2), this.code(iban.slice(4))];
    const made = country + String(98 - ibanRemainder(`${country}00${account}`)).padStart(2, '0') + account;
    let at = 0;
    return text.replace(/\w/g, () => made.charAt(at++));
  }

  routing(digits: string): string {
    const body = `0${this.digits('routing', digits, 7)}`;
    return body + ((10 - routingRemainder(`${body}0`)) % 10);
  }

  /** Other digits for digits and other letters for letters, as for a postcode or an account's number. */
  code(text: string): string {
    const bytes = this.bytes('code', folded(text).replace(/[^\p{L}\p{N}]/gu, ''));
    let at = 0;
    return text.replace(/[\p{L}\p{N}]/gu, (character) => {
      const byte = bytes[at++ % bytes.length] as number;
      if (!/\d/.test(character)) return LETTERS.charAt(byte % LETTERS.length);
      // Where the value is a JSON number, a first 0 would be lost.
      return String(at === 1 ? 1 + (byte % 9) : byte % 10);
    });
  }

  /** A day of the same year. */
  birthday(text: string): string {
    const [month = 0, day = 0] = this.bytes('birthday', text);
    const two = (number: number): string => String(number + 1).padStart(2, '0');
    return /^\d{4}-\d\d-\d\d/.test(text)
      ? `${text.slice(0, 5)}${two(month % 12)}-${two(day % 28)}${text.slice(10)}`
      : this.code(text);
  }

  /** In the range that is kept for benchmarks (RFC 2544). */
  ip(text: string): string {
    const [high = 0, low = 0] = this.bytes('ip', text);
    return `198.18.${high}.${low}`;
  }

  /** It does not keep the form, which a scanner would take for a leak. */
  secret(text: string): string {
    return `scrubbed_${this.bytes('secret', text).toString('hex', 0, 10)}`;
  }

  private digits(purpose: string, value: string, count: number): string {
    return Array.from(this.bytes(purpose, value).subarray(0, count), (byte) => byte % 10).join('');
  }

  private bytes(purpose: string, value: string): Buffer {
    const input = `${purpose} ${value}`;
    const bytes = this.drawn.get(input) ?? createHmac('sha256', this.key).update(input).digest();
    this.drawn.set(input, bytes);
    return bytes;
  }
}
