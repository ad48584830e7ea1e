// Replaces the personal values of one event. What it learns in one place, such as a name, it looks for in all others.
import { parseBody } from '../../../runtime/http/parse-body.js';
import { type Fields, isFields, put } from '../../../runtime/json.js';
import { isForm, mapBase64, mapForm, mapUrl, unwrappedMail } from './encodings.js';
import { type Meaning, meaningOf, type Spot } from './fields.js';
import { EVERYDAY, FILLERS, type Found, isCard, isIban, isRouting, PATTERNS } from './patterns.js';
import { folded, StandIns } from './stand-ins.js';

const WORDS = /[\p{L}\p{M}\p{N}_]+/gu;
/** A field of a multipart form, `firstName: "Ana"` as in GraphQL or a piece of JSON, and an XML element. */
const LABELLED =
  /(name="(?:[^"]{0,80}\[)?(\w{2,40})\]?"\r?\n\r?\n)(.{1,200})|(\b(\w{2,40})\\?"? ?[:=] ?\\?["'])([^"'\\\n]{1,200})(?=\\?["'])|(<(?:\w{1,20}:)?(\w{2,40})>)([^<]{1,200})(?=<\/)/g;
/** These scripts put no space between a name and the next word. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
/** A shorter number or secret turns up elsewhere by chance. */
const DISTINCTIVE = 6;
/** How often text is opened inside other text, as JSON in base64 in a form. */
const MOST_LAYERS = 8;
const NOWHERE: Spot = { key: '' };

export class Scrubber {
  private readonly standIns: StandIns;
  /** These three are folded. The first holds what the user keeps, and the stand-ins themselves. */
  private readonly harmless: Set<string>;
  private readonly words = new Set<string>();
  private readonly literals = new Map<string, string>();
  /** The words as they were written. */
  private readonly spellings = new Set<string>();
  /** A long id can look like a card's number or a phone's. */
  private readonly ids = new Set<string>();
  private layers = 0;

  /** @param keep Values that are not personal. `@example.com` stands for every address there. */
  constructor(key: string, keep: readonly string[] = []) {
    this.standIns = new StandIns(key);
    this.harmless = new Set(
      keep.flatMap((value) => [value, ...(/[@\d]/.test(value) ? [] : value.split(' '))]).map(folded),
    );
  }

  /** Does `work` twice, so that what stands late in it is known from its start. Stand-ins are not replaced again. */
  thoroughly<T>(work: () => T): T {
    work();
    return work();
  }

  value<T>(value: T, spot = NOWHERE): T {
    if (typeof value === 'string') return this.text(value, spot) as T;
    if (typeof value === 'number') return this.number(value, spot) as T;
    if (Array.isArray(value)) return value.map((item) => this.value(item, spot)) as T;
    if (!isFields(value)) return value;
    const copy: Fields = {};
    const owner = /^(data|results?|records|items|nodes?|edges|)$/.test(spot.key) ? spot.owner : spot.key;
    // Headers and custom fields are often pairs, and some databases wrap each value in its type.
    const label = [value.name, value.key, value.type].find((one) => typeof one === 'string');
    for (const [key, child] of Object.entries(value)) {
      const inner = /^(S|N|SS)$/.test(key)
        ? spot
        : { key: key === 'value' ? (label ?? spot.key) : key, owner, record: value };
      put(copy, /[@ +]|\d{9}/.test(key) ? this.free(key) : key, this.value(child, inner));
    }
    return copy as T;
  }

  readonly text = (text: string, spot = NOWHERE): string => {
    if (text === '') return text;
    const meaning = meaningOf(spot);
    const isToken = /^[\w.:/-]{1,80}$/.test(text);
    if (meaning === 'id' && isToken && !this.literals.has(folded(text))) {
      this.ids.add(text);
      return text;
    }
    if (meaning === 'option' && /^[a-z_/]+$/i.test(text)) return text;
    return this.known(text, meaning) ?? this.opened(text, spot) ?? this.free(text);
  };

  url(url: string): string {
    return mapUrl(url, this.text);
  }

  private number(value: number, spot: Spot): number {
    const meaning = meaningOf(spot);
    if (meaning === undefined && value < 1e14) return value;
    const changed = Number(this.text(String(value), spot));
    return Number.isNaN(changed) ? Number(this.standIns.code(String(value))) || 0 : changed;
  }

  /** Undefined when the value is not what its field's name suggests. */
  private known(text: string, meaning: Meaning | undefined): string | undefined {
    if (meaning === undefined || meaning === 'id' || meaning === 'option') return undefined;
    if (meaning === 'secret') return this.replace('secret', text);
    if (text.includes('@')) {
      if (meaning !== 'mailbox') return undefined;
      // The names of `"Lopez, Ana" <ana@example.com>` and of `ana lopez <ana@example.com>` are learnt here.
      for (const [name] of unwrappedMail(text).matchAll(/(?<=^|[,>])[^<>@]{1,80}(?=<)/g)) this.replace('name', name);
      return undefined;
    }
    const needsDigits = ['phone', 'code', 'birthday', 'coordinate'].includes(meaning);
    // A repository's full name is a path, and an address may be a URL.
    if (meaning === 'mailbox' || (needsDigits && !/\d/.test(text)) || /^[\w.-]+\/[\w.-]*[a-z][\w.-]*$|:\/\//.test(text))
      return undefined;
    return this.replace(meaning, text);
  }

  private opened(text: string, spot: Spot): string | undefined {
    if (this.layers === MOST_LAYERS) return this.replace('secret', text);
    this.layers++;
    try {
      const json = /^\s*[[{]/.test(text) ? parseBody(text) : undefined;
      if (json !== undefined) {
        const changed = JSON.stringify(this.value(json, spot));
        return changed === JSON.stringify(json) ? text : changed;
      }
      if (/^\/[^\s?]*\?\S+$/.test(text)) return this.url(text);
      return isForm(text) ? mapForm(text, this.text, spot.key) : mapBase64(text, spot.key, this.text);
    } finally {
      this.layers--;
    }
  }

  private free(given: string): string {
    const text = unwrappedMail(given);
    const isProse = /\s/.test(text) || text.includes(':"');
    if (/["'<]/.test(text)) {
      const labelled = text.replace(LABELLED, (whole, ...groups: (string | undefined)[]) => {
        const [start = '', key = '', value = ''] = groups.slice(0, 9).filter((group) => group !== undefined);
        return this.known(value, meaningOf({ key }))?.replace(/^/, () => start) ?? whole;
      });
      return this.from(0, labelled, isProse);
    }
    return this.from(0, text, isProse);
  }

  /** Applies one pattern, and the later ones to the text between its finds. */
  private from(index: number, text: string, isProse: boolean): string {
    const pattern = PATTERNS[index];
    if (!pattern || text.length < 4) return this.learnt(text, isProse);
    const { found, finder, hint, confirm } = pattern;
    let [result, done] = ['', 0];
    for (let at = 0; at < text.length && (at > 0 || hint.test(text)); ) {
      finder.lastIndex = at;
      const match = finder.exec(text);
      if (!match) break;
      const whole = match.at(-1) as string;
      const start = match.index + match[0].length - whole.length;
      const isId = /^\d+$/.test(whole) && this.ids.has(whole);
      const value = isId ? undefined : confirm ? confirm(whole) : whole;
      // A false find may overlap a true one.
      at = value === undefined ? match.index + 1 : start + value.length;
      if (value === undefined) continue;
      result += this.from(index + 1, text.slice(done, start), isProse) + this.replace(found, value);
      done = at;
    }
    return result + this.from(index + 1, text.slice(done), isProse);
  }

  /** Outside prose, a lone word in another case is more likely an option or a part of a path than a name. */
  private learnt(given: string, isProse: boolean): string {
    let text = given;
    const lower = folded(given);
    for (const [literal, standIn] of this.literals) {
      if (!lower.includes(literal)) continue;
      const escaped = literal.replace(/[^\w\u0080-\uffff]/g, '\\$&');
      text = text.replace(new RegExp(`(?<![a-z\\d])${escaped}(?![a-z\\d])`, 'gi'), () => standIn);
    }
    const known = lower.match(WORDS)?.filter((word) => this.words.has(word)).length ?? 0;
    if (known === 0) return text;
    return text.replace(WORDS, (word) => {
      const plain = folded(word);
      if (!this.words.has(plain)) return word;
      if (/^\d/.test(word)) return isProse ? this.issue(this.standIns.code(word)) : word;
      const isName = word === plain && EVERYDAY.has(plain) ? false : isProse || known > 1 || this.spellings.has(word);
      return isName ? this.issue(this.standIns.word(word)) : word;
    });
  }

  private replace(found: Found, value: string): string {
    const { standIns } = this;
    if (this.harmless.has(folded(value))) return value;
    // A card's security code must stay one.
    if (found === 'secret' && /^\d{1,8}$/.test(value)) return this.issue(standIns.code(value));
    if (found === 'url') return this.url(value);
    if (found === 'email') return this.email(value);
    if (found === 'name' || found === 'place') return this.wordByWord(value, found === 'place');
    if (found === 'coordinate') return Number(value).toFixed(0);
    if (found === 'handle' && FILLERS.has(folded(value))) return value;
    const code = isCard(value) ? 'card' : isIban(value) ? 'iban' : isRouting(value) ? 'routing' : 'code';
    const standIn = this.issue(
      found === 'handle' ? standIns.word(folded(value)) : standIns[found === 'code' ? code : found](value),
    );
    if (value.length >= (found === 'handle' ? 3 : DISTINCTIVE)) this.literals.set(folded(value), standIn);
    else if (found === 'code' && value.length > 3) this.words.add(folded(value));
    return standIn;
  }

  private email(written: string): string {
    const address = folded(written.replace(/%40/, '@').replace(/%2b/gi, '+'));
    const at = address.lastIndexOf('@');
    if (this.harmless.has(address) || this.harmless.has(address.slice(at))) return written;
    // ana.lopez@ tells two names. A single word is as often a role, such as orders@.
    const parts: string[] =
      address
        .slice(0, at)
        .replace(/\+.*/, '')
        .match(/\p{L}{3,}/gu) ?? [];
    if (parts.length > 1 && !parts.includes('reply')) for (const part of parts) this.learn(part);
    const standIn = this.issue(this.standIns.email(address));
    return written.includes('@') ? standIn : standIn.replace('@', '%40');
  }

  /** A number in a name, such as an order's, stays. */
  private wordByWord(value: string, withNumbers: boolean): string {
    return value.replace(WORDS, (word) => {
      const plain = folded(word);
      if (this.harmless.has(plain)) return word;
      if (/^\d/.test(word)) return withNumbers || word.length > 8 ? this.issue(this.standIns.code(word)) : word;
      if (FILLERS.has(plain) || (word.length === 1 && !UNSPACED.test(word))) return word;
      const standIn = this.issue(this.standIns.word(word));
      if (UNSPACED.test(word)) this.literals.set(plain, standIn);
      else if (this.learn(plain)) this.spellings.add(word);
      return standIn;
    });
  }

  private learn(word: string): boolean {
    const isNew = !FILLERS.has(word) && !this.harmless.has(word);
    if (isNew) this.words.add(word);
    return isNew;
  }

  private issue(standIn: string): string {
    this.harmless.add(folded(standIn));
    return standIn;
  }
}
