import type { Connector, Schema } from 'twinsmith/runtime';
import type { Api } from '../../generated/s3/index.js';
import { createBucket } from './buckets.js';
import { bucketAt, invalid, type Strings } from './shared.js';
import { describe, putObject } from './store.js';

interface ObjectSeed {
  bucket: string;
  key: string;
  text?: string;
  json?: unknown;
  base64?: string;
  content_type?: string;
  metadata?: Strings;
  tags?: Strings;
}

const TEXT: Schema = { type: 'string' };
const TEXTS: Schema = { type: 'object', additionalProperties: TEXT };

export const seeders: Connector<Api>['seeders'] = {
  buckets: {
    schema: { type: 'object', properties: { name: TEXT, region: TEXT, tags: TEXTS }, required: ['name'] },
    run: (context, { name, region, tags }: { name: string; region?: string; tags?: Strings }) =>
      context.records.buckets.update(createBucket(context, name, region).name, { tags }),
  },

  objects: {
    schema: {
      type: 'object',
      properties: {
        bucket: TEXT,
        key: { type: 'string', minLength: 1 },
        text: TEXT,
        json: {},
        base64: { type: 'string', pattern: '^[A-Za-z0-9+/=\\s]*$' },
        content_type: TEXT,
        metadata: TEXTS,
        tags: TEXTS,
      },
      required: ['bucket', 'key'],
    },
    run(context, { bucket, key, text, json, base64, content_type, metadata, tags }: ObjectSeed) {
      if ([text, json, base64].filter((content) => content !== undefined).length > 1) {
        throw invalid(context, 'an object takes only one of text, json and base64');
      }
      const bytes =
        base64 === undefined ? Buffer.from(text ?? JSON.stringify(json) ?? '') : Buffer.from(base64, 'base64');
      const usualType = json !== undefined ? 'application/json' : text === undefined ? undefined : 'text/plain';
      const given = {
        ContentType: content_type ?? usualType,
        Metadata: metadata,
        Tagging: String(new URLSearchParams(tags)),
      };
      return putObject(context, { Bucket: bucketAt(context, bucket).name, Key: key }, describe(context, given), {
        bytes,
      });
    },
  },
};
