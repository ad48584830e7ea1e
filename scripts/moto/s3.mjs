import * as sdk from '@aws-sdk/client-s3';
import { without } from './dice.mjs';

const KEYS = ['a.txt', 'a/', 'a/b', 'a/b/c d.txt', 'a/é+ü&=?#%.bin', 'b', 'z/1', 'z/2'];
const BODIES = ['', 'hello', 'hello world, again', 'é😀<&>\r\n'];
const ETAG = '"5d41402abc4b2a76b9719d911017c592"';
/** Times, ids, owners, and what S3 adds by default and moto leaves out. */
const NOT_COMPARED =
  /^(LastModified|CreationDate|Initiated|Owner|Initiator|UploadId|Location|ServerSideEncryption|Checksum\w*|Bucket(Arn|Region)|AccessPointAlias|\w*ContinuationToken|Next(UploadId|PartNumber)Marker|AcceptRanges)$/;

export const s3 = {
  sdk,
  Client: sdk.S3Client,

  opening: () => [
    ['CreateBucket', { Bucket: 'one' }],
    ['CreateBucket', { Bucket: 'two' }],
  ],

  next({ pick, maybe, some, below, call }) {
    const Bucket = below(5) ? 'one' : pick('two', 'two', 'three');
    const at = { Bucket, Key: pick(...KEYS) };
    const said = () => ({
      ContentType: pick('text/plain', 'application/json'),
      Metadata: maybe({ by: pick('ana', 'bo') }),
      CacheControl: maybe('no-cache', 4),
    });
    const conditions = () => maybe({ [pick('IfMatch', 'IfNoneMatch')]: ETAG }, 4);
    const selection = () => ({
      Bucket,
      Prefix: maybe(pick('a', 'a/', 'a/b/', 'q')),
      Delimiter: maybe('/'),
      MaxKeys: maybe(pick(1, 2, 3)),
    });
    const upload = { Bucket: 'one', Key: 'big', UploadId: true };
    const CopySource = `one/${encodeURIComponent(pick(...KEYS))}`;
    return call({
      PutObject: [
        12,
        () => ({
          ...at,
          ...said(),
          Body: pick(...BODIES),
          Tagging: maybe('k=v&x=y', 5),
          ChecksumAlgorithm: maybe(pick('SHA256', 'SHA1', 'CRC32'), 3),
          ...maybe(pick({ IfNoneMatch: '*' }, { IfMatch: ETAG }), 5),
        }),
      ],
      GetObject: [
        8,
        () => ({
          ...at,
          ...conditions(),
          Range: maybe(pick('bytes=0-2', 'bytes=3-', 'bytes=-4', 'bytes=2-99', 'bytes=99-')),
        }),
      ],
      HeadObject: [3, () => ({ ...at, ...conditions() })],
      CopyObject: [4, () => ({ ...at, CopySource, ...maybe({ MetadataDirective: 'REPLACE', ...said() }) })],
      DeleteObject: [2, () => at],
      DeleteObjects: [
        1,
        () => ({
          Bucket,
          Delete: { Objects: some(3, (index) => ({ Key: KEYS[2 * index + below(2)] })), Quiet: maybe(true) },
        }),
      ],
      ListObjectsV2: [6, () => ({ ...selection(), ...pick({}, { StartAfter: pick('a.txt', 'b') }) })],
      ListObjects: [2, () => ({ ...selection(), Marker: maybe(pick('a.txt', 'b')) })],
      PutObjectTagging: [1, () => ({ ...at, Tagging: { TagSet: [{ Key: 'k', Value: pick('1', 'é') }] } })],
      GetObjectTagging: [2, () => at],
      CreateBucket: [1, () => ({ Bucket: pick('one', 'three', 'x') })],
      DeleteBucket: [1, () => ({ Bucket: pick('two', 'three') })],
      HeadBucket: [1, () => ({ Bucket })],
      ListBuckets: [1, () => ({})],
      CreateMultipartUpload: [2, () => ({ Bucket: 'one', Key: 'big', ...said() })],
      UploadPart: [4, () => ({ ...upload, PartNumber: pick(1, 2), Body: pick('hello', 'hello', 'other') })],
      ListParts: [1, () => upload],
      CompleteMultipartUpload: [
        2,
        () => ({
          ...upload,
          MultipartUpload: { Parts: pick([1], [2], [1, 2]).map((PartNumber) => ({ PartNumber, ETag: ETAG })) },
        }),
      ],
      AbortMultipartUpload: [1, () => upload],
    });
  },

  sent: (input, own) => ({
    ...input,
    Body: input.Body === undefined ? undefined : Buffer.from(input.Body),
    UploadId: input.UploadId && (own.upload ?? 'nonsense'),
  }),

  async compared(operation, output, own) {
    if (operation === 'CreateMultipartUpload') own.upload = output.UploadId;
    const Buckets = output.Buckets?.map(({ Name }) => Name).sort();
    return without({ ...output, Buckets, Body: await output.Body?.transformToString() }, NOT_COMPARED);
  },
};
