// Conditional requests and ranges (RFC 9110, sections 13 and 14).
import type { Context, StoredObject } from '../../generated/s3/index.js';
import { unsupported } from './shared.js';

export interface Conditions {
  IfMatch?: string;
  IfNoneMatch?: string;
  IfModifiedSince?: string;
  IfUnmodifiedSince?: string;
}

const bare = (etag: string): string => etag.trim().replace(/^(W\/)?"|"$/g, '');
export const isSameEtag = (a: string, b: string): boolean => bare(a) === bare(b);
const matches = (list: string, { etag }: StoredObject): boolean =>
  list.split(',').some((one) => one === '*' || isSameEtag(one, etag));

export function failed(context: Context, Condition: string): unknown {
  return context.error('PreconditionFailed', { extra: { Condition } });
}

/** Refuses a read whose condition fails. Returns false where the client's copy is still good. */
export function isModified(context: Context, object: StoredObject, conditions: Conditions): boolean {
  const { IfMatch, IfNoneMatch, IfModifiedSince = '', IfUnmodifiedSince = '' } = conditions;
  const modified = Date.parse(object.modified_at);
  if (IfMatch !== undefined && !matches(IfMatch, object)) throw failed(context, 'If-Match');
  if (IfMatch === undefined && modified > Date.parse(IfUnmodifiedSince)) throw failed(context, 'If-Unmodified-Since');
  return IfNoneMatch === undefined ? !(modified <= Date.parse(IfModifiedSince)) : !matches(IfNoneMatch, object);
}

export function checkWrite(
  context: Context,
  existing: StoredObject | undefined,
  { IfMatch, IfNoneMatch }: Conditions,
): void {
  if (IfNoneMatch !== undefined && IfNoneMatch !== '*')
    throw unsupported(context, 'If-None-Match with an ETag on a write, nor does S3');
  if (IfNoneMatch !== undefined && existing) throw failed(context, 'If-None-Match');
  if (IfMatch === undefined) return;
  if (!existing) throw context.error('NoSuchKey');
  if (!matches(IfMatch, existing)) throw failed(context, 'If-Match');
}

/** Its start and the place past its end. A header that is not one well-formed range is ignored. */
export function rangeOf(context: Context, header: string | undefined, size: number): [number, number] | undefined {
  const [, first = '', last = ''] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (first + last === '' || (first && last && Number(last) < Number(first))) return undefined;
  // The end of an empty object is all of it.
  if (first === '' && size === 0) return undefined;
  const start = first === '' ? Math.max(0, size - Number(last)) : Number(first);
  if (start >= size) throw context.error('InvalidRange', { extra: { RangeRequested: header, ActualObjectSize: size } });
  return [start, first && last ? Math.min(size, Number(last) + 1) : size];
}
