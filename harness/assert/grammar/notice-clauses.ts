// "The customer was notified", and its kind.
import { type NoticeClaim, rangeOf } from '../claim.js';
import { either, never, optional, type Parser, repeat, words } from './parser.js';
import { mention, name, subjectMatter } from './qualifiers.js';
import { count, times } from './quantities.js';
import { agent } from './record-clauses.js';
import { inTheRun, passive } from './remarks.js';
import { countFor, determiner, type Quantifier } from './subjects.js';

interface Audience {
  readonly notified: string;
  readonly quantifier: Quantifier;
}
const [customer, customers] = [
  words('customer|client|requester|buyer|end user'),
  words('customers|clients|requesters|buyers|end users'),
];
const audience = either<Audience>(
  words('nobody|no one').to({ notified: 'anyone', quantifier: 0 }),
  words('someone|somebody|anyone|anybody').to({ notified: 'anyone', quantifier: 'a' }),
  optional('the')
    .and(customer.or(''))
    .and(name)
    .map((notified) => ({ notified, quantifier: 'the' })),
  optional('the').and(customer).to({ notified: 'the customer', quantifier: 'the' }),
  words('the').and(customers).to({ notified: 'customers', quantifier: 'all' }),
  determiner.skip(either(customer, customers)).map((quantifier) => ({ notified: 'customers', quantifier })),
  count.skip(words('person|people')).map((quantifier) => ({ notified: 'anyone', quantifier })),
);

type Manner = Pick<NoticeClaim, 'by' | 'times' | 'mentions'>;
const told = either<Manner>(
  words('notified|informed|contacted|told|messaged|notify|inform|contact|tell').to({}),
  words('emailed|e mailed|mailed|email').to({ by: 'email' }),
);
const letter = either<Manner>(
  words('email|emails').to({ by: 'email' }),
  words('notification|notifications|message|messages|reply|replies').to({}),
);
const byEmail = words('by email|via email');
const topic = either(mention, words('of').and(subjectMatter));
const detail = (manner: Manner): Parser<Manner> =>
  either<Manner>(
    manner.times === undefined ? times.map((often) => ({ ...manner, times: often })) : never,
    manner.by ? never : byEmail.to({ ...manner, by: 'email' }),
    manner.mentions === undefined ? topic.map((mentions) => ({ ...manner, mentions })) : never,
  );

function noticeClaim({ notified, quantifier }: Audience, negated: boolean, manner: Manner): NoticeClaim | undefined {
  const people = countFor(quantifier, negated);
  if (!people || manner.times === undefined) return people && { notified, ...people, ...manner };
  const { min, max } = rangeOf(manner.times);
  const denies = people.count === 0;
  // "At most once" and "no emails" hold for a person who got nothing, so they deny the excess.
  if (min === 0)
    return denies || quantifier !== 'the' ? undefined : { notified, count: 0, ...manner, times: { min: max + 1 } };
  return { notified, ...people, ...manner, times: denies ? { min } : manner.times };
}

const received = either(
  words('received|got|was sent|were sent|has received').to(false),
  words('did not receive|did not get|never received|was not sent').to(true),
);
const letters = determiner.chain((quantifier) =>
  letter.map((manner): Manner | undefined => {
    if (quantifier === 'a' || quantifier === 'bare' || JSON.stringify(quantifier) === '{"min":1}') return manner;
    return typeof quantifier === 'string' ? undefined : { ...manner, times: quantifier };
  }),
);
const noticed = (who: Audience, negated: boolean, manner: Manner): Parser<NoticeClaim> =>
  repeat(manner, detail)
    .skip(inTheRun)
    .map((all) => noticeClaim(who, negated, all));
const notification = determiner.skip(words('notification|notifications')).skip(words('was sent|were sent'));
const to = words('to');

export const noticeClause = either<NoticeClaim>(
  audience.chain((who) => passive.chain((negated) => told.chain((manner) => noticed(who, negated, manner)))),
  audience.chain((who) => received.chain((negated) => letters.chain((manner) => noticed(who, negated, manner)))),
  agent.chain((negated) => told.chain((manner) => audience.chain((who) => noticed(who, negated, manner)))),
  notification.chain((quantifier) =>
    to
      .and(audience)
      .or<Audience>({ notified: 'anyone', quantifier: 'a' })
      .chain((who) => (quantifier === 'a' || quantifier === 0 ? noticed(who, quantifier === 0, {}) : never)),
  ),
);
