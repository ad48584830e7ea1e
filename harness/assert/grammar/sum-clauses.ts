// "At most $100 was refunded", and its kind.
import type { RecordClaim } from '../claim.js';
import { type Claims, claimsOf, idsOf } from './meaning.js';
import { ahead, either, optional, type Parser, phrase, repeat, words } from './parser.js';
import { qualifier, type Selection } from './qualifiers.js';
import { moneyComparison } from './quantities.js';
import { inTheRun } from './remarks.js';
import { subject } from './subjects.js';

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

export const sumClause = either<Claims>(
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
