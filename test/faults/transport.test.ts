import { execFile } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { open as openTools } from '../harness/mcp/support.js';
import { AUTH, BOOKS, book, guardDns, titles } from '../intercept/support.js';
import { library } from '../support/library.js';
import { failure, open } from './support.js';

guardDns();

/** Node may read a reset as a plain close when it comes right behind other bytes, such as TLS tickets. */
const BROKEN = expect.stringMatching(/^(ECONNRESET|UND_ERR_SOCKET)$/);

const post = (title) => ({
  method: 'POST',
  headers: { ...AUTH, 'content-type': 'application/json' },
  body: book(title),
});
const outcome = (url, init) =>
  fetch(url, init).then(
    ({ status }) => status,
    ({ cause }) => cause.code,
  );

/** A fetch from a child process, through the world's proxy. */
async function proxied(world, url, init) {
  const env = await world.environment({ proxy: true });
  const script = `(${outcome})(...${JSON.stringify([url, init])}).then((seen) => console.log(JSON.stringify(seen)))`;
  return new Promise((resolve) =>
    execFile(process.execPath, ['-e', script], { env }, (_, out) => resolve(JSON.parse(out))),
  );
}

describe.each([
  ['on the port', (world, init) => outcome(`${world.services.library}/api/books`, init)],
  ['in a run', (world, init) => world.run(() => outcome(BOOKS, init))],
  ['through the proxy', (world, init) => proxied(world, BOOKS, init)],
])('%s', (_, send) => {
  test('a reset comes before or after the commit', async () => {
    const faults = [
      { kind: 'connection_reset', nth: 1 },
      { kind: 'fail_after_commit', reset: true },
    ];
    const world = await open([library], faults);
    expect([await send(world, post('Dune')), await send(world, post('Emma'))]).toEqual([BROKEN, BROKEN]);
    expect(titles(world)).toEqual(['Emma']);
    expect(world.journal()).toMatchObject([{ status: 0 }, { status: 201, fault: { status: 0 } }]);
  });

  test('a slow answer holds up no other, its write is done at once, and closing ends it', async () => {
    const world = await open(
      [library],
      [
        { kind: 'latency', seconds: 600, nth: 1 },
        { kind: 'latency', seconds: 0.05 },
      ],
    );
    const slow = send(world, post('Dune'));
    await vi.waitFor(() => expect(titles(world)).toEqual(['Dune']), 10_000);
    expect(await Promise.race([slow, send(world, { headers: AUTH })])).toBe(200);
    await world.close();
    expect(await slow).toEqual(BROKEN);
  });
});

test('a client that gives up has still written', async () => {
  const world = await open([library], [{ kind: 'latency', seconds: 600 }]);
  const impatience = new AbortController();
  const slow = failure(fetch(`${world.services.library}/api/books`, { ...post('Dune'), signal: impatience.signal }));
  await vi.waitFor(() => expect(world.journal()).toHaveLength(1));
  impatience.abort();
  expect([(await slow).name, titles(world)]).toEqual(['AbortError', ['Dune']]);
});

test('over MCP, a reset is an error result and latency is waited for', async () => {
  const faults = [
    { kind: 'connection_reset', nth: 1 },
    { kind: 'latency', nth: 2, seconds: 600 },
  ];
  const { client, call } = await openTools({ services: [library], faults });
  expect(await call('library_list_books')).toMatchObject({ isError: true, text: expect.stringContaining('reset') });
  const slow = client.callTool({ name: 'library_list_books' }, undefined, { timeout: 100 });
  expect((await failure(slow)).message).toContain('timed out');
  expect((await call('library_list_books')).isError).toBe(false);
});
