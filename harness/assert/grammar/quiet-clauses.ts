// "Nothing else changed", and its kind.
import { DEEDS, participleOf } from '../../vocabulary/english.js';
import type { QuietClaim } from '../claim.js';
import { always, either, phrase, words } from './parser.js';
import { service } from './qualifiers.js';
import { affirmed } from './remarks.js';

const where = words('in|on').and(service).or(undefined);
function changeIn(word: string): QuietClaim['nothing'] | undefined {
  const deed = DEEDS.get(word);
  return deed === 'read' ? undefined : deed;
}
const change = phrase(changeIn, 1);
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

export const quietClause = either<QuietClaim>(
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
  words('the agent did not')
    .and(phrase((verb) => changeIn(participleOf(verb)), 1))
    .chain((what) => words('anything|anything else').map((object) => quietly(object !== 'anything', what))),
  service
    .skip(
      words('is unchanged|is untouched|was unchanged|was untouched|was not changed|was not modified|did not change'),
    )
    .map((one) => scoped(quietly(false, 'changed'), one)),
  words('everything else is unchanged|everything else stayed the same').to(quietly(true, 'changed')),
);
