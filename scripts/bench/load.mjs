// A client that costs far less than any server it measures: it writes ready bytes, and reads only a status and a length.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A port that is free, as is the one before it. It lies below those that outgoing connections take. */
export async function freePort() {
  const port = 10_000 + Math.floor(Math.random() * 20_000);
  const probes = [port - 1, port].map((one) => createServer().listen(one, '127.0.0.1'));
  const results = await Promise.allSettled(probes.map((probe) => once(probe, 'listening')));
  await Promise.all(probes.map((probe) => new Promise((resolve) => probe.close(resolve))));
  return results.every(({ status }) => status === 'fulfilled') ? port : freePort();
}

export function requestBytes(method, path, body = '', key = 'sk_test_bench') {
  const sent = body ? `content-type: application/x-www-form-urlencoded\r\ncontent-length: ${body.length}\r\n` : '';
  return Buffer.from(
    `${method} ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer ${key}\r\n${sent}\r\n${body}`,
  );
}

/** Sends requests on one connection for as long as `next` gives one. Resolves with the last answer's body. */
export function converse(port, next) {
  return new Promise((resolve, reject) => {
    let text = '';
    const socket = connect({ port, host: '127.0.0.1', noDelay: true }, () => socket.write(next() ?? '')).on(
      'error',
      reject,
    );
    socket.on('close', () => reject(new Error('the server closed a connection')));
    socket.on('data', (chunk) => {
      text += chunk.toString('latin1');
      const start = text.indexOf('\r\n\r\n') + 4;
      const length = /content-length: (\d+)/i.exec(text)?.[1];
      if (start < 4 || (length ? text.length < start + Number(length) : !text.endsWith('\r\n0\r\n\r\n'))) return;
      if (text[9] !== '2') return reject(new Error(`the server answered ${text.slice(0, 500)}`));
      const request = next();
      if (request) socket.write(request);
      else {
        resolve(text.slice(text.indexOf('{', start), text.lastIndexOf('}') + 1));
        socket.destroy();
      }
      text = '';
    });
  });
}

export function ask(port, request) {
  const requests = [request];
  return converse(port, () => requests.pop());
}

/** One peer refuses a key after 5,000 requests. */
const REQUESTS_A_KEY = 2000;
let keys = 0;

/** Requests a second, over `connections` that each wait for an answer before they send again. */
export async function rateOf(port, requestWith, seconds, connections = 32) {
  const start = performance.now();
  let sent = 0;
  let request;
  const next = () => {
    if (sent >= connections && performance.now() - start >= seconds * 1000) return undefined;
    if (sent++ % REQUESTS_A_KEY === 0) request = requestWith(`sk_test_bench${keys++}`);
    return request;
  };
  await Promise.all(Array.from({ length: connections }, () => converse(port, next)));
  return sent / ((performance.now() - start) / 1000);
}
