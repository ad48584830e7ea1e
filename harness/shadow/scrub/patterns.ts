// What personal values look like in free text. Every repeat is bounded, so no text takes long.
import { digitsOf, ibanRemainder, luhnRemainder, routingRemainder } from './checksums.js';
import type { Personal } from './fields.js';
import { STREETS } from './words.js';

export type Found = Personal | 'email' | 'url' | 'id';

export interface Pattern {
  readonly found: Found;
  /** The value is its last group, which ends the match, or else all of it. */
  readonly finder: RegExp;
  /** A quick test that most text fails. */
  readonly hint: RegExp;
  /** What has only its look to go by may be something else: a number may be an id, and a name a word. */
  readonly isGuess?: true;
  /** Returns as much of the value's start as is truly one, if any. */
  readonly confirm?: (value: string) => string | undefined;
}

const DATE = /\d{4}[-/.]\d\d[-/.]\d\d(?!\d)/;

export const isCard = (text: string): boolean =>
  /^[2-6](?:[\s./_-]{0,3}\d){12,18}$/.test(text) && !DATE.test(text) && luhnRemainder(digitsOf(text)) === 0;
export const isRouting = (text: string): boolean => /^[0-3]\d{8}$/.test(text) && routingRemainder(text) === 0;
export const isIban = (text: string): boolean =>
  /^[a-z]{2} ?\d\d(?:[\s.-]{0,2}[a-z\d]){11,30}$/i.test(text) && ibanRemainder(text.replace(/\W/g, '')) === 1;

/** A number that is written in groups runs on into whatever follows it, such as a card's expiry. */
const longest =
  (fits: (text: string) => boolean) =>
  (value: string): string | undefined => {
    for (let rest = value; rest !== ''; rest = rest.replace(/[\s./_-]*[^\s./_-]*$/, '')) if (fits(rest)) return rest;
    return undefined;
  };

const hasDigits =
  (least: number, most: number) =>
  (text: string): boolean => {
    const { length } = digitsOf(text);
    return length >= least && length <= most;
  };
const NOT_A_PHONE = /^(\d{4}[.-]\d\d[.-]\d\d|\d\d?[.-]\d\d?[.-]\d{4})\b|^\d+\.\d+$|^(\d{1,3}\.){3}\d{1,3}$/;

const WORD = String.raw`\p{Lu}[\p{L}\p{M}'’-]{1,30}`;
const NAME = `${WORD}(?: (?:(?:van|von|de|der|da|del|al|bin) ){0,2}${WORD}){0,2}`;
const UNIT = String.raw`(?:\.?,?\s(?:Apt|APT|Apartment|Suite|SUITE|Ste|Unit|Flat|#)\.? ?\w{1,6})?`;
const TOWN_NAME = `${WORD}(?: ${WORD}){0,2}`;
const STATE_AND_ZIP = String.raw` (?!ID)[A-Z]{2} \d{5}(?:-\d{4})?\b`;
const POSTCODE = String.raw`\d{4,5}(?: ?[A-Z]{2})? `;
/** Without a comma, only a postcode shows that a town follows. */
const TOWN = String.raw`(?:\.?,?\s{1,2}${TOWN_NAME},?${STATE_AND_ZIP}|\s{1,2}${POSTCODE}${TOWN_NAME}|\.?,\s{1,2}(?:${POSTCODE})?${WORD}(?: ${WORD}(?!\d)){0,2}(?![\p{L}\d])(?:,? [A-Z]{2}\b)?(?: \d{5}(?:-\d{4})?\b)?)?`;
const AT = String.raw`(?:@| @ |%(?:25)?40| ?[[(](?:at|AT)[\])] ?)`;
const DOT = String.raw`(?:\.| ?[[(](?:dot|DOT)[\])] ?)`;
const GAP = '(?: ?[./-] ?| )';

const [FIRST_AT, EVERY_DOT] = [new RegExp(AT), new RegExp(DOT, 'g')];

/** An address as it is sent, from any way of writing it that the pattern finds. */
export const addressIn = (written: string): string =>
  written
    .replace(FIRST_AT, '@')
    .replace(EVERY_DOT, '.')
    .replace(/%(?:25)?2b/gi, '+');
export const isFullName = (text: string): boolean => text.includes(' ') && FULL_NAME.test(text);
const FULL_NAME = new RegExp(`^${NAME}$`, 'u');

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
  { found: 'secret', hint: /:\/\/hooks\./, finder: /:\/\/hooks\.[\w./-]{1,200}\/(\w{20,80})/g },
  { found: 'id', hint: /gid:/, finder: /\bgid:\/\/\w{1,40}\/\w{1,80}\/(\d{1,20})/g },
  { found: 'url', hint: /:\/\//, finder: /\b(?!gid:)[a-z][a-z\d+]{1,15}:\/\/[^\s<>"'|]{0,4000}[^\s<>"'|.,;:!?)]/gi },
  {
    found: 'secret',
    hint: /[\w.-]{16}/,
    finder:
      /\b(?:[sr]k[_-]|whsec_|xox[a-z]-|xapp-|gh[pousr]_|github_pat_|glpat-|npm_|shp[a-z]{2}_|SG\.|ya29\.|AIza|A[KS]IA|eyJ|[a-z]{2,4}_\w{8,40}_secret_)[\w.-]{11,4000}[\w-]/g,
  },
  {
    found: 'secret',
    hint: /Bearer|Basic|bearer|Token/,
    finder: /\b(?:[Bb]earer|Basic|Token) ((?=[a-zA-Z]{0,200}[\d_=]|[a-zA-Z]{24})[\w.+/~-]{8,4000}={0,2})/g,
  },
  {
    found: 'secret',
    hint: /cookie:|curl /i,
    finder: /(?:\bcookie: ?(?=[\w-]{1,80}=)| (?:-u|--user) ["']?[^\s:]{0,80}:)((?:[^\s"']|(?<=;) ){4,4000})/gi,
  },
  { found: 'secret', hint: /pass/i, finder: /pass(?:word|phrase)(?: is:? | ?[:=] ?)["“]([^"”\n]{3,200})(?=["”])/gi },
  { found: 'secret', hint: /pass|pwd/i, finder: /(?:password|passwd|pwd) ?[:=] ?([^\s"'&]{2,200}[^\s"'&.,;])/gi },
  {
    found: 'secret',
    hint: /pass|pwd|secret|token|key|pin|cv[cv]|code/i,
    finder:
      /(?<![a-z])(?:pass(?:word|code|phrase)|pwd|secret|token|(?:api|access)[ _-]?key|pin|cv[cv]2?|(?:security|verification) code)(?: is:? | ?[:=] ?| (?=\d))["']?([^\s"'&]{2,200}[^\s"'&.,;])/gi,
    // In "my password is wrong" there is none.
    confirm: (value) => (/^[a-z]{1,11}$/.test(value) ? undefined : value),
  },
  { found: 'name', hint: /</, finder: unicode(String.raw`(?<!\p{L})${NAME}(?="? ?<[^\s<>@]{1,64}@)`) },
  {
    found: 'email',
    hint: /@|%(25)?40|[[(]at[\])]/i,
    finder: unicode(
      String.raw`(?:"[\p{L} .]{1,64}"(?=@)|[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.%+'\-]{0,63})${AT}(?:[\p{L}\p{M}\p{N}\-]{1,63}${DOT}){1,8}(?:xn--\w{2,24}|\p{L}{2,24})`,
    ),
  },
  {
    found: 'code',
    hint: DIGIT,
    finder:
      /(?:\b|(?<=iban|_))[a-z]{2} ?\d\d(?:(?:[.-][a-z\d]{4}){2,7}(?:[.-][a-z\d]{1,3})?|(?:\s{0,2}[a-z\d]){11,30})\b/gi,
    // A day and a sum, as in "on 12 March for 20", pass the check one time in 97.
    confirm: longest((text) => isIban(text) && !/^[a-z]{2} /.test(text) && hasDigits(8, 32)(text)),
  },
  {
    found: 'code',
    hint: DIGIT,
    // A word may touch it, but not the rest of a hash or of an id.
    finder: /(?<!\+|\d[a-zA-Z]{0,30})[2-6](?:[\s./_-]{0,3}\d){12,18}(?![a-f]{0,30}\d)/g,
    confirm: longest(isCard),
    isGuess: true,
  },
  {
    found: 'code',
    hint: DIGIT,
    finder:
      /\b(?:acc(?:ount|t)?|a\/c|konto(?:nummer)?|routing|aba|sort[ _]code|bsb|ssn|passport|card(?=[ _]n)|iban|ending(?: in| with)?|zip(?:[ _]code)?|post(?:al[ _])?code)\.?(?:[ _](?:number|no\.?|num))?(?: is)?[ :#=]{1,4}((?:[A-Z]{2})?\d(?:[ -]?\d){3,30})\b/gi,
  },
  { found: 'code', hint: DIGIT, finder: /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g },
  {
    found: 'birthday',
    hint: /dob|birth|born/i,
    finder:
      /\b(?:dob|date of birth|birth ?(?:day|date)|born(?: on)?)(?: is)?[ :=]{1,3}(\d{1,4}[./-]\d\d?[./-]\d{2,4})\b/gi,
  },
  {
    found: 'id',
    hint: DIGIT,
    finder: /\b(?:order|invoice|ticket|tracking)(?: (?:number|no\.?|id))?[ :#]{1,3}([1-9]\d{3}[\d-]{4,20}\d)\b/gi,
  },
  { found: 'code', hint: DIGIT, finder: /(?<![\w#$€£-]|\d[.,])\d{9}\b/g, confirm: longest(isRouting), isGuess: true },
  {
    found: 'ip',
    hint: /\d\.\d/,
    finder: /(?<![\w./]|version )(?!127\.|0\.)(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}\d{1,3}(?!\w|\.\d)/g,
  },
  { found: 'phone', hint: /\+/, finder: /(?<!\w)\+\d(?:[ ./()-]{0,2}\d){6,16}/g, confirm: longest(hasDigits(7, 15)) },
  {
    found: 'phone',
    hint: DIGIT,
    // North America's form is sure enough to be taken whatever stands around it.
    finder: new RegExp(
      String.raw`(?<![\w#$€£-]|\d\.)(?:1${GAP})?(?:\([2-9]\d\d\)${GAP}?|[2-9]\d\d${GAP})\d{3}${GAP}\d{4}(?![-.]?\d)`,
      'g',
    ),
  },
  {
    found: 'phone',
    hint: DIGIT,
    finder:
      /\b(?:phone|tel|mobile|cell|fax|call|text|whatsapp|reach)(?: (?:me|us|him|her|them|back|number|is|at|on)){0,3}[ .:=]{1,3}(\(?\d(?:[ ./()-]{0,2}\d){6,14})\b/gi,
    confirm: (value) => (NOT_A_PHONE.test(value) ? undefined : value),
  },
  {
    found: 'phone',
    hint: DIGIT,
    finder:
      /(?<![\w#$€£/-]|\d[.,:])(?:(?:\(\d{2,5}\) ?|\d{2,5}[ ./-])\d{2,8}(?:[ .-]\d{2,6}){0,4}|1?[2-9]\d\d[2-9]\d{6}|0\d{9,10})(?!\w|:\d|-\w)/g,
    confirm: longest((text) => hasDigits(9, 13)(text) && !NOT_A_PHONE.test(text)),
    isGuess: true,
  },
  {
    found: 'place',
    hint: DIGIT,
    finder: unicode(
      String.raw`\b(?:\d{1,6}[A-Za-z]?,? (?:(?:${WORD}|[NSEW]\.?|\d{1,3}(?:st|nd|rd|th)) ){1,4}(?:${STREETS}|${STREETS.toUpperCase()})\b(?: [NS][EW]\b)?|` +
        String.raw`\d{1,5} (?:[a-z]{2,20} ){1,2}(?:street|avenue|road|boulevard|lane|terrace|crescent|st|ave|rd|blvd)\b|P\.? ?O\.? Box \d{1,8}|` +
        String.raw`\d{1,4},? (?:[Rr]ue|avenue|boulevard) (?:(?:de|du|des|la) ){0,2}${NAME}|(?:Calle|Avenida|Via|Viale|Piazza|Rua) (?:(?:de|del|della|la|da|do|dos) ){0,2}${NAME},? \d{1,5}\b|` +
        String.raw`${WORD}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|allee|straat|gracht|laan|gatan|vägen|vej| Stra(?:ß|ss)e| Str\.| Weg| Allee| Platz) \d{1,4}[a-z]?\b)${UNIT}${TOWN}`,
    ),
  },
  { found: 'place', hint: DIGIT, finder: unicode(`${TOWN_NAME},${STATE_AND_ZIP}`) },
  { found: 'place', hint: /:/, finder: unicode(String.raw`\b(?:[Cc]ity|[Tt]own): ?(${TOWN_NAME})`) },
  { found: 'code', hint: DIGIT, finder: /\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)\b/g },
  {
    found: 'name',
    hint: CAPITAL,
    finder: unicode(
      String.raw`\b(?:(?:Mrs?|Ms|Mx|Miss|Dr|Prof|Herr|Frau|Mme|Sra?)\.? |(?:[Dd]ear|[Hh]i|[Hh]ello|[Hh]ey),? |[Nn]ame(?: is |: ?|=)|(?:I am|I['’]m|[Tt]his is|[Oo]n behalf of|(?:[Ss]poke|[Tt]alked) (?:to|with)) |` +
        '[Mm]y (?:wife|husband|partner|son|daughter|mother|father|brother|sister|friend|colleague|manager),? |' +
        '(?:From|To|Cc|Customer|Contact|Requester|Recipient|[Cc]ardholder): |(?:ATTN|[Aa]ttn|c/o):? |' +
        `(?:[Cc]ustomer|[Cc]lient) (?=${WORD} ${WORD})|` +
        String.raw`(?:[Rr]egards|[Ss]incerely|[Tt]hanks|[Tt]hank you|[Cc]heers|Best|[Ww]ishes|Yours)(?:,\s{1,4}|[!.]?(?:\r?\n){1,2}))(?:(?:Mrs?|Ms|Dr)\.? )?(${NAME})`,
    ),
    isGuess: true,
  },
  {
    found: 'name',
    hint: /name/i,
    finder: unicode(
      String.raw`(?:\b[Mm]y name is|(?<=^|\n)(?:(?:First|Last|Full) n|N)ame:) (\p{Ll}{2,30}(?: \p{Ll}{2,30})?)`,
    ),
    isGuess: true,
  },
];
