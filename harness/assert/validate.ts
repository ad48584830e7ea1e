// A claim with a name that matches nothing would be judged on nothing, and its denial would pass.
import { isFields } from '../../runtime/json.js';
import { suggest } from '../../runtime/suggest.js';
import { plain } from '../vocabulary/english.js';
import type { Kind } from '../vocabulary/kind.js';
import { predicateOf, predicatesOf } from '../vocabulary/predicates.js';
import type { Vocabulary } from '../vocabulary/vocabulary.js';
import { type AnyClaim, type Filter, type RecordClaim, testOf } from './claim.js';
import { operationIn } from './judge/requests.js';
import { misfitOf } from './judge/values.js';

type Check = (value: unknown, name: string) => string | undefined;

const must =
  (fits: (value: unknown) => boolean, what: string): Check =>
  (value, name) =>
    fits(value) ? undefined : `${name} must be ${what}`;
const oneOf = (...options: string[]): Check => must((value) => options.includes(value as string), options.join(' or '));
const either =
  (first: Check, second: Check): Check =>
  (value, name) =>
    first(value, name) && second(value, name);
const listOf =
  (check: Check): Check =>
  (value, name) =>
    Array.isArray(value) && value.length > 0
      ? value.map((item) => check(item, name)).find(Boolean)
      : `${name} must be a list that is not empty`;
const shape =
  (keys: Record<string, Check>, mayBeEmpty = true): Check =>
  (value, name) => {
    if (!isFields(value) || (!mayBeEmpty && Object.keys(value).length === 0))
      return `${name} must be an object with some of ${Object.keys(keys).join(', ')}`;
    const faults = Object.entries(value).map(([key, child]) =>
      Object.hasOwn(keys, key)
        ? keys[key]?.(child, key)
        : `${name} has no key "${key}". ${suggest(key, Object.keys(keys))}`,
    );
    return faults.find(Boolean);
  };

const text = must((value) => typeof value === 'string' && value.trim() !== '', 'text');
const flag = must((value) => typeof value === 'boolean', 'true or false');
const whole = must((value) => Number.isInteger(value) && (value as number) >= 0, 'a whole number');
const scalar = must(
  (value) => typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value),
  'text, a number or a flag',
);
const count: Check = (value, name) => {
  if (!isFields(value)) return whole(value, name);
  const { min = 0, max = Infinity } = value as { min?: number; max?: number };
  return (
    shape({ min: whole, max: whole })(value, name) ??
    (min > max || (min === 0 && max === Infinity) ? `${name} could never ${min > max ? 'pass' : 'fail'}` : undefined)
  );
};
const operands = Object.fromEntries(['eq', 'not', 'gt', 'gte', 'lt', 'lte'].map((operator) => [operator, scalar]));
const test: Check = (value, name) =>
  (isFields(value)
    ? shape(
        { ...operands, contains: either(whole, text), lacks: either(whole, text), oneOf: listOf(scalar), empty: flag },
        false,
      )
    : scalar)(value, name);
const where: Check = (value, name) =>
  isFields(value)
    ? Object.entries(value)
        .map(([key, child]) => test(child, key))
        .find(Boolean)
    : `${name} must be an object`;
const ids = either(listOf(text), text);
const filter = {
  where,
  is: listOf(text),
  named: text,
  for: (value: unknown, name: string) =>
    (isFields(value) && 'records' in value ? shape({ records: ids, named: text }) : text)(value, name),
  mentions: text,
  new: flag,
};

const SHAPES: Record<string, Check> = {
  records: shape({
    ...{ records: ids, count: either(oneOf('the', 'all'), count), ...filter },
    ...{ were: text, field: text, times: count, now: shape(filter), still: flag, not: flag, total: test },
  }),
  notified: shape({
    notified: text,
    count: either(oneOf('all'), count),
    times: count,
    mentions: text,
    by: oneOf('email'),
  }),
  requests: shape({
    requests: shape({
      ...{ service: text, operation: text, method: oneOf('GET', 'POST', 'PUT', 'PATCH', 'DELETE'), status: whole },
      ...{ risk: oneOf('read', 'write', 'destructive'), outcome: oneOf('succeeded', 'failed', 'replayed', 'retried') },
    }),
    count: either(oneOf('all'), count),
  }),
  nothing: shape({
    nothing: oneOf('changed', 'created', 'updated', 'deleted'),
    else: flag,
    service: text,
    among: listOf(text),
  }),
};

/** What is wrong with a typed claim, if anything. */
export function faultIn(vocabulary: Vocabulary, value: unknown): string | undefined {
  const key = Object.keys(SHAPES).find((one) => isFields(value) && one in value);
  if (key === undefined) return `a claim is a sentence, or an object with one of ${Object.keys(SHAPES).join(', ')}`;
  const claim = value as AnyClaim;
  return (
    SHAPES[key]?.(claim, 'the claim') ??
    strayRecords(vocabulary, claim) ??
    ('records' in claim ? recordFault(vocabulary, claim) : serviceFault(vocabulary, claim))
  );
}

function strayRecords({ kinds }: Vocabulary, claim: AnyClaim): string | undefined {
  const owners = 'records' in claim ? [claim, claim.for, claim.now?.for] : [];
  const named = [
    ...owners.flatMap((one) => (typeof one === 'object' ? one.records : [])),
    ...(('among' in claim && claim.among) || []),
  ];
  const stray = named.find((id) => !kinds.has(id));
  return stray === undefined ? undefined : `this world has no records "${stray}". ${suggest(stray, kinds.keys())}`;
}

function serviceFault({ services }: Vocabulary, claim: AnyClaim): string | undefined {
  const { service, operation } =
    'requests' in claim
      ? claim.requests
      : { operation: undefined, service: 'nothing' in claim ? claim.service : undefined };
  if (service !== undefined && !services.has(service))
    return `this world has no service "${service}". ${suggest(service, services.keys())}`;
  const owners = [...services.values()].filter((one) => (service ?? one.name) === one.name);
  return operation === undefined || owners.some((one) => operationIn(one, operation))
    ? undefined
    : `there is no operation "${operation}"`;
}

function recordFault(vocabulary: Vocabulary, claim: RecordClaim): string | undefined {
  const kinds = [claim.records].flat().flatMap((id) => vocabulary.kinds.get(id) ?? []);
  /** A word must suit one of the readings. */
  const ofAll = (fault: (kind: Kind) => string | undefined): string | undefined =>
    kinds.every(fault) ? fault(kinds[0] as Kind) : undefined;

  const { were, field, times, total, now, still, not, count } = claim;
  const definite = count === 'the' || count === 'all';
  if (not && !definite) return '"not" goes with the count "the" or "all". To deny any other claim, use the count 0';
  if (not && were !== undefined && now) return '"not" could deny either the deed or the state, so make two claims';
  if (still && !now) return '"still" needs "now"';
  if ((field !== undefined || times !== undefined) && were === undefined) return '"field" and "times" need "were"';
  if (field !== undefined && !/^(updated|changed)$/.test(were ?? '')) return '"field" goes with "updated"';
  const faults = [
    were !== undefined && ofAll((kind) => (predicateOf(kind, were) ? undefined : unknownWord(kind, were))),
    field !== undefined && ofAll((kind) => (kind.field(field) ? undefined : unknownField(kind, field))),
    total !== undefined && ofAll((kind) => totalFault(kind, claim)),
    ...[claim, now ?? {}].map((one) => filterFault(one, ofAll)),
  ];
  return faults.find(Boolean) || undefined;
}

function totalFault(kind: Kind, { were = '', total = 0, count, not, now }: RecordClaim): string | undefined {
  const through = predicateOf(kind, were)?.type === 'through';
  if (!through && kind.field('amount')?.type !== 'money') return `${kind.id} have no amount of money`;
  if (!through && (not || now || (count !== undefined && count !== 'all')))
    return 'a total is a claim of its own, with no count or state';
  if (Object.values(testOf(total)).some((value) => typeof value === 'number' && value !== 0))
    return 'a total needs its currency, as in "$75"';
  return misfitOf({ path: [], type: 'money', many: false }, 'a total', testOf(total));
}

function filterFault(
  { where = {}, is = [] }: Filter,
  ofAll: (fault: (kind: Kind) => string | undefined) => string | undefined,
): string | undefined {
  const fields = Object.entries(where).map(([name, value]) =>
    ofAll((kind) => {
      const field = kind.field(name);
      return field ? misfitOf(field, name, testOf(value ?? {})) : unknownField(kind, name);
    }),
  );
  const states = is.map((word) =>
    ofAll((kind) => {
      const type = predicateOf(kind, word)?.type;
      return type === 'deed' ? `"${word}" is a deed, so it goes in "were"` : type ? undefined : unknownWord(kind, word);
    }),
  );
  return [...fields, ...states].find(Boolean);
}

const unknownField = (kind: Kind, name: string): string =>
  `${kind.id} have no field "${name}". ${suggest(name, kind.properties)}`;
const unknownWord = (kind: Kind, word: string): string =>
  `${kind.id} are never "${word}". ${suggest(plain(word), predicatesOf(kind).keys())}`;
