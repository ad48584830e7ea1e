// What "nothing else changed" looks at: the changes that no claim accounts for, without the side effects of those that one does.
import type { Change } from '../../../runtime/world/changes.js';
import { askedFor } from '../../evidence/asked.js';
import { type Evidence, grouped, type Life, type Step } from '../../evidence/evidence.js';
import { removesSoftly } from '../../evidence/removal.js';
import { changePhrase } from '../../observe/changes.js';
import { matches } from '../../vocabulary/fields.js';
import type { QuietClaim } from '../claim.js';
import type { Account, Judgement } from './truth.js';

export interface Stray extends Step {
  readonly life: Life;
}

interface Claimed {
  readonly life: Life;
  readonly change: Change;
  /** Absent when all of it is. */
  readonly fields?: readonly string[];
}

export function judgeQuiet(evidence: Evidence, claim: QuietClaim, accounts: readonly Account[]): Judgement {
  const strays = otherChanges(evidence, claim.else ? accounts : []).filter(
    ({ change, life, entry }) =>
      (claim.service ?? change.service) === change.service &&
      (claim.among?.includes(life.kind.id) ?? true) &&
      [change.kind, 'changed', removesSoftly(life, { change, entry }) && 'deleted'].includes(claim.nothing),
  );
  return {
    pass: strays.length === 0,
    recorded: strays.length === 0 ? ['nothing'] : strays.map(strayPhrase),
    accounts: [],
    restsOn: claim.service === undefined ? [...evidence.vocabulary.services.keys()] : [claim.service],
  };
}

export function strayPhrase({ life, change, entry }: Stray): string {
  return `${change.service}: ${changePhrase(life.kind, change, entry)}`;
}

/** Changes that were undone later are among them. */
export function otherChanges(evidence: Evidence, accounts: readonly Account[]): Stray[] {
  const byChange = grouped(accounts, ({ change }) => [change]);
  /** What the clock does to these, such as settling a refund, follows from their making. */
  const made = new Set<Life>();

  return evidence.entries.flatMap((entry) => {
    const steps = entry.changes.flatMap((change) => {
      const life = evidence.lifeOf(change);
      // A request that purges the books did so on purpose.
      const isPurge = change.kind === 'deleted' && entry.method === 'DELETE';
      return life && (life.kind.words.role !== 'bookkeeping' || isPurge) ? [{ entry, change, life }] : [];
    });
    const claimed = steps.flatMap(({ change, life }): Claimed[] => {
      if (entry.kind === 'timer' && made.has(life)) return [{ life, change }];
      const found = byChange.get(change);
      if (!found) return [];
      return [
        {
          life,
          change,
          fields: found.some(({ fields }) => !fields) ? undefined : found.flatMap(({ fields = [] }) => fields),
        },
      ];
    });
    const strays = steps.flatMap((step) => strayIn(evidence, step, claimed) ?? []);
    for (const { life, change } of steps) {
      if (change.kind === 'created' && !strays.some((stray) => stray.life === life)) made.add(life);
    }
    return strays;
  });
}

/** The part of a change that is neither claimed nor a side effect of what the same request was claimed to do. */
function strayIn(evidence: Evidence, step: Stray, claimed: readonly Claimed[]): Stray | undefined {
  const { entry, change, life } = step;
  if (claimed.length === 0) return step;
  const mine = claimed.find((one) => one.change === change);
  const narrowed = (fields: readonly string[]) =>
    fields.length > 0 ? { ...step, change: { ...change, fields } } : undefined;
  const asked = (change.fields ?? []).filter(askedFor(entry, ...evidence.causesOf(entry)));
  if (mine) return mine.fields && narrowed(asked.filter((field) => !mine.fields?.includes(field)));

  const isPartOfNew = claimed.some((one) => one.change.kind !== 'updated' && evidence.wholeOf(life) === one.life);
  if (isPartOfNew) return undefined;
  // A cancellation books a refund without money, or a reversal that the cancelled record points to.
  const follows = (one: Claimed): boolean => one.life.kind !== life.kind || evidence.linksOf(one.life).includes(life);
  if (!change.before && life.kind.isVoid(life.latest) && claimed.every(follows)) return undefined;
  if (life.kind.words.role === 'act' || claimed.some((one) => one.life.kind === life.kind)) return step;

  const isTarget = evidence.vocabulary.services.get(entry.service)?.targetOf(entry.operation) === life.kind.name;
  if (change.kind !== 'updated') {
    // A payment's charge cannot be made without its intent.
    const isMeans = claimed.some(
      (one) =>
        one.change.kind === 'created' && !one.life.kind.words.partOf && evidence.linksOf(one.life).includes(life),
    );
    return isTarget && !isMeans ? step : undefined;
  }
  const isWhole = claimed.some((one) => evidence.wholeOf(one.life) === life);
  const moved = (change.fields ?? []).filter((field) => field === life.kind.machine?.field && isTarget);
  // An act is the result of a cancellation, never its cause.
  const reached = claimed.every((one) => one.life.kind.words.role === 'act') ? statesReached(step) : [];
  return narrowed([...new Set([...(isTarget || isWhole ? asked : []), ...moved, ...reached])]);
}

function statesReached({ life, change: { before, after } }: Stray): string[] {
  const states = Object.values(life.kind.words.states ?? {});
  return states.flatMap(({ when }) => (matches(after, when) && !matches(before, when) ? Object.keys(when) : []));
}
