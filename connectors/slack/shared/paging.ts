import type { Context } from '../../../generated/slack/index.js';
import { fail } from './answers.js';

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;

/** A cursor names the first item of the next page, and its place in case that item is gone by then. */
export function byCursor<T>(
  context: Context,
  items: readonly T[],
  { cursor, limit }: { cursor?: string; limit?: number },
  keyOf: (item: T) => string,
  defaultLimit = DEFAULT_LIMIT,
) {
  let start = 0;
  if (cursor) {
    const [, place, key] = /^next:(\d+):(.+)$/.exec(Buffer.from(cursor, 'base64').toString()) ?? [];
    if (key === undefined) throw fail(context, 'invalid_cursor');
    const found = items.findIndex((item) => keyOf(item) === key);
    start = found < 0 ? Number(place) : found;
  }
  const end = start + (limit && limit > 0 ? Math.min(limit, MAX_LIMIT) : defaultLimit);
  const next = items[end];
  const next_cursor = next === undefined ? '' : Buffer.from(`next:${end}:${keyOf(next)}`).toString('base64');
  return { page: items.slice(start, end), has_more: next !== undefined, response_metadata: { next_cursor } };
}

export function byNumber<T>(items: readonly T[], asked: { count?: number; page?: number }, defaultCount: number) {
  const count = asked.count && asked.count > 0 ? Math.min(asked.count, MAX_LIMIT) : defaultCount;
  const page = Math.max(asked.page ?? 1, 1);
  const paging = { count, total: items.length, page, pages: Math.ceil(items.length / count) };
  return { page: items.slice((page - 1) * count, page * count), paging };
}
