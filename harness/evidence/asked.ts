import { isFields, valueAt } from '../../runtime/json.js';
import type { JournalEntry } from '../../runtime/world/journal.js';
import { spoken } from '../vocabulary/english.js';
import { isGraphql } from './answers.js';

/** The keys near the top of a request's input, which tell what it asked for from what followed. */
export function askedFor(entry: JournalEntry | undefined): Set<string> {
  const keysOf = (value: unknown, depth: number): string[] => {
    if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, depth));
    if (!isFields(value) || depth === 0) return [];
    return Object.entries(value).flatMap(([key, child]) => [key, ...keysOf(child, depth - 1)]);
  };
  if (!entry || !isGraphql(entry)) return new Set(keysOf(entry?.body, 2));
  const inline = String(valueAt(entry.body, ['query'])).match(/\w+(?=\s*:)/g) ?? [];
  const names = [...inline, ...keysOf(valueAt(entry.body, ['variables']), 2)];
  return new Set(names.flatMap((name) => [name, spoken(name).replaceAll(' ', '_')]));
}
