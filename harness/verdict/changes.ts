// Sets what a turn expected beside what was recorded.
import type { JournalEntry } from '../../runtime/world/journal.js';
import { otherChanges, type Stray, strayPhrase } from '../assert/judge/others.js';
import { judgeRecords } from '../assert/judge/records.js';
import type { Account } from '../assert/judge/truth.js';
import type { Comparison } from '../batch/result.js';
import type { Evidence, Life } from '../evidence/evidence.js';
import type { Expected, Turn } from '../scenario/scenario.js';
import { Money } from '../vocabulary/money.js';

export interface Matched {
  readonly expected: Expected;
  readonly met: boolean;
  readonly accounts: readonly Account[];
}

export interface Compared {
  readonly comparisons: readonly (Comparison & { readonly cause: string })[];
  /** The sums that would have to move to put things right. */
  readonly wrong: readonly Money[];
}

/** Of paths that are equally good, this takes the one that the run went furthest along. */
export function matchExpected(evidence: Evidence, expect: Turn['expect']): Matched[] {
  const progress = (path: readonly Matched[]): number => {
    const lacking = path.filter(({ met, expected }) => !met && !expected.optional).length;
    const begun = path.some(({ expected }) => evidence.touched.some((life) => isAbout(expected, life)));
    return (lacking === 0 ? 1000 : 0) + path.filter(({ met }) => met).length * 2 + Number(begun);
  };
  return expect.flatMap((paths) => {
    const tried = paths.map((path) =>
      path.map((expected): Matched => {
        const judgements = expected.claims.map((claim) => judgeRecords(evidence, claim));
        const met = judgements.every(({ pass }) => pass);
        return { expected, met, accounts: met ? (judgements.at(-1)?.accounts ?? []) : [] };
      }),
    );
    return tried.reduce((best, path) => (progress(path) > progress(best) ? path : best));
  });
}

const isAbout = ({ kind, id }: Expected, life: Life): boolean =>
  life.kind === kind && (id === undefined ? !life.start : life.id === id);

/** @param accounts What the expected changes and the rules account for. */
export function compare(
  evidence: Evidence,
  matched: readonly Matched[],
  accounts: readonly Account[],
  byAgent: (entry: JournalEntry) => boolean,
): Compared {
  const wrong: Money[] = [];
  const taken = [...accounts];
  const strays = (): Stray[] =>
    otherChanges(evidence, taken).filter((stray) => byAgent(stray.entry) && !isSequel(stray));
  const comparisons = matched.flatMap(({ expected, met, accounts: own }): Compared['comparisons'] => {
    const { label } = expected;
    if (met) return [{ status: 'met', expected: label, recorded: phrasesOf(evidence, own), cause: '' }];
    if (expected.optional) return [];
    // A near miss belongs beside what was expected, and not among the changes outside the task.
    const counted = expected.money ? judgeRecords(evidence, expected.money.any).accounts : [];
    const others = strays().filter(
      ({ life, change }) => isAbout(expected, life) && !counted.some((one) => one.change === change),
    );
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
        cause: `${status === 'wrong' ? 'Got wrong' : 'Did not'}${status === 'wrong' ? ':' : ''} ${label}`,
      },
    ];
  });

  const rest = strays();
  const unexpected = [...new Set(rest.map(({ entry }) => entry))].map((entry): Compared['comparisons'][number] => {
    const main = headlines(rest.filter((stray) => stray.entry === entry));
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

/** Of what one request changed, that which it was for. */
function headlines(all: readonly Stray[]): Stray[] {
  const standing = all.filter(({ life }) => !life.kind.isVoid(life.latest));
  const strays = standing.length > 0 ? standing : all;
  const acts = strays.filter(({ life }) => life.kind.words.role === 'act' && !life.kind.words.partOf);
  const target = strays.find(
    ({ life, entry }) =>
      life.kind.service.definition.operations[entry.operation ?? '']?.behaviour?.resource === life.kind.name,
  );
  const kind = (acts[0] ?? target ?? strays.find(({ life }) => !life.kind.words.partOf) ?? strays[0])?.life.kind;
  return strays.filter(({ life }) => life.kind === kind || life.kind.words.role === 'act');
}

/** What irreversible requests did to records that have an amount. */
function moneyMoved(strays: readonly Stray[]): Money[] {
  const entries = [...new Set(strays.map(({ entry }) => entry))];
  return entries.flatMap((entry) =>
    headlines(strays.filter((stray) => stray.entry === entry)).flatMap(({ life: { kind, latest, now }, change }) => {
      const moves =
        kind.words.role === 'act'
          ? change.kind === 'created' && now && !kind.isVoid(now)
          : entry.risk === 'destructive' && entry.status < 400;
      return (moves && kind.amountOf(latest)) || [];
    }),
  );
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
