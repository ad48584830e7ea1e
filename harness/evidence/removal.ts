import { matches } from '../vocabulary/fields.js';
import { predicateOf } from '../vocabulary/predicates.js';
import type { Life, Step } from './evidence.js';

/** Whether a step deleted a record which the service keeps: by a flag, or by a DELETE that ends it, as a cancellation. */
export function removesSoftly({ kind, id }: Life, { entry, change: { before, after } }: Step): boolean {
  if (!before || !after) return false;
  const gone = predicateOf(kind, 'deleted');
  if (gone?.type === 'state') return matches(after, gone.when) && !matches(before, gone.when);
  return entry.method === 'DELETE' && entry.path.replace(/\.[a-z]+$/, '').endsWith(`/${id}`);
}
