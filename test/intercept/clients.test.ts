import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BOOKS, book, CLIENTS, guardDns, open, standIn, titles } from './support.js';

const seen = guardDns();

describe.each(CLIENTS)('%s', (_, makeClient) => {
  test('reaches the twin by its real name and by its URL, with no look-up', async () => {
    const [world, post] = [await open(), makeClient()];
    const answer = await world.run(async () => {
      await post(`${world.services.library}/api/books`, book('by URL'));
      await post(BOOKS.replace('https', 'http'), book('plain'));
      return post(BOOKS, book('é'.repeat(40)));
    });
    expect(answer).toContain('é'.repeat(40));
    expect(titles(world)).toEqual(['by URL', 'plain', 'é'.repeat(40)]);
    expect(seen.lookups).toEqual([]);
  });

  test('sends nothing to a host that is not allowed, and says how to allow it', async () => {
    const [world, post, real] = [await open(), makeClient(), await standIn()];
    for (const [scheme, host] of [
      ['http', 'model.example'],
      ['https', 'model.example'],
      ['http', '127.0.0.1'],
    ]) {
      const run = world.run(() => post(`${scheme}://${host}:${real.port}/`, '"secret"'));
      await expect(run).rejects.toThrow(`allow: ['${host}:${real.port}']`);
    }
    expect([real.connections, seen.lookups]).toEqual([0, []]);
    expect(world.refusals()).toEqual(['model.example', '127.0.0.1'].map((host) => ({ host, port: real.port })));
  });

  test('reaches an allowed host, whose open socket a later run cannot use', async () => {
    const [world, post, real] = [await open(), makeClient(), await standIn()];
    const url = `http://model.example:${real.port}/`;
    expect(await world.run(() => post(url, '1'), { allow: ['*.example'] })).toBe('real');
    await new Promise(setImmediate);
    await expect(world.run(() => post(url, '2'))).rejects.toThrow('refused a connection');
    expect(await post(url, '3')).toBe('real');
    expect(real.bodies).toEqual(['1', '3']);
  });

  test('keeps calls inside and outside a run apart, on one host and one pool', async () => {
    const [world, post, real] = [await open(), makeClient(), await standIn()];
    const url = `http://library.example:${real.port}/api/books`;
    const outside = async (title) => expect(await post(url, book(title))).toBe('real');
    const inside = (title) => world.run(() => post(url, book(title)));
    for (const call of [outside, outside, inside, outside, inside, inside, outside]) await call(call.name);
    await Promise.all(Array.from({ length: 6 }, () => [outside('outside'), inside('inside')]).flat());
    expect(titles(world)).toEqual(Array(9).fill('inside'));
    expect(real.bodies).toEqual(Array(10).fill(book('outside')));
  });

  test('serves twenty worlds at once without a crossed request', async () => {
    const [first, post] = [await open({ port: false }), makeClient()];
    const worlds = await Promise.all(Array.from({ length: 20 }, () => first.fork()));
    const wanted = (number) => Array.from({ length: 6 }, (_, step) => `${number}/${step}`);
    const add = async (title) => expect(await post(BOOKS, book(title))).toContain(`"${title}"`);
    await Promise.all(
      worlds.map(async (world, number) => {
        await world.run(async () => {
          for (const title of wanted(number).slice(0, 3)) await add(title);
          await new Promise((resolve) => setTimeout(resolve, number % 4));
          await Promise.all(wanted(number).slice(3).map(add));
        });
        await world.close();
      }),
    );
    expect(worlds.map((world) => titles(world).sort())).toEqual(worlds.map((_, number) => wanted(number)));
    expect([titles(first), seen.lookups]).toEqual([[], []]);
  });

  test('does not escape through HTTPS_PROXY, even when every host is allowed', async () => {
    const [world, post, proxy] = [await open({ allow: ['*'] }), makeClient(), await standIn()];
    for (const name of ['HTTPS_PROXY', 'http_proxy']) vi.stubEnv(name, `http://127.0.0.1:${proxy.port}`);
    await world.run(() => post(BOOKS, book('secure')).then(() => post(BOOKS.replace('https', 'http'), book('plain'))));
    expect([titles(world), proxy.connections]).toEqual([['secure', 'plain'], 0]);
  });

  test('sees a reset by the twin as it does on a real socket', async () => {
    const [world, post] = [await open(), makeClient()];
    const reset = ({ socket }) => socket.resetAndDestroy();
    subscribe('http.server.request.start', reset);
    onTestFinished(() => void unsubscribe('http.server.request.start', reset));
    const codeOf = (call) => call.catch((error) => error.cause?.code ?? error.code);
    expect(await codeOf(post(`${world.services.library}/api/books`, book('a')))).toBe('ECONNRESET');
    expect(await world.run(() => codeOf(post(BOOKS, book('b'))))).toBe('ECONNRESET');
  });
});
