// What one entry of the journal did, in words.
import type { Behaviour } from '../../runtime/definition.js';
import { type Fields, isFields, own, valueAt } from '../../runtime/json.js';
import { counted, shortened } from '../../runtime/text.js';
import type { Change } from '../../runtime/world/changes.js';
import type { JournalEntry } from '../../runtime/world/journal.js';
import { failureOf, isGraphql, recordsShown } from '../evidence/answers.js';
import { askedFor } from '../evidence/asked.js';
import type { Evidence } from '../evidence/evidence.js';
import { capital, isParticiple, pluralOf, singularOf, spoken } from '../vocabulary/english.js';
import { matches } from '../vocabulary/fields.js';
import type { Kind } from '../vocabulary/kind.js';
import { predicatesOf } from '../vocabulary/predicates.js';

const MOST_CHANGES = 3;
const MOST_FIELDS = 3;
const LONGEST_ERROR = 200;
const INTRANSITIVE = /^(succeeded|failed|waited)$/;
const ATTEMPTS = {
  create: 'create',
  read: 'retrieve',
  update: 'update',
  upsert: 'save',
  delete: 'delete',
  list: 'list',
};

/** Undefined for a timer that only kept the books. */
export function phraseOf(evidence: Evidence, entry: JournalEntry): string | undefined {
  if (entry.kind === 'webhook') {
    const delivered = entry.status >= 200 && entry.status < 300;
    return `${delivered ? 'Delivered' : 'Failed to deliver'} webhook to ${entry.path}${entry.status ? ` (${entry.status})` : ''}`;
  }
  const { behaviour } =
    own(evidence.vocabulary.services.get(entry.service)?.definition.operations, entry.operation ?? '') ?? {};
  const kind = behaviour && evidence.vocabulary.kind(entry.service, behaviour.resource);
  if (entry.kind === 'timer')
    return entry.status >= 400 ? `The timer ${entry.operation} failed` : changesPhrase(evidence, entry);

  const failure = failureOf(entry);
  if (failure !== undefined) {
    const failed = `Failed${attemptOf(behaviour, kind)} (${entry.status})${failure && `: ${shortened(failure, LONGEST_ERROR)}`}`;
    // One field of a GraphQL document can fail while another writes.
    const done = isGraphql(entry) && changesPhrase(evidence, entry);
    return done ? `${done}. ${failed}` : failed;
  }
  const answer = valueAt(entry.response, behaviour?.output ?? []);
  const record = kind && isFields(answer) ? described(evidence, kind, answer) : undefined;
  if (entry.replayed) return `Replayed the earlier answer${record ? ` (${record})` : ''}; nothing changed`;
  if (entry.tier === 'stub') return `Answered by a stub${entry.risk === 'read' ? '' : '; nothing was stored'}`;
  if (entry.risk !== 'read') {
    const queued = entry.changes.length > 0 ? 'Accepted the request' : `Nothing changed${record ? ` (${record})` : ''}`;
    return changesPhrase(evidence, entry, kind) ?? queued;
  }
  if (kind && Array.isArray(answer)) return `Listed ${many(answer.length, kind.noun)}`;
  return record ? `Retrieved ${record}` : readPhrase(evidence, entry);
}

function attemptOf(behaviour: Behaviour | undefined, kind: Kind | undefined): string {
  const verb = behaviour?.transition ? spoken(behaviour.transition) : own(ATTEMPTS, behaviour?.kind ?? '');
  if (!verb || !kind) return '';
  return ` to ${verb} ${verb === 'list' ? pluralOf(kind.noun) : kind.noun}`;
}

const many = (count: number, noun: string): string => `${count} ${count === 1 ? noun : pluralOf(noun)}`;

/** An answer may hold only some fields, so the stored record fills in the rest. */
function described(evidence: Evidence, kind: Kind, answer: Fields): string {
  const id = kind.resource.id ? String(own(answer, kind.resource.id.field) ?? '') : '';
  const whole = kind.properties.every((name) => name in answer);
  return kind.describe(whole ? answer : { ...evidence.withId(kind, id)[0]?.latest, ...answer }, id);
}

/** A read that belongs to no one resource: a search, a count, or a GraphQL query. */
function readPhrase(evidence: Evidence, entry: JournalEntry): string {
  const body = isGraphql(entry) ? valueAt(entry.response, ['data']) : entry.response;
  const keys = isFields(body) ? Object.keys(body) : [];
  const segments = entry.path.replace(/\.\w+$/, '').split('/');
  const named = [...keys, ...(isGraphql(entry) ? [] : segments.toReversed())].flatMap(
    (word) =>
      evidence.vocabulary.nouns
        .get(singularOf(spoken(word)))
        ?.kinds.filter(({ service }) => service.name === entry.service) ?? [],
  );
  for (const kind of named) {
    const [first, ...others] = recordsShown(evidence, entry, kind);
    if (first) return others.length > 0 ? `Found ${many(others.length + 1, kind.noun)}` : `Retrieved ${first}`;
  }
  if (isGraphql(entry)) return `Queried ${keys.join(', ')}`;
  const list = [body, ...Object.values(isFields(body) ? body : {})].find(Array.isArray);
  if (list) return `Found ${named[0] ? many(list.length, named[0].noun) : counted(list.length, 'result')}`;
  return `Retrieved ${spoken(segments.findLast((segment) => /^[a-z_-]+$/i.test(segment)) ?? 'it')}`;
}

/** The change that was asked for, and any act that came with it. Side effects are left to the structured form. */
function changesPhrase(evidence: Evidence, entry: JournalEntry, target?: Kind): string | undefined {
  const all = entry.changes.flatMap((change) => {
    const kind = evidence.lifeOf(change)?.kind;
    return kind && kind.words.role !== 'bookkeeping' ? [{ change, kind }] : [];
  });
  const wholes = all.filter(({ kind }) => !kind.words.partOf || kind.words.role === 'act');
  const first =
    all.find(({ kind }) => kind === target) ??
    all.find(({ kind }) => kind.words.role === 'act') ??
    wholes.find(({ change }) => change.kind === 'created') ??
    wholes[0] ??
    all[0];
  if (!first) return undefined;
  const madeWhole = first.change.kind === 'created' && first.kind.words.role !== 'act';
  const others = all.filter(
    (one) =>
      one !== first &&
      (one.kind === first.kind || (one.kind.words.role === 'act' && !(madeWhole && one.kind.words.partOf))),
  );
  const phrases = [first, ...others]
    .slice(0, MOST_CHANGES)
    .map(({ change, kind }) => changePhrase(kind, change, entry));
  const rest = others.length + 1 - phrases.length;
  return capital(phrases.join('; ')) + (rest > 0 ? `; and ${rest} more` : '');
}

/** Such as `solved ticket #1` or `updated customer ana@example.com (name: Ana)`. */
export function changePhrase(kind: Kind, change: Change, entry?: JournalEntry): string {
  const { before, after, id, fields = [] } = change;
  const record = kind.describe(after ?? before ?? {}, id);
  if (!after) return `deleted ${record}`;
  if (!before) {
    if (!kind.isVoid(after)) return `${kind.words.created?.[0] ?? 'created'} ${record}`;
    const state = Object.keys(kind.words.void ?? {}).map((field) => kind.show(after, field));
    return `${record}: ${state.join(', ')}`;
  }

  const [verb, said = []] = headlineOf(kind, before, after) ?? [];
  const asked = fields.filter((field) => askedFor(entry).has(field));
  const shown = (asked.length > 0 || verb ? asked : fields).filter(
    (field) => !said.includes(field) && field !== kind.resource.updatedAt,
  );
  const details = shown.slice(0, MOST_FIELDS).map((field) => `${field}: ${kind.show(after, field) || 'empty'}`);
  if (shown.length > MOST_FIELDS) details.push('…');
  return `${verb ?? 'updated'} ${record}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

/** The participle for the state that an update reached, with its fields. The state machine's own word comes first. */
function headlineOf(kind: Kind, before: Fields, after: Fields): [string, string[]] | undefined {
  const reached = [...predicatesOf(kind)].flatMap(([word, state]): [string, string[]][] => {
    const isNew = state.type === 'state' && matches(after, state.when) && !matches(before, state.when);
    const fits =
      isNew && isParticiple(word) && !INTRANSITIVE.test(word) && (!state.from || matches(before, state.from));
    return fits ? [[word, Object.keys(state.when)]] : [];
  });
  const field = kind.machine?.field;
  if (field === undefined || before[field] === after[field]) return reached[0];
  return (
    reached.find(([word]) => word === spoken(String(after[field]))) ??
    reached.find(([, fields]) => fields.includes(field))
  );
}
