// Clauses about records, and the claims that they make.
import { DEEDS, participleOf } from '../../vocabulary/english.js';
import type { Kind } from '../../vocabulary/kind.js';
import { predicateOf } from '../../vocabulary/predicates.js';
import { type AnyClaim, type Count, type QuietClaim, type RecordClaim, rangeOf } from '../claim.js';
import { ahead, always, either, never, optional, Parser, phrase, repeat, words } from './parser.js';
import { moneyComparison } from './quantities.js';
import { aboutField, be, complement, deed, doNot, inTheRun, type Remark, remark, stateOf } from './remarks.js';
import { fieldOf, joined, qualifier, type Selection, type Subject, subject } from './subjects.js';

type Claims = readonly AnyClaim[];

const idsOf = (kinds: readonly Kind[]): string | string[] =>
  kinds.length === 1 ? (kinds[0] as Kind).id : kinds.map(({ id }) => id);
const isCreation = ({ kinds, were = '' }: Remark): boolean =>
  kinds.some((kind) => {
    const predicate = predicateOf(kind, were);
    return predicate?.type === 'deed' && predicate.deed === 'created';
  });
const compact = <T extends object>(claim: T): T =>
  Object.fromEntries(Object.entries(claim).filter(([, one]) => one !== undefined && one !== false)) as T;

/** The claims of one remark about one subject. Undefined where English leaves it open what is meant. */
function claimsOf(about: Subject, said: Remark): Claims | undefined {
  const { quantifier, filter } = about;
  const { negated, still, field, total } = said;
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

  const creation = isCreation(said);
  if (
    !creation &&
    (quantifier === 'the' || quantifier === 'all' || (quantifier === 'bare' && said.were === undefined && !negated))
  ) {
    const chosen = said.noLonger ? joined(filter, said.now ?? {}) : negated ? joined(filter, said.filter) : filter;
    const now = negated ? said.now : said.now || Object.keys(said.filter).length > 0 ? stateOf(said) : undefined;
    const count = quantifier === 'the' ? 'the' : 'all';
    const times = negated ? orMore(said.times) : said.times;
    return (
      chosen && [compact({ records, count, ...chosen, were: said.were, field, times, total, now, still, not: negated })]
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
  const event = reached ? { were: said.pastState } : { were: said.were, now: said.now, still };
  return (
    chosen && [compact({ records, count, ...chosen, ...event, field, times: denies ? orMore(times) : times, total })]
  );
}

const both = (first: Claims | undefined, second: Claims | undefined): Claims | undefined =>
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

interface Chain {
  readonly claims: Claims;
  readonly last: Remark;
}

const [and, or, owns, of] = [
  words('and|but|, and|, but|,|and then|then'),
  words('or|nor|, or|,'),
  optional("'s"),
  words('of'),
];

/** A further remark on the same subject. On a counted one it must hold for the same records. */
function further(about: Subject, { claims, last }: Chain): Parser<Chain> {
  const elided = last.verb ? complement(about.kinds, last.verb) : never;
  const chained = (more: Claims | undefined, next: Remark): Chain | undefined =>
    more && { claims: [...claims, ...more], last: next };
  const denial = about.quantifier === 0 || about.quantifier === 'no other' || last.verb?.negated;
  const alternatives = denial ? or.and(elided).map((next) => chained(claimsOf(about, next), next)) : never;
  const next = and.and(either(remark(about), denial ? never : elided));
  if (about.quantifier === 'the' || about.quantifier === 'all')
    return either(
      alternatives,
      next.map((one) => chained(claimsOf(about, one), one)),
    );

  const earlier = claims.at(-1) as RecordClaim;
  if (denial || rangeOf(earlier.count as Count).min === 0) return alternatives;
  const merged = next.map((one) => {
    const isState =
      one.were !== undefined && about.kinds.every((kind) => predicateOf(kind, one.were ?? '')?.type === 'state');
    const said = isState
      ? joined({ is: [one.were ?? ''] }, one.filter)
      : one.were === undefined && one.now
        ? stateOf(one)
        : undefined;
    const now =
      said && !one.negated && !one.still && one.times === undefined ? joined(earlier.now ?? {}, said) : undefined;
    // The later claim takes in the earlier, except for an upper bound.
    const kept = rangeOf(earlier.count as Count).max === Infinity ? claims.slice(0, -1) : claims;
    return now && { claims: [...kept, { ...earlier, now }], last: one };
  });
  return either(alternatives, merged);
}

function remarks(about: Subject, first: Parser<Remark>): Parser<Claims> {
  return first
    .map((last) => {
      const claims = claimsOf(about, last);
      return claims && { claims, last };
    })
    .chain((chain) => repeat<Chain>(chain, (one) => further(about, one)))
    .map(({ claims }) => claims);
}

const withField = subject.skip(owns).chain((about) =>
  remarks(
    about,
    fieldOf(about.kinds).chain((field) => aboutField(about.kinds, field)),
  ),
);

/** Some words whose meaning depends on the noun after them. They are not yet counted as understood. */
const pending = (most: number): Parser<string> =>
  new Parser(function* (input, at) {
    for (let end = at + 1; end <= Math.min(at + most, input.tokens.length); end++) {
      const tokens = input.tokens.slice(at, end);
      if (tokens.every(({ word }) => word !== ''))
        yield [tokens.map(({ text, word }) => (text.includes('.') ? text : word)).join(' '), end];
    }
  });

const fieldFirst = optional('the')
  .and(pending(3))
  .skip(of)
  .chain((field) =>
    subject.chain((about) =>
      about.kinds.some((kind) => kind.field(field)) ? remarks(about, aboutField(about.kinds, field)) : never,
    ),
  );

/** "A refund and an email were created", "no tickets or users were deleted". */
const twoSubjects = subject.chain((first) => {
  const denial = first.quantifier === 0;
  const second = (denial ? or : and)
    .and(subject)
    .map((one) =>
      denial ? (one.quantifier === 'bare' || one.quantifier === 'the' ? { ...one, quantifier: 0 } : undefined) : one,
    );
  return second.chain((other) =>
    be.chain((verb) =>
      pending(2).map((were) => {
        const of = (about: Subject) =>
          about.kinds.some((kind) => predicateOf(kind, were))
            ? claimsOf(about, { kinds: about.kinds, were, negated: verb.negated, filter: {} })
            : undefined;
        return verb.past && !verb.still && !verb.noLonger ? both(of(first), of(other)) : undefined;
      }),
    ),
  );
});

const thereIs = either(
  words('there is|there are|there is now|there are now|there is still|there are still').to(false),
  words('there was|there were').to(true),
).chain((past) =>
  subject.map((about) => {
    if (about.quantifier === 'the' || about.quantifier === 'all') return undefined;
    return claimsOf(about, { kinds: about.kinds, now: {}, filter: {}, pastState: past ? 'created' : undefined });
  }),
);

export const agent: Parser<boolean> = words('the agent|agent').and(either(doNot.to(true), always(false)));

const active = agent.chain((negated) =>
  pending(2).chain((verb) =>
    subject.chain((found) => {
      // "Did not delete any tickets".
      const about =
        negated && JSON.stringify(found.quantifier) === '{"min":1}' ? { ...found, quantifier: 'bare' as const } : found;
      const were =
        about.kinds.some((kind) => predicateOf(kind, verb)) && !/^(open|close|update|void)$/.test(verb)
          ? verb
          : participleOf(verb);
      return deed(about.kinds, were, negated).map((said) => claimsOf(about, said));
    }),
  ),
);

/** The records that do something to others: refunds, for "refunded". */
const doers: Parser<Selection> = phrase((word, _, { evidence: { vocabulary } }) => {
  const kinds = [...vocabulary.kinds.values()].flatMap((kind) => {
    const resource = kind.words.through?.[word];
    return (typeof resource === 'string' && vocabulary.kind(kind.service.name, resource)) || [];
  });
  return kinds.length > 0 ? { kinds: [...new Set(kinds)], filter: {} } : undefined;
}, 1).chain((found) => repeat<Selection>(found, qualifier));

const made = ({ kinds, filter }: Selection): RecordClaim => ({ records: idsOf(kinds), ...filter, were: 'created' });
const [was, inTotal, is] = [words('was|were|has been'), optional('in total|in all'), words('is|was|equals')];
const [theTotal, amount] = [
  words('the total|total|the sum of|the total of|the total amount of|the total amount|total amount|the amount'),
  optional('amount'),
];

const sums = either<Claims>(
  optional('a total of')
    .and(moneyComparison)
    .chain((total) =>
      was
        .and(doers)
        .skip(inTotal)
        .map((found) => [{ ...made(found), total }]),
    ),
  words('nothing|no money')
    .and(was)
    .and(doers)
    .skip(inTheRun)
    .map((found) => [{ ...made(found), count: 0 }]),
  either(
    theTotal.and(doers),
    optional('the')
      .and(doers)
      .skip(ahead(words('amount|total'))),
  )
    .skip(optional('amount|total'))
    .chain((found) => is.and(moneyComparison).map((total) => [{ ...made(found), total }])),
  either(
    theTotal.and(subject).skip(amount),
    subject.skip(words('total')).map((about) => (about.kinds.some((kind) => kind.field('total')) ? undefined : about)),
  ).chain((about) =>
    is.and(moneyComparison).map((total) => claimsOf(about, { kinds: about.kinds, total, filter: {} })),
  ),
);

export const recordClause: Parser<Claims> = either(
  withField,
  subject.chain((about) => remarks(about, remark(about))),
  fieldFirst,
  sums,
  thereIs,
  active,
  twoSubjects,
);
