// What personal values look like in free text. Every repeat is bounded, so no text takes long.
import { digitsOf, ibanRemainder, luhnRemainder, routingRemainder } from './checksums.js';
import type { Personal } from './fields.js';

export type Found = Personal | 'email' | 'url';

export interface Pattern {
  readonly found: Found;
  /** The value is its last group, which ends the match, or else all of it. */
  readonly finder: RegExp;
  /** A quick test that most text fails. */
  readonly hint: RegExp;
  /** Returns as much of the value's start as is truly one, if any. */
  readonly confirm?: (value: string) => string | undefined;
}

export const isCard = (text: string): boolean =>
  /^[2-6](?:[ .-]?\d){12,18}$/.test(text) && luhnRemainder(digitsOf(text)) === 0;
export const isRouting = (text: string): boolean => /^[0-3]\d{8}$/.test(text) && routingRemainder(text) === 0;
export const isIban = (text: string): boolean =>
  /^[a-z]{2}\d\d(?: ?[a-z\d]){11,30}$/i.test(text) && ibanRemainder(text.replaceAll(' ', '')) === 1;

/** A number that is written in groups runs on into whatever follows it, such as a card's expiry. */
const longest =
  (fits: (text: string) => boolean) =>
  (value: string): string | undefined => {
    for (let rest = value; rest !== ''; rest = rest.replace(/[ .-]?[^ .-]*$/, '')) if (fits(rest)) return rest;
    return undefined;
  };

const hasDigits =
  (least: number, most: number) =>
  (text: string): boolean => {
    const { length } = digitsOf(text);
    return length >= least && length <= most;
  };
const NOT_A_PHONE = /^(\d{4}[.-]\d\d[.-]\d\d|\d\d?[.-]\d\d?[.-]\d{4})\b|^\d+\.\d+$|^(\d{1,3}\.){3}\d{1,3}$/;

const STREETS =
  'Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Drive|Dr|Court|Ct|Way|Place|Pl|Terrace|Square|Sq|Circle|Parkway|Pkwy|' +
  'Highway|Hwy|Close|Crescent|Gardens|Row|Trail|Alley|Plaza';
const WORD = String.raw`\p{Lu}[\p{L}\p{M}'’-]{1,30}`;
const NAME = `${WORD}(?: (?:(?:van|von|de|der|da|del|al|bin) ){0,2}${WORD}){0,2}`;
const UNIT = String.raw`(?:,? (?:Apt|Apartment|Suite|Ste|Unit|Flat|#)\.? ?\w{1,6})?`;
const TOWN = String.raw`(?:,\s(?:\d{4,5} )?${WORD}(?: ${WORD}){0,2}(?:,? [A-Z]{2}\b)?(?: \d{5}(?:-\d{4})?\b)?)?`;

/** Words that say what kind of street or company it is, or that join a name's parts. They name nobody. */
export const FILLERS = new Set(
  `${STREETS}|apt|apartment|suite|ste|unit|flat|floor|po|box|rue|calle|via|rua|north|south|east|west|the|and|of|de|la|le|van|von|der|da|del|mr|mrs|ms|miss|prof|jr|sr|inc|ltd|llc|gmbh|co|team|support|there|all|everyone|sir|madam|customer|user|admin|api|bot|agent|info|sales|billing|help|service|me`
    .toLowerCase()
    .split('|'),
);

/** Names that are also everyday words. In lower case they are taken for the words. */
export const EVERYDAY = new Set(
  'will may mark bill price card cash chase grant day long young new case love hope page post best early march june an do he in is it no on or so to'.split(
    ' ',
  ),
);

const DIGIT = /\d/;
const CAPITAL = /\p{Lu}/u;
const unicode = (source: string): RegExp => new RegExp(source, 'gu');

/** The earlier ones take their text first. */
export const PATTERNS: readonly Pattern[] = [
  {
    found: 'secret',
    hint: /PRIVATE KEY/,
    finder: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]{0,8000}?(?:-----END [A-Z ]{0,40}-----|$)/g,
  },
  { found: 'url', hint: /:\/\//, finder: /\b[a-z][a-z\d+]{1,15}:\/\/[^\s<>"'|]{0,4000}[^\s<>"'|.,;:!?)]/gi },
  {
    found: 'secret',
    hint: /[\w.-]{16}/,
    finder:
      /\b(?:[sr]k[_-]|whsec_|xox[a-z]-|xapp-|gh[pousr]_|github_pat_|glpat-|npm_|shp[a-z]{2}_|SG\.|ya29\.|AIza|A[KS]IA|eyJ|[a-z]{2,4}_\w{8,40}_secret_)[\w.-]{11,4000}[\w-]/g,
  },
  {
    found: 'secret',
    hint: /Bearer|Basic/,
    finder: /\b(?:Bearer|Basic) ((?=[a-zA-Z]{0,200}[\d_=]|[a-zA-Z]{24})[\w.+/~-]{8,4000}={0,2})/g,
  },
  {
    found: 'secret',
    hint: /pass|pwd|secret|token|key|pin|cv[cv]/i,
    finder:
      /(?<![a-z])(?:pass(?:word|code|phrase)|pwd|secret|token|(?:api|access)[ _-]?key|pin|cv[cv])(?: is:? | ?[:=] ?| (?=\d))["']?([^\s"'&]{2,200}[^\s"'&.,;])/gi,
    // In "my password is wrong" there is none.
    confirm: (value) => (/^[a-z]{1,11}$/.test(value) ? undefined : value),
  },
  { found: 'name', hint: /</, finder: unicode(String.raw`(?<!\p{L})${NAME}(?="? ?<[^\s<>@]{1,64}@)`) },
  {
    found: 'email',
    hint: /@|%40/,
    finder: /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.%+'-]{0,63}(?:@|%40)(?:[\p{L}\p{M}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}/gu,
  },
  { found: 'code', hint: DIGIT, finder: /\b[a-z]{2}\d\d(?: ?[a-z\d]){11,30}\b/gi, confirm: longest(isIban) },
  { found: 'code', hint: DIGIT, finder: /(?<![\w+])[2-6](?:[ .-]?\d){12,18}\b/g, confirm: longest(isCard) },
  {
    found: 'code',
    hint: DIGIT,
    finder:
      /\b(?:account|acct|a\/c|routing|aba|sort code|bsb|ssn|passport|ending(?: in| with)?|zip(?: code)?|post(?:al )?code)\.?(?: (?:number|no\.?|num))?(?: is)?[ :#]{1,4}(\d(?:[ -]?\d){3,20})\b/gi,
  },
  { found: 'code', hint: DIGIT, finder: /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g },
  { found: 'code', hint: DIGIT, finder: /(?<=\s|\()\d{9}\b/g, confirm: longest(isRouting) },
  { found: 'phone', hint: /\+/, finder: /(?<!\w)\+\d(?:[ ./()-]{0,2}\d){6,16}/g, confirm: longest(hasDigits(7, 15)) },
  {
    found: 'phone',
    hint: DIGIT,
    finder:
      /\b(?:phone|tel|mobile|cell|fax|call|text|whatsapp|reach)(?: (?:me|us|him|her|them|back|number|is|at|on)){0,3}[ .:]{1,3}(\(?\d(?:[ ./()-]{0,2}\d){6,14})\b/gi,
    confirm: (value) => (NOT_A_PHONE.test(value) ? undefined : value),
  },
  {
    found: 'phone',
    hint: DIGIT,
    finder:
      /(?<![\w#$€£/-]|\d[.,:])(?:(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])\d{2,8}(?:[ .-]\d{2,6}){0,4}|(?<=\s)(?:1?[2-9]\d\d[2-9]\d{6}|0\d{9,10}))(?![\w:]|-\w)/g,
    confirm: longest((text) => hasDigits(9, 13)(text) && !NOT_A_PHONE.test(text)),
  },
  {
    found: 'place',
    hint: DIGIT,
    finder: unicode(
      String.raw`\b(?:\d{1,6}[A-Za-z]?,? (?:(?:${WORD}|[NSEW]\.?|\d{1,3}(?:st|nd|rd|th)) ){1,4}(?:${STREETS})\b|` +
        String.raw`\d{1,5} (?:[a-z]{2,20} ){1,2}(?:street|avenue|road|boulevard|lane)\b|P\.? ?O\.? Box \d{1,8}|` +
        String.raw`\d{1,4},? (?:[Rr]ue|avenue|boulevard) (?:(?:de|du|des|la) ){0,2}${NAME}|(?:Calle|Avenida|Via|Rua) ${NAME},? \d{1,5}\b|` +
        String.raw`${WORD}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|straat|gatan| Stra(?:ß|ss)e) \d{1,4}[a-z]?\b)${UNIT}${TOWN}`,
    ),
  },
  { found: 'code', hint: DIGIT, finder: /\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b/g },
  {
    found: 'name',
    hint: CAPITAL,
    finder: unicode(
      String.raw`\b(?:(?:Mrs?|Ms|Mx|Miss|Dr|Prof)\.? |(?:[Dd]ear|[Hh]i|[Hh]ello|[Hh]ey),? |[Nn]ame(?: is|:) |(?:I am|I['’]m|[Tt]his is|[Oo]n behalf of|(?:[Ss]poke|[Tt]alked) (?:to|with)) |` +
        '[Mm]y (?:wife|husband|partner|son|daughter|mother|father|brother|sister|friend|colleague|manager),? |' +
        String.raw`(?:[Rr]egards|[Ss]incerely|[Tt]hanks|[Tt]hank you|[Cc]heers|Best|[Ww]ishes|Yours),\s{1,4})(?:(?:Mrs?|Ms|Dr)\.? )?(${NAME})`,
    ),
  },
];
