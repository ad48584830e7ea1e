import { once } from 'node:events';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import axios from 'axios';
import * as undici from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveControl } from '../../harness/control/control.js';
import { InputError } from '../../index.js';
import { library } from '../support/library.js';
import { AUTH, BOOKS, book, guardDns, open, secureStandIn, standIn, titles, tunnelling, viaNode } from './support.js';

const seen = guardDns();
const add = (title, url = BOOKS, options = {}) =>
  undici.fetch(url, { method: 'POST', headers: AUTH, body: book(title), ...options });
const rename = (name, hosts) => ({ ...library, definition: { ...library.definition, name, hosts } });

test('a run returns what its function does, and throws what it throws', async () => {
  const world = await open();
  expect(await world.run(() => 7)).toBe(7);
  await expect(world.run(() => Promise.reject('text'))).rejects.toBe('text');
});

test('a run inside a run has its own world, and a fork made there works', async () => {
  const world = await open();
  const fork = await world.run(async () => {
    const inner = await world.fork();
    await inner.run(() => add('inner'));
    await add('outer');
    return inner;
  });
  await add('by port', `${fork.services.library}/api/books`);
  await fork.close();
  expect([titles(world), titles(fork)]).toEqual([['outer'], ['inner', 'by port']]);
});

test('webhooks leave a run, and have arrived when it returns', async () => {
  const [world, receiver] = [await open({ services: ['stripe'] }), await standIn()];
  const post = (path, body) =>
    fetch(`https://api.stripe.com/v1/${path}`, {
      method: 'POST',
      headers: { authorization: 'Bearer sk_test_1' },
      body: new URLSearchParams(body),
    });
  await world.run(async () => {
    await post('webhook_endpoints', { url: `http://127.0.0.1:${receiver.port}/`, 'enabled_events[]': '*' });
    await post('customers', {});
  });
  expect(receiver.bodies.map((body) => JSON.parse(body).type)).toEqual(['customer.created']);
  expect(world.refusals()).toEqual([]);
});

test('work that is left running reaches the twin, and is refused once the world closes', async () => {
  const world = await open({ allow: ['*'] });
  const signals = new EventTarget();
  const later = (signal) => once(signals, signal).then(() => add(signal));
  const { returned, closed } = await world.run(() => ({ returned: later('returned'), closed: later('closed') }));
  signals.dispatchEvent(new Event('returned'));
  await returned;
  await world.close();
  signals.dispatchEvent(new Event('closed'));
  await expect(closed).rejects.toMatchObject({ cause: { message: expect.stringContaining('the world is closed') } });
  expect([titles(world), seen.lookups]).toEqual([['returned'], []]);
});

test('callbacks stay in the run', async () => {
  const world = await open();
  const get = (next) => https.get(BOOKS, { headers: AUTH }, (response) => response.on('end', next).resume());
  await world.run(() => new Promise((resolve) => get(() => get(() => resolve(add('last'))))));
  expect([titles(world), seen.lookups]).toEqual([['last'], []]);
});

test('large bodies pass both ways', async () => {
  const world = await open();
  const body = book('x'.repeat(3_000_000));
  const answers = await world.run(async () => [
    await viaNode(https.request, BOOKS, `${' '.repeat(3_000_000)}${book('padded')}`),
    await (await add('', BOOKS, { body })).text(),
  ]);
  expect(answers.map((answer) => JSON.parse(answer))).toHaveLength(2);
  expect(titles(world)[0]).toBe('padded');
});

test('many calls on one socket leave no listeners behind', async () => {
  const [world, warn] = [await open(), vi.spyOn(process, 'emitWarning')];
  const dispatcher = new undici.Agent({ connections: 1 });
  await world.run(async () => {
    for (let count = 0; count < 30; count++) await (await add('a', BOOKS, { dispatcher })).text();
  });
  expect([titles(world).length, warn.mock.calls]).toEqual([30, []]);
});

test('plain sockets are routed too', async () => {
  const [world, real] = [await open(), await standIn()];
  const request = 'GET /api/books HTTP/1.1\r\nhost: a\r\nauthorization: Bearer k\r\nconnection: close\r\n\r\n';
  await world.run(async () => {
    for (const socket of [tls.connect(443, 'Library.Example.'), new net.Socket().connect(80, 'library.example')]) {
      socket.write(request);
      expect(await text(socket)).toMatch(/^HTTP\/1.1 200/);
    }
    const [error] = await once(net.connect(real.port), 'error');
    expect(error).toMatchObject({ code: 'ERR_TWINSMITH_REFUSED', host: 'localhost', port: real.port });
  });
  expect(real.connections).toBe(0);
});

test('a TLS socket to the real host, opened before the run, carries only what is outside it', async () => {
  const [world, real] = [await open(), await secureStandIn('library.example')];
  const dispatcher = new undici.Agent({ connections: 1, connect: { ca: real.ca } });
  const call = async (title) =>
    (await add(title, `https://library.example:${real.port}/api/books`, { dispatcher })).text();
  await call('before');
  await world.run(() => call('inside'));
  await call('after');
  expect([titles(world), real.bodies, real.connections]).toEqual([['inside'], [book('before'), book('after')], 1]);
});

test('clients that follow HTTPS_PROXY reach twins, and allowed hosts through that proxy', async () => {
  const real = await secureStandIn('model.example');
  const [world, proxy] = [await open({ allow: ['model.example'] }), await tunnelling()];
  vi.stubEnv('HTTPS_PROXY', `http://127.0.0.1:${proxy.port}`);
  const dispatcher = new undici.EnvHttpProxyAgent({ requestTls: { ca: real.ca } });
  await world.run(async () => {
    await add('proxied', BOOKS, { dispatcher });
    expect(await (await add('', `https://model.example:${real.port}/`, { dispatcher })).text()).toBe('real');
  });
  await expect(world.run(() => axios.get(`https://other.example:${real.port}/`))).rejects.toThrow('other.example');
  expect([titles(world), proxy.tunnels]).toEqual([['proxied'], [`model.example:${real.port}`]]);
});

test('a refusal that the agent swallows is printed once, and listed until a reset', async () => {
  const [world, real] = [await open(), await standIn()];
  const call = () => fetch(`http://localhost:${real.port}/`).catch(() => 'swallowed');
  expect(await world.run(() => call().then(call))).toBe('swallowed');
  expect(seen.warnings).toEqual([expect.stringContaining(`allow: ['localhost:${real.port}']`)]);
  expect(world.refusals()).toEqual([{ host: 'localhost', port: real.port }]);
  world.reset();
  expect(world.refusals()).toEqual([]);
});

test.each([
  ['model.example', 'MODEL.example', true],
  ['model.example', 'a.model.example', false],
  ['*.model.example', 'a.b.model.example', true],
  ['*.model.example', 'model.example', false],
  ['*.model.example', 'amodel.example', false],
  ['a.b.example', 'axb.example', false],
  ['localhost:PORT', '127.0.0.1', true],
  ['localhost:1', 'localhost', false],
])('allow: [%j] lets %s through: %s', async (pattern, host, allowed) => {
  const real = await standIn();
  const fork = await (await open({ port: false, allow: [pattern.replace('PORT', real.port)] })).fork();
  await fork.run(() => fetch(`http://${host}:${real.port}/`).catch(() => {}));
  expect(real.bodies).toHaveLength(allowed ? 1 : 0);
});

test('neither another world nor the control API can be allowed', async () => {
  const [world, other] = [await open({ allow: ['localhost'] }), await open()];
  const control = await serveControl(other, 0);
  for (const url of [`${other.services.library}/api/books`, `${control.url}/worlds/default/reset`]) {
    await expect(world.run(() => add('stray', url))).rejects.toThrow('cannot be allowed');
  }
  await control.close();
});

test('`hosts` adds names, the closest pattern wins, and a twin with no host has one', async () => {
  const services = [rename('wide', ['*.example']), rename('bare', []), library];
  const world = await open({ services, port: false, hosts: { library: ['*.books.example'] } });
  const urls = ['https://a.example', 'https://eu.books.example', 'https://library.example', world.services.bare];
  await world.run(async () => {
    for (const url of urls) await add('a', `${url}/api/books`);
  });
  expect(world.journal().map(({ service }) => service)).toEqual(['wide', 'library', 'library', 'bare']);
  expect(world.hosts.library).toEqual(['library.example', '*.books.example']);
});

test.each([
  [{ allow: 'a.example' }, 'allow: this is not a list of hosts'],
  [{ allow: ['https://a.example/v1'] }, 'allow: "https://a.example/v1" is not a host'],
  [{ allow: ['a.example:70000'] }, 'is not a host'],
  [{ hosts: ['a.example'] }, 'hosts: this must be given by service'],
  [{ hosts: { libary: [] } }, 'hosts: this world has no service "libary"'],
  [{ hosts: { library: [''] } }, 'hosts.library: "" is not a host'],
])('%j is refused', async (options, message) => {
  await expect(open(options)).rejects.toThrow(message);
});

test('a run needs a function', async () => {
  await expect((await open()).run(Promise.resolve())).rejects.toThrow(InputError);
});

test('two copies of Twinsmith in one process share a pooled socket, and neither lets a request out', async () => {
  vi.resetModules();
  const { mockworld } = await import('../../index.js');
  const [first, second] = [await open(), await mockworld('second', { services: [library] })];
  onTestFinished(() => second.close());
  const dispatcher = new undici.Agent({ connections: 1 });
  for (const [index, world] of [first, second, first, second].entries())
    await world.run(async () => (await add(`Book ${index}`, BOOKS, { dispatcher })).text());
  expect([titles(first), titles(second)]).toEqual([
    ['Book 0', 'Book 2'],
    ['Book 1', 'Book 3'],
  ]);
  expect(seen.lookups).toEqual([]);
});
