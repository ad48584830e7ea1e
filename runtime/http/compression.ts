import { unzipSync } from 'node:zlib';
import { MAX_BODY_BYTES, Malformed, type WireRequest } from './message.js';

/** Google's Java client compresses every body, and other vendors allow it. */
export function uncompressed(request: WireRequest): WireRequest {
  const { headers, body } = request;
  const encoding = headers['content-encoding'];
  if (encoding === undefined || !body?.length || !/^(x-)?gzip$|^deflate$/i.test(encoding)) return request;
  try {
    return { ...request, body: unzipSync(body, { maxOutputLength: MAX_BODY_BYTES }) };
  } catch {
    throw new Malformed(`the body is not ${encoding} data that unpacks to at most ${MAX_BODY_BYTES} bytes`);
  }
}
