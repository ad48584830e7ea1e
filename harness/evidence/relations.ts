// Which records a name stands for, and whether one record belongs to another.
import { isFields } from '../../runtime/json.js';
import { matches, valuesAt } from '../vocabulary/fields.js';
import type { Kind } from '../vocabulary/kind.js';
import type { Evidence, Life } from './evidence.js';

/** Shorter text turns up in other records by chance. */
const DISTINCTIVE = 8;

const nameIndexes = new WeakMap<Evidence, Map<string, Life[]>>();

const bare = (name: string): string => name.normalize().toLowerCase().replace(/^#/, '');

export function namesOf(life: Life): string[] {
  return [...new Set([life.id, ...life.versions.flatMap((version) => life.kind.namesOf(version))])];
}

export function isNamed(life: Life, name: string): boolean {
  return namesOf(life).some((one) => bare(one) === bare(name));
}

export function recordsNamed(evidence: Evidence, name: string): Life[] {
  let index = nameIndexes.get(evidence);
  if (!index) {
    index = new Map();
    const kinds = [...evidence.vocabulary.kinds.values()].filter(({ words }) => words.role !== 'bookkeeping');
    for (const life of kinds.flatMap((kind) => evidence.all(kind))) {
      for (const one of new Set(namesOf(life).map(bare))) {
        if (!index.get(one)?.push(life)) index.set(one, [life]);
      }
    }
    nameIndexes.set(evidence, index);
  }
  return index.get(bare(name)) ?? [];
}

/** The address of a record that is a customer. */
export function addressOf({ kind, latest }: Life): string | undefined {
  const { address, when = {} } = kind.words.customer ?? {};
  const [value] = address !== undefined && matches(latest, when) ? valuesAt(latest, address.split('.')) : [];
  return typeof value === 'string' && value !== '' ? value.toLowerCase() : undefined;
}

/** Whether links could lead from a record of one kind to one of another. */
export function canReach(evidence: Evidence, from: Kind, to: Kind): boolean {
  const reached = new Set([from]);
  for (let step = 0; step < 3; step++) {
    for (const resource of [...reached].flatMap(({ links }) => [...links.values()].flat())) {
      const kind = evidence.vocabulary.kind(from.service.name, resource);
      if (kind) reached.add(kind);
    }
  }
  return reached.has(to);
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return Array.isArray(value) || isFields(value) ? Object.values(value).flatMap(textsIn) : [];
}

/** Within a service, by links. Across services, when one holds the other's id, or both are the same customer. */
export function belongsTo(evidence: Evidence, life: Life, owner: Life): boolean {
  const family = [life, ...evidence.reachedFrom(life, life.kind.service === owner.kind.service ? 3 : 2)];
  if (life.kind.service === owner.kind.service) return family.includes(owner);

  const address = addressOf(owner);
  if (address) return family.some((one) => isNamed(one, address));
  // A customer has many orders and payments, so sharing one proves nothing.
  const close = family.filter(({ kind }) => !kind.words.customer);
  const held = textsIn(owner.latest);
  const marks = namesOf(owner).filter(
    (name) => !name.includes('@') && (name.length >= DISTINCTIVE || name.startsWith('#')),
  );
  return close.some(
    ({ id, latest }) =>
      (id.length >= DISTINCTIVE && held.includes(id)) || textsIn(latest).some((text) => marks.includes(text)),
  );
}
