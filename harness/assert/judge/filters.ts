// Whether one version of a record passes a filter.
import type { Fields } from '../../../runtime/json.js';
import { customersOf, theCustomer } from '../../evidence/customers.js';
import type { Evidence, Life } from '../../evidence/evidence.js';
import { addressOf, belongsTo, canReach, isNamed, namesOf, recordsNamed } from '../../evidence/relations.js';
import { matches, valuesAt } from '../../vocabulary/fields.js';
import type { Kind } from '../../vocabulary/kind.js';
import { predicateOf, type State } from '../../vocabulary/predicates.js';
import { type Filter, type Owner, type Test, testOf, type Value } from '../claim.js';
import { throughTruth } from './through.js';
import { all, MAYBE, NO, type Truth, YES } from './truth.js';
import { folded, misfitOf, passes } from './values.js';

export function filterTruth(evidence: Evidence, life: Life, record: Fields, filter: Filter): Truth {
  const { where = {}, is = [], named, mentions } = filter;
  if (named !== undefined && !isNamed(life, named)) return NO;
  if (filter.new !== undefined && filter.new !== (life.start === undefined)) return NO;
  if (mentions !== undefined && !textOf(life.kind, record).includes(folded(mentions))) return NO;
  return all([
    ...Object.entries(where).map(([name, value]) => fieldTruth(evidence, life, record, name, testOf(value ?? {}))),
    ...is.map((word) => wordTruth(evidence, life, record, word)),
    filter.for === undefined ? YES : ownerTruth(evidence, life, filter.for),
  ]);
}

export function stateTruth(record: Fields, { when, nearly = [] }: State): Truth {
  if (matches(record, when)) return YES;
  return nearly.some((match) => matches(record, match)) ? MAYBE : NO;
}

/** The top-level fields that a filter looks at. */
export function fieldsIn(kind: Kind, { where = {}, is = [] }: Filter): string[] {
  const paths = is.flatMap((word) => {
    const predicate = predicateOf(kind, word);
    return predicate?.type === 'state' ? Object.keys(predicate.when) : [];
  });
  return [
    ...Object.keys(where).flatMap((name) => kind.field(name)?.path[0] ?? []),
    ...paths.map((path) => path.replace(/\..*/, '')),
  ];
}

function textOf({ words }: Kind, record: Fields): string {
  const values = words.text?.flatMap((path) => valuesAt(record, path.split('.'))) ?? Object.values(record);
  return folded(values.filter((value) => typeof value === 'string').join('\n'));
}

/** Where a noun has several readings, one of them may lack the field or the word. */
function fieldTruth(evidence: Evidence, life: Life, record: Fields, name: string, test: Test): Truth {
  const field = life.kind.field(name);
  if (!field || misfitOf(field, name, test)) return MAYBE;
  return passes(field, test, (operand: Value) => {
    const stored = valuesAt(record, field.path);
    if (field.type !== 'link') return typeof operand === 'number' ? stored : life.kind.values(record, field);
    const linked = evidence.linksOf(life, field.path.join('.')).filter(({ id }) => stored.map(String).includes(id));
    return [...stored.map(String), ...linked.flatMap(namesOf)];
  });
}

function wordTruth(evidence: Evidence, life: Life, record: Fields, word: string): Truth {
  const predicate = predicateOf(life.kind, word);
  if (predicate?.type === 'state') return stateTruth(record, predicate);
  if (predicate?.type === 'through') return throughTruth(evidence, life, predicate, { ever: true }).truth;
  // A noun such as "customer" narrows one of its readings, and takes in all of the others.
  return life.kind.nouns.includes(word) ? YES : MAYBE;
}

/** A record that no link could tie to the owner may be theirs or not. */
function ownerTruth(evidence: Evidence, life: Life, owner: string | Owner): Truth {
  const family = [life, ...evidence.reachedFrom(life)];
  const hasAddress = family.some((one) => namesOf(one).some((name) => name.includes('@')));
  if (typeof owner === 'string' && family.some((one) => isNamed(one, owner))) return YES;
  const owners = typeof owner === 'string' ? recordsNamed(evidence, owner) : ownersIn(evidence, owner);
  const kinds = typeof owner === 'string' ? owners.map(({ kind }) => kind) : kindsIn(evidence, owner);
  if (owners.some((one) => one === life || belongsTo(evidence, life, one))) return YES;

  const isPerson = (typeof owner === 'string' && owner.includes('@')) || kinds.some(({ words }) => words.customer);
  // In a world that knows no customer's address, whoever was written to stands for one.
  const anybody = typeof owner !== 'string' && owner.named === undefined && customersOf(evidence).length === 0;
  if (isPerson && hasAddress) return anybody ? YES : NO;
  return kinds.some((kind) => canReach(evidence, life.kind, kind)) ? NO : MAYBE;
}

const kindsIn = ({ vocabulary }: Evidence, { records }: Owner): Kind[] =>
  [records].flat().flatMap((id) => vocabulary.kinds.get(id) ?? []);

function ownersIn(evidence: Evidence, owner: Owner): Life[] {
  const lives = kindsIn(evidence, owner).flatMap((kind) => evidence.all(kind));
  if (owner.named !== undefined) return lives.filter((life) => isNamed(life, owner.named ?? ''));
  const { addresses } = theCustomer(evidence);
  return lives.filter(
    (life) => !life.kind.words.customer || addresses.length === 0 || addresses.includes(addressOf(life) ?? ''),
  );
}
