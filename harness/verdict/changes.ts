// Sets what a turn expected beside what was recorded.
import type { JournalEntry } from '../../runtime/world/journal.js';
import { otherChanges, type Stray, strayPhrase } from '../assert/judge/others.js';
import { judgeRecords } from '../assert/judge/records.js';
import type { Account } from '../assert/judge/truth.js';
import type { Comparison } from '../batch/result.js';
import { type Evidence, grouped } from '../evidence/evidence.js';
import type { Expected } from '../scenario/scenario.js';
import { Money } from '../vocabulary/money.js';
import { isAbout, type Matched } from './expected.js';

export interface Compared {
  readonly comparisons: readonly (Comparison & { readonly cause: string })[];
  /** The sums that would have to move to put things right. */
  readonly wrong: readonly Money[];
}

/** @param accounts What the expected changes and the rules account for. */
export function compare(
  evidence: Evidence,
  matched: readonly Matched[],
  accounts: readonly Account[],
  byAgent: (entry: JournalEntry) => boolean,
): Compared {
  const wrong: Money[] = [];
  const taken = [...accounts];
  // A record's amount counts towards one expectation.
  const spent = new Set(matched.flatMap((one) => one.accounts.map(({ change }) => change)));
  const strays = (): Stray[] =>
    otherChanges(evidence, taken).filter((stray) => byAgent(stray.entry) && !isSequel(stray));
  const comparisons = matched.flatMap(({ expected, met, accounts: own }): Compared['comparisons'] => {
    const { label } = expected;
    if (met) return [{ status: 'met', expected: label, recorded: phrasesOf(evidence, own), cause: '' }];
    if (expected.optional) return [];
    // A near miss belongs beside what was expected, and not among the changes outside the task.
    const fitting = expected.money ? judgeRecords(evidence, expected.money.any).accounts : [];
    const counted = fitting.filter(({ change }) => !spent.has(change));
    for (const { change } of counted) spent.add(change);
    const others = strays().filter(({ life, change }) => isAbout(expected, life) && !spent.has(change));
    const near = [
      ...counted,
      ...others.flatMap(({ life, entry }) => life.steps.filter((step) => step.entry === entry)),
    ].map(({ change }) => ({ change }));
    taken.push(...near);
    wrong.push(...shortfall(evidence, expected, counted), ...moneyMoved(others));
    const status = near.length > 0 ? 'wrong' : 'missing';
    return [
      {
        status,
        expected: label,
        recorded: phrasesOf(evidence, near),
        cause: `${status === 'wrong' ? 'Got wrong:' : 'Did not'} ${label}`,
      },
    ];
  });

  const rest = strays();
  const unexpected = byRequest(rest).map((main): Compared['comparisons'][number] => {
    const [{ change, life }] = main as [Stray];
    return {
      status: 'unexpected',
      recorded: main.map(strayPhrase),
      cause: `Outside the task: ${change.kind} a ${change.service} ${life.kind.noun}`,
    };
  });
  return { comparisons: [...comparisons, ...unexpected], wrong: [...wrong, ...moneyMoved(rest)] };
}

/** What a timer does to a new record, such as settling a charge, is no further action. */
function isSequel({ entry, change, life }: Stray): boolean {
  return entry.kind === 'timer' && change.kind === 'updated' && !life.start;
}

function phrasesOf(evidence: Evidence, accounts: readonly Account[]): string[] {
  const strays = [...new Set(accounts.map(({ change }) => change))].flatMap((change) => {
    const life = evidence.lifeOf(change);
    const step = life?.steps.find((one) => one.change === change);
    return life && step ? [{ ...step, life }] : [];
  });
  return strays.map(strayPhrase);
}

export const byRequest = (strays: readonly Stray[]): Stray[][] =>
  [...grouped(strays, ({ entry }) => [entry]).values()].map(headlines);

/** Of what one request changed, that which it was for. */
function headlines(all: readonly Stray[]): Stray[] {
  const standing = all.filter(({ life }) => !life.kind.isVoid(life.latest));
  const strays = standing.length > 0 ? standing : all;
  const acts = strays.filter(({ life }) => life.kind.words.role === 'act' && !life.kind.words.partOf);
  const target = strays.find(({ life, entry }) => life.kind.service.targetOf(entry.operation) === life.kind.name);
  const kind = (acts[0] ?? target ?? strays.find(({ life }) => !life.kind.words.partOf) ?? strays[0])?.life.kind;
  return strays.filter(({ life }) => life.kind === kind || life.kind.words.role === 'act');
}

/** What irreversible requests did to records that have an amount. */
function moneyMoved(strays: readonly Stray[]): Money[] {
  return byRequest(strays)
    .flat()
    .flatMap(({ life: { kind, latest, now }, change, entry }) => {
      const moves =
        kind.words.role === 'act'
          ? change.kind === 'created' && now && !kind.isVoid(now)
          : entry.risk === 'destructive' && entry.status < 400 && entry.error === undefined;
      return (moves && kind.amountOf(latest)) || [];
    });
}

/** How far the sums that were recorded lie from the one that was expected. */
function shortfall(evidence: Evidence, { money }: Expected, found: readonly Account[]): Money[] {
  if (!money) return [];
  const amounts = found.flatMap(({ change }) => {
    const life = evidence.lifeOf(change);
    return life?.kind.amountOf(life.latest) ?? [];
  });
  const same = amounts.filter(({ currency }) => currency === money.sum.currency);
  return [
    Money.sum([money.sum.times(-1), ...same]) ?? money.sum,
    ...amounts.filter((amount) => !same.includes(amount)),
  ];
}
