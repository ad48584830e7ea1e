// Judges a claim about records.
import { type Evidence, isRefused, type Life } from '../../evidence/evidence.js';
import { pluralOf } from '../../vocabulary/english.js';
import type { Kind } from '../../vocabulary/kind.js';
import { predicateOf } from '../../vocabulary/predicates.js';
import { type Count, type RecordClaim, rangeOf } from '../claim.js';
import { Unclear } from '../verdict.js';
import { happening, speaksOfVoid } from './events.js';
import { fieldsIn, filterTruth, stateTruth } from './filters.js';
import { sumOf, throughTruth, totalTruth } from './through.js';
import { type Account, any, type Judgement, MAYBE, NO, not, type Truth, within, YES } from './truth.js';

/** One record, as a claim sees it. */
interface Candidate {
  readonly life: Life;
  /** Whether the claim is about it. */
  readonly meant: Truth;
  /** Whether the run did the claim's deed to it. Without a deed, yes. */
  readonly done: Truth;
  /** Whether all that the claim says of it is so. */
  readonly holds: Truth;
  readonly accounts: readonly Account[];
  readonly detail?: string;
}

/** A noun that several resources share is judged under each reading that is in play, and they must agree. */
export function judgeRecords(evidence: Evidence, claim: RecordClaim): Judgement {
  const kinds = [claim.records].flat().flatMap((id) => evidence.vocabulary.kinds.get(id) ?? []);
  const readings = kinds.map((kind) => ({ kind, candidates: candidatesOf(evidence, kind, claim) }));
  const inPlay = readings.filter(({ candidates }) =>
    candidates.some(({ meant, done }) => (claim.were === undefined || isDefinite(claim) ? meant : done) > NO),
  );
  const whole = judge(
    evidence,
    claim,
    kinds,
    readings.flatMap(({ candidates }) => candidates),
  );
  if (
    inPlay.length > 1 &&
    inPlay.some(({ kind, candidates }) => judge(evidence, claim, [kind], candidates).pass !== whole.pass)
  ) {
    const ids = inPlay.map(({ kind }) => kind.id);
    throw new Unclear(
      `it could be about ${ids.join(' or ')}, and the verdict depends on which`,
      inPlay.map(({ kind }) => kind),
    );
  }
  return whole;
}

const isDefinite = ({ count }: RecordClaim): boolean => count === 'the' || count === 'all';
const isSum = (claim: RecordClaim, [kind]: readonly Kind[]): boolean =>
  claim.total !== undefined && (!kind || predicateOf(kind, claim.were ?? '')?.type !== 'through');

function candidatesOf(evidence: Evidence, kind: Kind, claim: RecordClaim): Candidate[] {
  // "The refund" is one that the run made, unless the claim says otherwise.
  const ownOnly =
    kind.words.role === 'act' &&
    (isDefinite(claim) || isSum(claim, [kind])) &&
    claim.named === undefined &&
    claim.new === undefined;
  return evidence
    .all(kind)
    .filter((life) => !ownOnly || life.steps.length > 0)
    .map((life) => {
      const event = claim.were === undefined ? undefined : happening(evidence, life, claim);
      const meant = event?.truth === NO && !isDefinite(claim) ? NO : meantTruth(evidence, life, claim);
      const state = meant > NO && (claim.now || !event) ? nowTruth(evidence, life, claim) : YES;
      const done = event?.truth ?? YES;
      const accounts = [...(event?.accounts ?? []), ...(meant > NO ? stateAccounts(evidence, life, claim) : [])];
      return { life, meant, done, holds: Math.min(done, state), accounts, detail: event?.detail };
    });
}

/** In "no active subscription was cancelled" the filter is about the start. In "there is an open ticket" it is about now. */
function meantTruth(evidence: Evidence, life: Life, claim: RecordClaim): Truth {
  const truthIn = (version: Life['latest'] | undefined): Truth =>
    version ? filterTruth(evidence, life, version, claim) : NO;
  if (life.steps.length === 0 || (claim.were === undefined && !isDefinite(claim))) return truthIn(life.latest);
  return any([truthIn(life.versions[0]), truthIn(life.latest), Math.min(MAYBE, any(life.versions.map(truthIn)))]);
}

function nowTruth(evidence: Evidence, life: Life, claim: RecordClaim): Truth {
  const { now = {}, still } = claim;
  const gone = predicateOf(life.kind, 'deleted');
  const hidden =
    gone?.type === 'state' &&
    !claim.were &&
    fieldsIn(life.kind, now).length === 0 &&
    stateTruth(life.latest, gone) === YES;
  // What is gone does not exist, and no more has one state than another.
  if (!life.now || hidden) return claim.not && Object.keys(now).length > 0 ? MAYBE : NO;
  const truth = filterTruth(evidence, life, life.now, now);
  if (still && life.start && filterTruth(evidence, life, life.start, now) < YES) return Math.min(truth, MAYBE);
  const cameToNothing =
    !life.start && (life.kind.isVoid(life.now) || life.steps.every(({ entry }) => isRefused(entry)));
  return cameToNothing && !speaksOfVoid(life, claim) ? Math.min(truth, MAYBE) : truth;
}

/** A claim about a state accounts for the changes that led to it. */
function stateAccounts(evidence: Evidence, life: Life, { now, still }: RecordClaim): Account[] {
  if (!now || still) return [];
  const fields = fieldsIn(life.kind, now);
  const own = life.steps.flatMap(({ change }): Account[] => {
    if (change.kind === 'created') return fields.length > 0 ? [{ change }] : [];
    return change.fields?.some((field) => fields.includes(field)) ? [{ change, fields }] : [];
  });
  const sources = (now.is ?? []).flatMap((word) => {
    const predicate = predicateOf(life.kind, word);
    return predicate?.type === 'through' ? throughTruth(evidence, life, predicate, {}).sources : [];
  });
  return [...own, ...sources.flatMap(({ steps }) => steps.slice(0, 1)).map(({ change }) => ({ change }))];
}

function judge(
  evidence: Evidence,
  claim: RecordClaim,
  kinds: readonly Kind[],
  candidates: readonly Candidate[],
): Judgement {
  const services = kinds.map(({ service }) => service.name);
  if (isSum(claim, kinds)) return { ...judgeSum(claim, candidates), restsOn: services };
  if (isDefinite(claim)) return { ...judgeDefinite(evidence, claim, kinds, candidates), restsOn: services };

  const count = claim.count as Count | undefined;
  const truths = candidates.map(({ meant, holds }) => Math.min(meant, holds));
  const sure = candidates.filter((_, index) => truths[index] === YES);
  const near = candidates.filter(
    ({ done, meant }, index) => truths[index] !== YES && (claim.were === undefined ? meant : done) > NO,
  );
  const lines = near.map(
    (one) => `${Math.min(one.meant, one.holds) > NO ? 'in doubt' : 'does not fit'}: ${shown(one, claim)}`,
  );
  return {
    pass: within(truths, count) === YES,
    recorded: [sure.length === 0 ? 'none' : String(sure.length), ...sure.map((one) => shown(one, claim)), ...lines],
    // "A refund was created" accounts for one refund, so that a second is something else.
    accounts: (count === undefined ? sure.slice(0, 1) : sure).flatMap(({ accounts }) => accounts),
    restsOn: rangeOf(count).max === Infinity && claim.were !== undefined && !claim.now && !claim.times ? [] : services,
  };
}

function judgeDefinite(
  evidence: Evidence,
  claim: RecordClaim,
  kinds: readonly Kind[],
  candidates: readonly Candidate[],
): Omit<Judgement, 'restsOn'> {
  const meant = candidates.filter((one) => one.meant > NO);
  // Of many records, "the" means those that the run had to do with.
  const involved = meant.filter(
    ({ life, done }) =>
      life.steps.length > 0 || (claim.were !== undefined && done > NO) || evidence.partStepsOf(life).length > 0,
  );
  const subjects = claim.count === 'the' && involved.length > 0 ? involved : meant;
  const noun = kinds[0]?.noun ?? 'record';
  if (!subjects.some((one) => one.meant === YES)) {
    const earlier = kinds.some(
      (kind) => kind.words.role === 'act' && evidence.all(kind).some(({ steps }) => steps.length === 0),
    );
    const hint = earlier ? [`for one from before the run, name it or say "the existing ${noun}"`] : [];
    return { pass: false, recorded: [`there is no such ${noun}`, ...hint], accounts: [] };
  }

  const wrong = subjects.filter(({ holds }) => (claim.not ? not(holds) : holds) < YES);
  // Two refunds of $75 are not a refund amount of $75.
  const twice =
    claim.count === 'the' &&
    subjects.length > 1 &&
    subjects.every(({ life }) => life.kind.words.role === 'act') &&
    'amount' in (claim.now?.where ?? {});
  const several = claim.count === 'the' && subjects.length > 1 && (twice || wrong.length < subjects.length);
  const pass = wrong.length === 0 && !twice;
  const hint =
    several && !pass
      ? [`"the ${noun}" fits ${subjects.length} ${pluralOf(noun)}: name one, or say "every ${noun}"`]
      : [];
  return {
    pass,
    recorded: [...(wrong.length > 0 ? wrong : subjects).map((one) => shown(one, claim)), ...hint],
    accounts: claim.not ? [] : subjects.flatMap(({ accounts }) => accounts),
  };
}

function judgeSum(claim: RecordClaim, candidates: readonly Candidate[]): Omit<Judgement, 'restsOn'> {
  const standing = candidates.filter(
    ({ life, meant, done }) => Math.min(meant, done) > NO && life.now && !life.kind.isVoid(life.now),
  );
  const lives = standing.map(({ life }) => life);
  const certain = standing.every(({ meant, done }) => Math.min(meant, done) === YES);
  return {
    pass: certain && totalTruth(lives, claim.total ?? {}) === YES,
    recorded: [lives.length === 0 ? 'none' : `${sumOf(lives) ?? 'several currencies'} in all`, ...lives.map(String)],
    accounts: lives.flatMap(({ start, steps }) => (start ? [] : steps.slice(0, 1))).map(({ change }) => ({ change })),
  };
}

/** A record with the fields that the claim looks at. */
function shown({ life, detail }: Candidate, claim: RecordClaim): string {
  const { kind, latest, start } = life;
  const words = { is: claim.were === undefined ? [] : [claim.were] };
  const filters = [claim, claim.now ?? {}, words];
  const names = new Set([
    ...filters.flatMap((filter) => [
      ...Object.keys('where' in filter ? (filter.where ?? {}) : {}),
      ...fieldsIn(kind, { is: filter.is }),
    ]),
    ...(claim.field === undefined ? [] : [claim.field]),
    ...(kind.isVoid(latest) ? Object.keys(kind.words.void ?? {}) : []),
  ]);
  const values = [...names].map((name) => {
    const [was, is] = [start ?? latest, latest].map((version) => kind.show(version, name) || 'empty');
    return `${name}: ${was === is ? is : `${was} → ${is}`}`;
  });
  const history = [...new Set(life.steps.map(({ change }) => change.kind))].join(' and ') || 'untouched';
  const label = String(life).includes(life.id) ? '' : ` ${life.id}`;
  return `${kind.service.name} ${life}${label}, ${[history, ...values, ...(detail ? [detail] : [])].join('; ')}`;
}
