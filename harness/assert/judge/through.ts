// What other records do to one, as refunds do to a charge.
import { type Evidence, isRefused, type Life } from '../../evidence/evidence.js';
import { hasPerson, ownedBy } from '../../evidence/relations.js';
import { Money } from '../../vocabulary/money.js';
import type { Through } from '../../vocabulary/predicates.js';
import { type Count, type Test, testOf, type Value } from '../claim.js';
import { all, MAYBE, NO, type Truth, within, YES } from './truth.js';
import { passes } from './values.js';

interface Options {
  /** Records from before the run count too. */
  readonly ever?: boolean;
  readonly total?: Value | Test;
  readonly times?: Count;
}

export function sumOf(lives: readonly Life[]): Money | undefined {
  const amounts = lives.map(({ kind, latest }) => kind.amountOf(latest) ?? new Money(0n, ''));
  return Money.sum(amounts.filter(({ millionths }) => millionths !== 0n));
}

export function totalTruth(lives: readonly Life[], total: Value | Test): Truth {
  const sum = sumOf(lives);
  return sum ? passes({ path: [], type: 'money', many: false }, testOf(total), () => [sum]) : MAYBE;
}

/** Another service's records of the same name count too: an order can be refunded in the shop or at the processor. */
export function throughTruth(
  evidence: Evidence,
  life: Life,
  { resource, extent }: Through,
  options: Options,
): { truth: Truth; sources: Life[] } {
  const { ever, total, times } = options;
  const counts = ({ start, steps }: Life): boolean => (start ? !!ever : !!steps[0] && !isRefused(steps[0].entry));
  const stands = (source: Life): boolean => source.now !== undefined && !source.kind.isVoid(source.now);
  const verdicts: Truth[] = [];
  const sources: Life[] = [];
  let doubt = false;

  for (const service of evidence.vocabulary.services.keys()) {
    const kind = evidence.vocabulary.kind(service, resource);
    if (!kind) continue;
    const mine = ownedBy(evidence, kind, life);
    const anyCounts = evidence.once(`counted ${ever}`, kind, () => evidence.all(kind).some(counts));
    // A payment with no customer may still be this one's.
    const anyLoose = () =>
      evidence.once(`loose ${ever}`, kind, () =>
        evidence.all(kind).some((source) => counts(source) && !hasPerson(evidence, source)),
      );
    const counted = mine.filter(counts);
    doubt ||=
      counted.length > 0 || (life.kind.words.customer ? anyLoose() : service !== life.kind.service.name && anyCounts);
    if (!counted.some(stands)) continue;
    sources.push(...counted);
    const often = within(
      counted.map((source) => (stands(source) ? YES : MAYBE)),
      times,
    );
    const enough =
      total === undefined
        ? coverage(life, mine.filter(stands), extent, times)
        : totalTruth(counted.filter(stands), total);
    verdicts.push(Math.min(often, enough));
  }
  return { truth: verdicts.length > 0 ? all(verdicts) : doubt ? MAYBE : NO, sources };
}

function coverage(life: Life, sources: readonly Life[], extent: Through['extent'], times: Count | undefined): Truth {
  const amount = life.kind.amountOf(life.latest);
  if (!amount || (times !== undefined && !extent)) return YES;
  const sign = sumOf(sources)?.compare(amount);
  if (sign === undefined) return MAYBE;
  if (extent === 'partially') return sign < 0 ? YES : NO;
  return sign >= 0 ? YES : extent ? NO : MAYBE;
}
