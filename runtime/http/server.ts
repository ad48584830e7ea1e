import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { InputError, messageOf } from '../input-error.js';
import { MAX_BODY_BYTES, type WireRequest, type WireResponse } from './message.js';

export const LOOPBACK = '127.0.0.1';

export interface Listener {
  readonly url: string;
  close(): Promise<void>;
}

export type Responder = (request: WireRequest) => WireResponse | Promise<WireResponse>;

/** Serves `respond` on loopback. Port 0 picks a free one. */
export async function listen(port: number, respond: Responder): Promise<Listener> {
  // Clients keep idle sockets for about five seconds. Closing them first would race with their next request.
  const server = createServer({ keepAliveTimeout: 120_000 }, (incoming, outgoing) => {
    readBody(incoming, (body) => {
      const { method = 'GET', url = '/' } = incoming;
      const response = respond({ method, url, headers: incoming.headers as WireRequest['headers'], body });
      if (response instanceof Promise) void response.then((resolved) => send(outgoing, resolved));
      else send(outgoing, response);
    });
  });

  await new Promise<void>((resolve, reject) => {
    server.once('error', (error: NodeJS.ErrnoException) => {
      const problem = error.code === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
      reject(new InputError(`cannot listen: ${problem}`, `port ${port}`, 'Choose another port, or 0 for a free one.'));
    });
    server.listen(port, LOOPBACK, resolve);
  });

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** Keeps only a little past the limit, which is enough for the responder to refuse the request as too large. */
function readBody(incoming: IncomingMessage, done: (body?: Buffer) => void): void {
  const { headers } = incoming;
  if (headers['content-length'] === undefined && headers['transfer-encoding'] === undefined) {
    done();
    return;
  }
  const chunks: Buffer[] = [];
  let size = 0;
  incoming.on('data', (chunk: Buffer) => {
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
    size += chunk.length;
  });
  incoming.on('end', () => done(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks)));
}

function send(outgoing: ServerResponse, { status, headers, body }: WireResponse): void {
  const length = status === 204 || status === 304 ? {} : { 'content-length': Buffer.byteLength(body) };
  outgoing.writeHead(status, { ...headers, ...length }).end(body);
}
