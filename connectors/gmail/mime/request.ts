// The message that a request brings: as `raw` in JSON, or to an upload path.
import type { Context, Message } from '../../../generated/gmail/index.js';
import { invalid } from '../checks.js';
import { parseParts } from './parts.js';

type Upload = { type?: string; bytes?: Buffer };

export function sourceIn(context: Context, { raw }: Message = {}): string {
  if (!raw) {
    throw invalid(
      context,
      "'raw' RFC822 payload message string or uploading message via /upload/* URL required",
      'raw',
    );
  }
  if (/[^\w+/=\s-]/.test(raw)) throw invalid(context, "Invalid value at 'raw': Base64 decoding failed.", 'raw');
  return Buffer.from(raw, 'base64').toString('latin1');
}

/** An upload is the message alone, or `multipart/related` with the JSON before it. */
export function uploadIn(call: Context & { query: { uploadType?: string }; body: unknown }): {
  fields: object;
  raw: string;
} {
  if (call.query.uploadType === 'resumable') {
    throw invalid(call, 'The twin takes no resumable uploads. Use uploadType=media or uploadType=multipart.');
  }
  const { type = '', bytes = Buffer.alloc(0) } = (call.body ?? {}) as Upload;
  if (!/^multipart\/related/i.test(type)) {
    if (/^message\//i.test(type)) return { fields: {}, raw: bytes.toString('base64') };
    throw invalid(call, `Media type '${type}' is not supported. Valid media types: [message/*]`);
  }
  const [json, media] = parseParts(call, `Content-Type: ${type}\r\n\r\n${bytes.toString('latin1')}`).parts ?? [];
  if (!json || !media) throw invalid(call, 'A multipart upload needs two parts: the metadata, then the message.');
  return { fields: metadataIn(call, json.content.toString()), raw: media.content.toString('base64') };
}

/** The runtime has not validated this JSON, so only the fields that are used are taken, and checked. */
function metadataIn(context: Context, json: string): object {
  const refusal = () => invalid(context, 'The metadata of the upload is not a valid message or draft.');
  const isText = (value: unknown): boolean => typeof value === 'string';
  const pick = ({ id, threadId, labelIds, message }: Record<string, unknown>, isInner = false): object => {
    const list = labelIds ?? [];
    if (!Array.isArray(list) || ![id ?? '', threadId ?? '', ...list].every(isText)) throw refusal();
    const inner = isInner ? undefined : pick(Object(message), true);
    return { id: id ?? undefined, threadId: threadId ?? undefined, labelIds: list, message: inner };
  };
  try {
    return pick(Object(JSON.parse(json)));
  } catch {
    throw refusal();
  }
}
