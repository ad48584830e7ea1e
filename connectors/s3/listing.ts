import type { Context, Handlers, ObjectSchema, StoredObject } from '../../generated/s3/index.js';
import type { Checksum } from './checksums.js';
import { bucketAt, compareKeys, invalid, listedTime, OWNER } from './shared.js';

interface Selection {
  prefix?: string;
  delimiter?: string;
  'encoding-type'?: 'url';
}

const LONGEST_PAGE = 1000;

export function pageSize(context: Context, name: string, asked = LONGEST_PAGE): number {
  if (asked < 0) throw invalid(context, `Argument ${name} must be an integer between 0 and 2147483647`);
  return Math.min(asked, LONGEST_PAGE);
}

/** One page of records in order of key, where those that share a folder count as one. */
export function pageOf<T extends { key: string }>(
  records: readonly T[],
  { prefix = '', delimiter, 'encoding-type': encoding }: Selection,
  size: number,
  after: string,
  isPast = ({ key }: T): boolean => compareKeys(key, after) > 0,
) {
  const encode = <Text extends string | undefined>(text: Text): Text =>
    (encoding && text ? encodeURIComponent(text).replaceAll('%2F', '/') : text) as Text;
  const sorted = records
    .filter((record) => record.key.startsWith(prefix) && isPast(record))
    .map((record) => ({ record, bytes: Buffer.from(record.key) }))
    .sort((a, b) => Buffer.compare(a.bytes, b.bytes));

  const entries: (T | string)[] = [];
  for (const { record } of sorted) {
    const cut = delimiter ? record.key.indexOf(delimiter, prefix.length) : -1;
    const folder = delimiter && cut >= 0 ? record.key.slice(0, cut + delimiter.length) : undefined;
    if (folder === undefined || (folder !== entries.at(-1) && folder !== after)) entries.push(folder ?? record);
    if (entries.length > size) break;
  }
  const shown = entries.slice(0, size);
  const last = entries.length > size ? shown.at(-1) : undefined;
  return {
    encode,
    count: shown.length,
    records: shown.filter((entry): entry is T => typeof entry !== 'string'),
    /** Where the next page starts, if there is one. */
    next: typeof last === 'object' ? last.key : last,
    common: {
      IsTruncated: last !== undefined,
      Prefix: encode(prefix),
      Delimiter: encode(delimiter || undefined),
      EncodingType: encoding,
      CommonPrefixes: shown.flatMap((entry) => (typeof entry === 'string' ? [{ Prefix: encode(entry) }] : [])),
    },
  };
}

function list(
  call: Context & { path: { Bucket: string }; query: Selection & { 'max-keys'?: number } },
  after = '',
  withOwner = true,
) {
  const { name } = bucketAt(call, call.path.Bucket);
  const size = pageSize(call, 'maxKeys', call.query['max-keys']);
  const page = pageOf(call.records.objects.list({ bucket: name }), call.query, size, after);
  const entryOf = ({ key, modified_at, etag, size, storage_class, checksum }: StoredObject): ObjectSchema => ({
    Key: page.encode(key),
    LastModified: listedTime(modified_at),
    ETag: etag,
    Size: size,
    StorageClass: storage_class as 'STANDARD',
    ...(checksum && {
      ChecksumAlgorithm: [(checksum as Checksum).algorithm],
      ChecksumType: (checksum as Checksum).type,
    }),
    ...(withOwner && { Owner: OWNER }),
  });
  return {
    ...page,
    entries: page.records.map(entryOf),
    common: { ...page.common, Name: name, MaxKeys: call.query['max-keys'] ?? size },
  };
}

export const listing: Handlers = {
  ListObjectsV2(call) {
    const { 'continuation-token': token, 'start-after': start, 'fetch-owner': withOwner = false } = call.query;
    const resumed =
      token === undefined ? undefined : /^after (.+)/s.exec(Buffer.from(token, 'base64url').toString())?.[1];
    if (token !== undefined && resumed === undefined)
      throw invalid(call, 'The continuation token provided is incorrect');
    const { common, entries, count, next, encode } = list(call, resumed ?? start, withOwner);
    return {
      ...common,
      Contents: entries,
      KeyCount: count,
      ContinuationToken: token,
      StartAfter: token === undefined ? encode(start) : undefined,
      NextContinuationToken: next && Buffer.from(`after ${next}`).toString('base64url'),
    };
  },

  ListObjects(call) {
    const { marker = '', delimiter } = call.query;
    const { common, entries, next, encode } = list(call, marker);
    return { ...common, Contents: entries, Marker: encode(marker), NextMarker: delimiter ? encode(next) : undefined };
  },

  ListObjectVersions(call) {
    const { 'key-marker': marker = '', 'version-id-marker': VersionIdMarker = '' } = call.query;
    const { common, entries, next, encode } = list(call, marker);
    return {
      ...common,
      Versions: entries.map((entry) => ({
        ...entry,
        StorageClass: entry.StorageClass as 'STANDARD',
        VersionId: 'null',
        IsLatest: true,
      })),
      KeyMarker: encode(marker),
      VersionIdMarker,
      NextKeyMarker: encode(next),
      NextVersionIdMarker: next && 'null',
    };
  },
};
