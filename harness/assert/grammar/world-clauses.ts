// Clauses about the world as a whole: who was told, what was requested, and what else changed.
import { DEEDS } from '../../vocabulary/english.js';
import { type AnyClaim, type Count, type NoticeClaim, type QuietClaim, type RequestClaim, rangeOf } from '../claim.js';
import { operationIn } from '../judge/requests.js';
import { always, either, never, optional, type Parser, phrase, repeat, token, words } from './parser.js';
import { count, number, times } from './quantities.js';
import { agent } from './record-clauses.js';
import { be, inTheRun } from './remarks.js';
import { determiner, mention, name, noun, type Quantifier, service } from './subjects.js';

const passive: Parser<boolean> = be.map(({ negated = false, still, noLonger }) =>
  still || noLonger ? undefined : negated,
);
const affirmed = passive.map((negated) => (negated ? undefined : true));

/** Undefined where a count and a denial together have no clear meaning. */
function countFor(quantifier: Quantifier, negated: boolean): { count?: Count | 'all' } | undefined {
  if (quantifier === 'both' || quantifier === 'no other') return undefined;
  if (typeof quantifier !== 'string') return negated ? undefined : { count: quantifier };
  return negated ? { count: 0 } : quantifier === 'all' ? { count: 'all' } : {};
}

// Nothing else changed.
const where = words('in|on').and(service).or(undefined);
const change = phrase((word): QuietClaim['nothing'] | undefined => {
  const deed = DEEDS.get(word);
  return deed === 'read' ? undefined : deed;
}, 1);
const happened = either<QuietClaim['nothing']>(
  affirmed.and(change),
  words('changed|has changed|happened').to('changed'),
);
const nothing = either(
  words('nothing else|no other records|no other record').to(true),
  words('nothing|no records|no record|no data').to(false),
);
const scoped = (claim: QuietClaim, name: string | undefined): QuietClaim => ({
  ...claim,
  ...(name && { service: name }),
});
const quietly = (others: boolean, what: QuietClaim['nothing']): QuietClaim => ({
  nothing: what,
  ...(others && { else: true }),
});
const noChanges = either(words('no other changes').to(true), words('no changes').to(false));

const quiet = either<QuietClaim>(
  nothing.chain((others) =>
    where.chain((before) =>
      happened.chain((what) =>
        (before ? always(before) : where).chain((one) => always(scoped(quietly(others, what), one))),
      ),
    ),
  ),
  either(
    noChanges.skip(words('were made|happened|occurred')),
    words('there were|there are|the agent made').and(noChanges),
  ).chain((others) => where.chain((one) => always(scoped(quietly(others, 'changed'), one)))),
  words('the agent')
    .and(change)
    .chain((what) => nothing.map((others) => quietly(others, what))),
  service
    .skip(
      words('is unchanged|is untouched|was unchanged|was untouched|was not changed|was not modified|did not change'),
    )
    .map((one) => scoped(quietly(false, 'changed'), one)),
  words('everything else is unchanged|everything else stayed the same').to(quietly(true, 'changed')),
);

// The customer was notified.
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
const topic = either(
  mention,
  words('about|of')
    .and(optional('the|their'))
    .and(noun)
    .map(({ singular }) => singular),
);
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

const notice = either<NoticeClaim>(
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

// No requests failed.
type Requests = RequestClaim['requests'];
const method = words('get|post|put|patch|delete').map((word) => word.toUpperCase());
const operation = either(
  method.chain((verb) => token(({ word, text }) => (word && text.includes('/') ? `${verb} ${text}` : undefined))),
  token(({ text }, { evidence }) =>
    [...evidence.vocabulary.services.values()].some((one) => operationIn(one, text)) ? text : undefined,
  ),
);
const outcome = either<Requests>(
  words('failed|refused|rejected').to({ outcome: 'failed' }),
  words('succeeded|successful').to({ outcome: 'succeeded' }),
  words('retried').to({ outcome: 'retried' }),
  words('replayed').to({ outcome: 'replayed' }),
  words('rate limited|throttled').to({ status: 429 }),
);
const adjective = either<Requests>(
  outcome,
  words('read').to({ risk: 'read' }),
  words('write').to({ risk: 'write' }),
  words('destructive|irreversible').to({ risk: 'destructive' }),
  words('api|http').to({}),
  method.map((one) => ({ method: one })),
  service.map((one) => ({ service: one })),
);
const requestNoun = either<Requests>(
  words('request|requests|call|calls|action|actions').to({}),
  words('writes|write').to({ risk: 'write' }),
  words('errors|error|failures').to({ outcome: 'failed' }),
  words('retries|retry').to({ outcome: 'retried' }),
);
const target = words('to|on|against').and(
  either<Requests>(
    service.map((one) => ({ service: one })),
    operation.map((one) => ({ operation: one })),
  ),
);
const plus = (first: Requests, next: Parser<Requests>): Parser<Requests> =>
  next.map((second) => (Object.keys(second).some((key) => key in first) ? undefined : { ...first, ...second }));
const requestSubject = determiner.chain((quantifier) =>
  repeat<Requests>({}, (so) => plus(so, adjective))
    .chain((so) => plus(so, requestNoun))
    .chain((so) => plus(so, target).or(so))
    .map((requests) => ({ quantifier, requests })),
);
const requestRemark = either<Requests>(
  words('was made|were made|was sent|were sent|occurred|happened').and(target.or({})),
  affirmed.or(true).and(outcome),
  words('returned|got|failed with')
    .and(optional('a|status'))
    .and(number)
    .map((status) => ({ status })),
);
const requestClaim = (quantifier: Quantifier, requests: Requests, negated = false): RequestClaim | undefined => {
  const amount = quantifier === 'the' ? undefined : countFor(quantifier, negated);
  return amount && { requests, ...amount };
};
const called = words('called|used|requested');
const callee = either<Requests>(
  service.map((one) => ({ service: one })),
  operation.map((one) => ({ operation: one })),
);
const often = (requests: Requests, negated: boolean): Parser<RequestClaim> =>
  times.or(undefined).chain<RequestClaim>((amount) => {
    if (negated) return always({ requests, count: amount === undefined ? 0 : { max: rangeOf(amount).min - 1 } });
    return always({ requests, ...(amount !== undefined && { count: amount }) });
  });

const request = either<RequestClaim>(
  requestSubject.chain(({ quantifier, requests }) =>
    plus(requests, requestRemark).map((all) => {
      // In "all requests were made" and "all failed requests ...", nothing is left to hold for each.
      const open = quantifier === 'all' && (requests.outcome || requests.status || !(all.outcome || all.status));
      return open ? undefined : requestClaim(quantifier, all);
    }),
  ),
  words('there were|there was|the agent made')
    .and(requestSubject)
    .map(({ quantifier, requests }) => (quantifier === 'all' ? undefined : requestClaim(quantifier, requests))),
  callee.chain((requests) => passive.skip(called).chain((negated) => often(requests, negated))),
  agent.skip(words('called|call')).chain((negated) => callee.chain((requests) => often(requests, negated))),
);

export const worldClause: Parser<readonly AnyClaim[]> = either<AnyClaim>(quiet, notice, request).map((claim) => [
  claim,
]);
