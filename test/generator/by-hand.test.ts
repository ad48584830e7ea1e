import { expect, test } from 'vitest';
import { crud, inferred, object, ref, text } from './infer-support.js';

const components = { note: object({ id: text, title: text }) };
const routes = { ...crud('/notes', ref('note')), ...crud('/notes_archive', object({ id: text, size: text })) };
const withProfile = (yaml) => inferred(routes, components, `byHand:\n${yaml}`);

test('nothing is inferred at or below a path that is left to handlers', () => {
  const { operations, resources } = withProfile('  paths: [/notes/**]');
  expect(resources.notes).toBeUndefined();
  const stateful = Object.values(operations).filter(({ behaviour }) => behaviour);
  expect(new Set(stateful.map(({ path }) => path))).toEqual(new Set(['/notes_archive', '/notes_archive/{id}']));
});

test('a record gets its schema and times, and takes its name from an inferred one', () => {
  const { resources, schemas, operations } = withProfile(
    '  records:\n    notes: { id: integer, tags: string list?, kind: a|b, created_at: time }',
  );
  expect(resources.notes).toMatchObject({ id: { format: 'integer' }, createdAt: 'created_at' });
  expect(schemas.components[resources.notes.schema].properties).toMatchObject({
    tags: { type: 'array', items: { type: 'string' }, nullable: true },
    kind: { enum: ['a', 'b'] },
  });
  expect(operations['POST /notes'].behaviour.resource).toBe('other_notes');
});

test('a record may have its id in another field', () => {
  const { resources } = withProfile(
    '  records: { memos: { stamp: string } }\nresources: { memos: { id: { field: stamp } } }',
  );
  expect(resources.memos.id.field).toBe('stamp');
});

test.each([
  ['  paths: [/note/**]', 'no operation is at "/note/**"'],
  ['  records: { memos: { title: string } }', 'memos has no id'],
  ['  records: { memos: { id: string, title: strng } }', '"strng" is not a type'],
])('%s is refused', (yaml, message) => {
  expect(() => withProfile(yaml)).toThrow(message);
});
