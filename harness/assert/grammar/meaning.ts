// The claims that a remark about a subject makes.
import { DEEDS } from '../../vocabulary/english.js';
import type { Kind } from '../../vocabulary/kind.js';
import { isCreation, predicateOf } from '../../vocabulary/predicates.js';
import { type AnyClaim, type Count, type QuietClaim, rangeOf } from '../claim.js';
import { joined } from './qualifiers.js';
import { type Remark, stateOf } from './remarks.js';
import type { Subject } from './subjects.js';

export type Claims = readonly AnyClaim[];

export const idsOf = (kinds: readonly Kind[]): string | string[] =>
  kinds.length === 1 ? (kinds[0] as Kind).id : kinds.map(({ id }) => id);
const compact = <T extends object>(claim: T): T =>
  Object.fromEntries(Object.entries(claim).filter(([, one]) => one !== undefined && one !== false)) as T;

/** The claims of one remark about one subject. Undefined where English leaves it open what is meant. */
export function claimsOf(about: Subject, said: Remark): Claims | undefined {
  const { quantifier, filter } = about;
  const { negated, still, field, total, byAgent } = said;
  if (quantifier === 'both')
    return both(
      claimsOf({ ...about, quantifier: 'all' }, said),
      negated ? [] : claimsOf({ ...about, quantifier: 2 }, said),
    );
  if (quantifier === 'no other') return otherClaim(about, said);
  // A reading that lacks the verb is not what was meant.
  const able = said.kinds.filter((kind) => said.were === undefined || predicateOf(kind, said.were));
  const records = idsOf(able);
  if (total && said.were === undefined)
    return /^(the|all|bare)$/.test(String(quantifier)) ? [{ records, ...filter, total }] : undefined;

  const creation = said.kinds.some((kind) => isCreation(kind, said.were ?? ''));
  // "Was never pending" denies more than "is not pending".
  const wasEver =
    said.past && said.were === undefined && !still && !said.noLonger && Object.keys(said.now ?? {}).length > 0;
  if (creation && !negated && said.times === undefined && /^(the|all)$/.test(String(quantifier))) {
    const now = Object.keys(said.filter).length > 0 ? said.filter : undefined;
    const made = joined(filter, filter.new ? {} : { new: true });
    // In "all emails were sent to Ana", what follows the verb holds for each.
    if (quantifier === 'all' || now)
      return made && [compact({ records, count: 'all', ...made, were: said.were, now, byAgent })];
  }
  if (
    !creation &&
    (quantifier === 'the' || quantifier === 'all' || (quantifier === 'bare' && said.were === undefined && !negated))
  ) {
    const chosen = said.noLonger ? joined(filter, said.now ?? {}) : negated ? joined(filter, said.filter) : filter;
    const now = negated ? said.now : said.now || Object.keys(said.filter).length > 0 ? stateOf(said) : undefined;
    const count = quantifier === 'the' ? 'the' : 'all';
    const times = negated ? orMore(said.times) : said.times;
    return (
      chosen && [
        compact({
          records,
          count,
          ...chosen,
          were: said.were,
          field,
          times,
          total,
          now,
          still,
          not: negated,
          ever: wasEver && negated,
          byAgent,
        }),
      ]
    );
  }

  const vague = typeof quantifier === 'string';
  if ((negated && !vague) || said.noLonger) return undefined;
  let count: Count | undefined = negated
    ? 0
    : vague
      ? quantifier === 'a' || quantifier === 'the'
        ? undefined
        : { min: 1 }
      : quantifier;
  let { times } = said;
  // A record is made once, so "an email was sent twice" counts emails.
  if (creation && times !== undefined) {
    if (!vague) return undefined;
    count = negated ? { max: rangeOf(times).min - 1 } : times;
    times = undefined;
  }
  const denies = rangeOf(count).min === 0;
  // Of the two readings of "was successful", this takes the one that is harder to pass.
  const reached = said.pastState !== undefined && !denies;
  const chosen = joined(filter, said.filter);
  const event = reached ? { were: said.pastState } : { were: said.were, now: said.now, still, ever: wasEver && denies };
  return (
    chosen && [
      compact({ records, count, ...chosen, ...event, field, times: denies ? orMore(times) : times, total, byAgent }),
    ]
  );
}

export const both = (first: Claims | undefined, second: Claims | undefined): Claims | undefined =>
  first && second && [...first, ...second];

/** "Was not refunded twice" also denies three times. */
const orMore = (times: Count | undefined): Count | undefined => (typeof times === 'number' ? { min: times } : times);

function otherClaim(
  { filter }: Subject,
  { kinds, were = '', negated, times, now, filter: after }: Remark,
): Claims | undefined {
  const nothing = DEEDS.get(were);
  const plain = !negated && times === undefined && !now && Object.keys({ ...filter, ...after }).length === 0;
  return plain && nothing && nothing !== 'read'
    ? [{ nothing, else: true, among: kinds.map(({ id }) => id) } satisfies QuietClaim]
    : undefined;
}
