import type { WireResponse } from '../http/message.js';
import type { Reply } from '../reply.js';

/** Turns a reply into bytes. Text and buffers go as they are when the media type is not JSON. */
export function encode({ status, body, headers }: Reply, produces: string | undefined): WireResponse {
  if (body === undefined || status === 204 || status === 304) return { status, headers, body: '' };
  const type = headers['content-type'] ?? (status < 400 ? produces : undefined);
  if (Buffer.isBuffer(body) || (typeof body === 'string' && type !== undefined)) {
    return { status, headers: { 'content-type': type ?? 'application/octet-stream', ...headers }, body };
  }
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
}
