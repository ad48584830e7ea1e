import type { Resource } from '../../runtime/definition.js';
import type { Components, Schema } from '../../runtime/schema/schema.js';
import { type FieldMap, scalarOf } from './shapes.js';
import { pick } from './words.js';

function spellings(participles: readonly string[], nouns: readonly string[]): string[] {
  return [
    ...participles.flatMap((word) => [`${word}_at`, word, `${word}_on`, `date_${word}`, `time_${word}`]),
    ...[...participles, ...nouns].flatMap((word) =>
      ['time', 'date', 'date_time', 'timestamp'].map((unit) => `${word}_${unit}`),
    ),
  ];
}

const CREATED = spellings(['created', 'inserted'], ['create', 'creation']);
const UPDATED = spellings(['updated', 'modified', 'last_updated', 'last_modified'], ['update', 'modification']);

export function canHoldTime(schema: Schema | undefined, components: Components): boolean {
  const scalar = scalarOf(schema, components);
  return scalar !== undefined && scalar.type !== 'boolean' && !scalar.enum;
}

export function inferTimestamps(fields: FieldMap, components: Components): Pick<Resource, 'createdAt' | 'updatedAt'> {
  const names = [...fields.keys()].filter((name) => canHoldTime(fields.get(name), components));
  return { createdAt: pick(names, CREATED), updatedAt: pick(names, UPDATED) };
}
