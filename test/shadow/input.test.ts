import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.js';
import { charge, eventOf, refunding, shadow, storedIn } from './support.js';

const PRIVATE = 'ottoline@mail.test';
const line = (more) => JSON.stringify(eventOf(undefined, more));

test('a malformed event is set aside by position and reason, without its content', async () => {
  const bad = [
    [`{"task": ${PRIVATE}}`, 'not valid JSON'],
    [`{"task": "${PRIVATE}`, 'cut short'],
    [`"${PRIVATE}"`, 'a JSON object'],
    [line({ version: 2 }), 'format version 2, and this Twinsmith reads up to 1'],
    [line({ time: PRIVATE }), 'time: expected ISO 8601'],
    [line({ [PRIVATE]: 1 }), 'a key that is not one of version, id'],
    [line({ task: ' ' }), 'no "task"'],
    [line({ records: { [PRIVATE]: 1 } }), 'records.*:'],
    [line({ records: { [PRIVATE]: {} } }), '--service'],
    [line({ records: { stripe: { chargs: [] } } }), 'Did you mean "charges"?'],
    [line({ records: { stripe: { charges: [{ ...charge, [PRIVATE]: 1 }] } } }), 'records.stripe.charges.0'],
    [line({ production: { requests: [{ method: 'POST', url: PRIVATE }] } }), 'production.requests.0.url'],
    [line({ production: { har: { log: { entries: [{ request: PRIVATE }] } } } }), 'not valid HAR'],
    [line({ webhook: JSON.parse(`${'['.repeat(99)}${']'.repeat(99)}`) }), 'levels deep'],
  ];
  const [file, folder] = [join(scratch(), 'events.jsonl'), scratch()];
  writeFileSync(file, [...bad.map(([text]) => text), line()].join('\n'));
  const summary = await shadow({ files: [file], concurrency: 1 }, folder);
  expect(summary.firstSetAside).toEqual(
    bad.map(([, reason], index) => ({ position: `${file}:${index + 1}`, reason: expect.stringContaining(reason) })),
  );
  expect(summary.agreed).toBe(1);
  expect(JSON.stringify(summary) + storedIn(folder)).not.toMatch(/ottoline/i);
});

const two = `${line({ id: 1 })}\r\n\r\n${line({ id: 2 })}\r\n`;
test.each([
  ['a.jsonl.gz', gzipSync(two), 0],
  ['cut.jsonl.gz', gzipSync(two).subarray(0, -6), 1],
  ['utf16.jsonl', Buffer.from(`\ufeff${two}`, 'utf16le'), 0],
  [
    'list.jsonl',
    JSON.stringify(
      [1, 2].map((id) => eventOf(undefined, { id })),
      null,
      2,
    ),
    0,
  ],
])('reads %s', async (name, content, setAside) => {
  const folder = scratch();
  writeFileSync(join(folder, name), content);
  expect(await shadow({ files: [folder] })).toMatchObject({ agreed: 2, setAside });
});

test('a source is read no faster than its events are run, and a stop does not wait for it', async () => {
  const control = new AbortController();
  let [read, done, lead] = [0, 0, 0];
  async function* events() {
    while (read < 10) yield eventOf(undefined, { id: ++read });
    await new Promise(() => {});
  }
  const onResult = () => {
    lead = Math.max(lead, read - done++);
    if (done === 10) control.abort();
  };
  const summary = await shadow({ events: events(), concurrency: 2, onResult, signal: control.signal });
  expect(summary).toMatchObject({ agreed: 10, interrupted: true, ok: false });
  expect(lead).toBeLessThanOrEqual(2);
});

test('the endpoint wants its token, pushes back when it is full, and runs what it took', async () => {
  const token = 'sixteen-characters';
  await expect(shadow({ listen: { port: 0, token: 'short' } })).rejects.toThrow('needs a token');
  const control = new AbortController();
  let [release, begin, tell] = [];
  const [held, begun, listening] = [
    new Promise((go) => (release = go)),
    new Promise((go) => (begin = go)),
    new Promise((go) => (tell = go)),
  ];
  const agent = async () => {
    begin();
    await held;
    await refunding(2000)();
  };
  const running = shadow({
    agent,
    concurrency: 1,
    listen: { port: 0, token, buffer: 2, signal: control.signal, onListening: tell },
  });
  const url = await listening;
  const post = async (body, given = token) => {
    const response = await fetch(url, { method: 'POST', body, headers: { authorization: `Bearer ${given}` } });
    expect(await response.text()).not.toContain(PRIVATE);
    return [response.status, response.headers.get('retry-after')];
  };

  expect(await post(line(), 'wrong')).toEqual([401, null]);
  expect(await post(line({ id: 'first' }))).toEqual([202, null]);
  await begun;
  expect(await post('x'.repeat(9 * 2 ** 20))).toEqual([413, null]);
  expect(await post(gzipSync('x'.repeat(9 * 2 ** 20)))).toEqual([413, null]);
  expect(await post(two + line())).toEqual([413, null]);
  expect(await post(`{${PRIVATE}}`)).toEqual([400, null]);
  expect(await post(two)).toEqual([429, '1']);
  expect(await post(gzipSync(line({ id: 'second' })))).toEqual([202, null]);
  expect(await post(line())).toEqual([429, '1']);
  control.abort();
  expect(await post(line())).toEqual([503, '30']);
  release();
  expect(await running).toMatchObject({ agreed: 2, events: 2, setAside: 1, interrupted: false });
});
