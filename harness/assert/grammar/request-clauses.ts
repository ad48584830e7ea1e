// "No requests failed", and its kind.
import { type RequestClaim, rangeOf } from '../claim.js';
import { operationIn } from '../judge/requests.js';
import { always, either, optional, type Parser, repeat, token, words } from './parser.js';
import { service } from './qualifiers.js';
import { number, times } from './quantities.js';
import { agent } from './record-clauses.js';
import { affirmed, passive } from './remarks.js';
import { countFor, determiner, type Quantifier } from './subjects.js';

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

export const requestClause = either<RequestClaim>(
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
