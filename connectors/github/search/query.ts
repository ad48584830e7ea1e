// GitHub's search syntax: words, "phrases", `qualifier:value`, `-` and `NOT`.
import { invalid } from '../shared/errors.js';
import { paged, sorted } from '../shared/lists.js';
import type { AnyCall } from '../shared/types.js';

type Value = string | number | null | undefined | false;

export interface Document {
  /** What words are looked for in, by the name that `in:` gives it. */
  text: Record<string, Value>;
  /** By qualifier. These are also what results can be sorted by. */
  facts: Record<string, Value | Value[]>;
  show(): object;
}

const MOST_RESULTS = 1000;

function holds(fact: Value, wanted: string): boolean {
  if (!fact && fact !== 0) return false;
  const isTime = /^\d{4}-\d\d-\d\dT/.test(String(fact));
  const order = (bound: string): number =>
    typeof fact === 'number' ? fact - Number(bound) : fact.slice(0, bound.length).toLowerCase().localeCompare(bound);
  if (typeof fact === 'string' && !isTime) return wanted.split(',').includes(fact.toLowerCase());
  const [low = '', high] = wanted.split('..');
  if (high !== undefined) return (low === '*' || order(low) >= 0) && (high === '*' || order(high) <= 0);
  const [, sign = '', bound = ''] = /^([<>]?=?)(.*)$/.exec(wanted) ?? [];
  const found = order(bound);
  return found === 0 ? sign === '' || sign.endsWith('=') : sign.startsWith(found < 0 ? '<' : '>');
}

export function search(
  call: AnyCall & { query: { q: string; sort?: string; order?: string } },
  actor: string,
  documents: Document[],
) {
  const { q, sort, order = 'desc' } = call.query;
  const terms = [...q.matchAll(/(-|NOT +)?(?:([a-z-]+):)?(?:"([^"]*)"|(\S+))/g)]
    .filter(([whole]) => whole !== 'AND')
    .map(([, not, key, quoted, bare]) => ({ not: Boolean(not), key, value: (quoted ?? bare ?? '').toLowerCase() }));
  if (terms.length === 0) throw invalid(call, 'Search', 'q', 'missing');
  if (/\sOR\s/.test(q)) call.note('OR in a search is read as a word.');
  const within = terms.filter(({ key }) => key === 'in').flatMap(({ value }) => value.split(','));
  const tests = terms.filter(({ key }) => key !== 'in' && key !== 'sort');
  // Of several places to look in, any will do.
  const places = tests.filter(({ key, not }) => !not && ['repo', 'org', 'user'].includes(key ?? ''));

  const fits = ({ text, facts }: Document, { key, value }: (typeof terms)[number]): boolean => {
    if (key !== undefined && Object.hasOwn(facts, key)) {
      return [facts[key]].flat().some((fact) => holds(fact, value === '@me' ? actor.toLowerCase() : value));
    }
    const wanted = key === undefined ? value : `${key}:${value}`;
    return Object.entries(text).some(
      ([name, words]) =>
        (within.length === 0 || within.includes(name)) &&
        String(words || '')
          .toLowerCase()
          .includes(wanted),
    );
  };
  const hits = documents
    .filter((document) => places.length === 0 || places.some((term) => fits(document, term)))
    .filter((document) => tests.every((term) => places.includes(term) || fits(document, term) !== term.not));
  const [by = 'created', direction = order] = sort
    ? [sort]
    : (terms.find(({ key }) => key === 'sort')?.value.split('-') ?? []);
  const ordered = sorted(hits, ({ facts }) => [facts[by]].flat()[0] || 0, direction).slice(0, MOST_RESULTS);
  return {
    total_count: hits.length,
    incomplete_results: false,
    items: paged(call, ordered, (hit) => ({ ...hit.show(), score: 1 })),
  };
}
