// Names, fields, and what narrows a noun from behind: "of $75", "with high priority", "on ticket #1".
import { recordsNamed } from '../../evidence/relations.js';
import { plain } from '../../vocabulary/english.js';
import type { Kind } from '../../vocabulary/kind.js';
import type { Noun } from '../../vocabulary/vocabulary.js';
import type { Filter, Test } from '../claim.js';
import { always, either, never, optional, type Parser, phrase, shared, token, words } from './parser.js';
import { bare, comparison, money, moneyComparison, quoted, value } from './quantities.js';

export interface Selection {
  readonly kinds: readonly Kind[];
  readonly filter: Filter;
}

export const service: Parser<string> = phrase((found, _, { evidence }) => evidence.vocabulary.service(found)?.name, 3);
export const noun: Parser<Noun> = phrase((found, _, { evidence }) => evidence.vocabulary.nouns.get(found));

/** An id, an address, quoted text, or a word that some record of the world has as its name. */
export const name: Parser<string> = shared(
  either(
    quoted,
    token(({ word, text }) => (word && /[@#]|^\w+_\w+$|^[a-z-]*\d[\w-]*$/i.test(text) ? text : undefined)),
    phrase((found, written, { evidence }) => {
      const isWord = evidence.vocabulary.nouns.has(found) || evidence.vocabulary.service(found) || /[\d@#]/.test(found);
      return !isWord && recordsNamed(evidence, written).length > 0 ? written : undefined;
    }, 3),
  ),
);

export const fieldOf = (kinds: readonly Kind[]): Parser<string> =>
  phrase((found, written) => {
    const spelling = written.includes('.') ? written : found;
    return kinds.some((kind) => kind.field(spelling)) ? spelling : undefined;
  });

/** A value for a field. One of its options may have several words, or be a word of the grammar. */
export const operandOf = (kinds: readonly Kind[], field: string): Parser<string> =>
  either(
    phrase((found) =>
      kinds.flatMap((kind) => kind.field(field)?.options ?? []).find((option) => plain(option) === found),
    ),
    kinds.some((kind) => kind.field(field)?.type === 'boolean') ? yesOrNo : never,
    value,
  );

const yesOrNo = words('true|false|yes|no');
const empty = words('empty|blank|unset|missing|null');
const present = words('set|present');

export const testOf = (kinds: readonly Kind[], field: string): Parser<Test> =>
  either<Test>(empty.to({ empty: true }), present.to({ empty: false }), comparison(operandOf(kinds, field)));

/** Both filters at once. Undefined when they set the same thing. */
export function joined(first: Filter, second: Filter): Filter | undefined {
  const { where: a, is: isA, ...restA } = first;
  const { where: b, is: isB, ...restB } = second;
  const clash = (x: object = {}, y: object = {}): boolean => Object.keys(x).some((key) => key in y);
  if (clash(a, b) || clash(restA, restB)) return undefined;
  return {
    ...restA,
    ...restB,
    ...((a || b) && { where: { ...a, ...b } }),
    ...((isA || isB) && { is: [...(isA ?? []), ...(isB ?? [])] }),
  };
}

export function narrowed<T extends Selection>(selection: T, filter: Filter): T | undefined {
  const both = joined(selection.filter, filter);
  return both && { ...selection, filter: both };
}

export function inService<T extends Selection>(selection: T, name: string): T | undefined {
  const kinds = selection.kinds.filter((kind) => kind.service.name === name);
  return kinds.length > 0 ? { ...selection, kinds } : undefined;
}

export function optionAndField(kinds: readonly Kind[], found: string): Filter | undefined {
  const [option = '', ...rest] = found.split(' ');
  const field = rest.join(' ');
  const fits = field !== '' && kinds.some((kind) => kind.field(field)?.options?.some((one) => plain(one) === option));
  return fits ? { where: { [field]: option } } : undefined;
}

const article = optional('a|an|the');
const [is, isNot, containing] = [
  optional('of|is|set to'),
  words('is not|other than|!='),
  words('containing|including|mentioning|contains|that contains'),
];
const no = words('no');

/** What follows "with" or "has": "reason duplicate", "high priority", "no assignee", "the tag vip". */
export function attribute(kinds: readonly Kind[]): Parser<Filter> {
  const test = (field: string): Parser<Test> =>
    either<Test>(
      containing.and(value).map((contains) => ({ contains })),
      isNot.and(operandOf(kinds, field)).map((not) => ({ not })),
      is
        .and(testOf(kinds, field))
        .map((one) =>
          one.eq !== undefined && kinds.some((kind) => kind.field(field)?.many && kind.field(field)?.type !== 'money')
            ? { contains: one.eq }
            : one,
        ),
    );
  return either<Filter>(
    article.and(fieldOf(kinds)).chain((field) => test(field).map((one) => ({ where: { [field]: one } }))),
    article.and(phrase((found) => optionAndField(kinds, found))),
    no.and(fieldOf(kinds)).map((field) => ({ where: { [field]: { empty: true } } })),
    article.and(fieldOf(kinds)).map((field) => ({ where: { [field]: { empty: false } } })),
  );
}

const [place, worth, belonging] = [words('in|on'), optional('of|for|worth'), words('for|to|on|of|against')];
const [having, lacking, from, the] = [words('with|having|whose'), words('without'), words('from'), optional('the')];
/** In "a refund of 75" the number is a sum without its currency, and nobody's id. */
const ownerName = name.map((one) => (/^\d+$/.test(one) ? undefined : one));
export const owner = shared(
  either<NonNullable<Filter['for']>>(
    the
      .and(service.or(''))
      .chain((scope) =>
        noun.map((one) => one.kinds.filter((kind) => !scope || kind.service.name === scope).map(({ id }) => id)),
      )
      .chain((records) => name.or(undefined).chain((named) => always({ records, ...(named && { named }) }))),
    ownerName,
  ),
);
const called = words('named|called|titled|number');
/** A text about refunds has the word "refund". */
export const subjectMatter: Parser<string> = optional('the|their|a|an')
  .and(noun)
  .map(({ singular }) => singular);
export const mentioned: Parser<string> = either(quoted, money, name, subjectMatter, bare);
export const mention: Parser<string> = words('mentioning|containing|saying|about|that mentions|that contains').and(
  mentioned,
);

/** What can follow a noun, or the verb that is said of it. */
export function qualifier<T extends Selection>(selection: T): Parser<T> {
  const { kinds } = selection;
  const filters = either<Filter>(
    worth.and(moneyComparison).map((amount) => ({ where: { amount } })),
    called.and(either(name, bare)).map((named) => ({ named })),
    belonging.and(owner).map((one) => ({ for: one })),
    from.and(name).map((sender) => ({ where: { from: sender } })),
    having.and(attribute(kinds)),
    lacking
      .and(article)
      .and(fieldOf(kinds))
      .map((field) => ({ where: { [field]: { empty: true } } })),
    mention.map((mentions) => ({ mentions })),
  );
  return either(
    place.and(service).map((one) => inService(selection, one)),
    filters.map((filter) => narrowed(selection, filter)),
  );
}
