import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadWorld, openRun } from '../../index.js';
import { scratch } from '../support/scratch.js';
import { batchOf, historyOf, runOf, start, turnOf, twinsmith } from './support.js';

const SCENARIO = `version: 1
name: Sign up
services: [stripe]
task: Add Ana.
expect:
  - create: stripe.customers
    count: 1
`;
const AGENT = `const { TWINSMITH_STRIPE_URL: url, TWINSMITH_STRIPE_KEY: key, TWINSMITH_SEED: seed, TRACEPARENT } = process.env;
for (let call = 0; call < seed; call++) {
  await fetch(url + '/v1/customers', { method: 'POST', headers: { authorization: 'Bearer ' + key, traceparent: TRACEPARENT } });
}
console.log('Added her once.');`;

test('a failed run of `twinsmith test` is exported, shown, and reopened at any step', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'scenario.yaml'), SCENARIO);
  writeFileSync(join(cwd, 'agent.mjs'), AGENT);
  const outputs = ['--report', 'out/r.html', '--junit', 'out/j.xml', '--otlp-file', 'out/t.jsonl'];
  const tested = await twinsmith(cwd, [
    'test',
    '--runs',
    '2',
    '--json',
    '--no-proxy',
    ...outputs,
    '--',
    'node',
    'agent.mjs',
  ]);
  expect([tested.status, JSON.parse(tested.stdout).passed]).toEqual([1, 1]);
  expect(readdirSync(join(cwd, 'out'))).toEqual(['j.xml', 'r.html', 't.jsonl']);
  const { spans } = JSON.parse(readFileSync(join(cwd, 'out/t.jsonl'), 'utf8')).resourceSpans[0].scopeSpans[0];
  expect(spans.map(({ parentSpanId }) => spans.findIndex(({ spanId }) => spanId === parentSpanId))).toEqual([
    -1, 0, -1, 2, 2,
  ]);

  const { stdout } = await twinsmith(cwd, ['history', 'show', '2']);
  expect(stdout).toMatch(/^Sign up, seed 2: failed\n.* 2 {2}POST stripe\/v1\/customers.*Added her once\./s);
  const reopen = /^Reopen: twinsmith (.*)$/m.exec(stdout)[1].split(' ');

  const server = start(cwd, [...reopen, '--step', '1', '--port', '0', '--json']);
  const { control } = JSON.parse((await once(server.stdout, 'data'))[0]);
  expect((await (await fetch(`${control}/worlds/default/state`)).json()).stripe.customers).toHaveLength(1);
  server.kill('SIGINT');
  expect(await once(server, 'close')).toEqual([0, null]);

  await twinsmith(cwd, [...reopen, '--save', 'run.db']);
  const history = join(cwd, '.twinsmith/history.db');
  for (const world of [await loadWorld(join(cwd, 'run.db')), await openRun({ history, seed: 2 })]) {
    onTestFinished(() => world.close());
    world.assert('exactly 2 customers were created');
  }
  await expect(openRun({ history, seed: 1 })).rejects.toThrow('was not kept, since the run passed');
});

test('batches are listed, compared, reported and pruned, and control characters never reach the terminal', async () => {
  const loud = runOf(1, 'late', { turns: [turnOf({ reply: 'one\u001b[2Jtwo' })] });
  const { path } = await historyOf([batchOf('b1', { runsEach: 1 }), [runOf(1)]], [batchOf('b2'), [loud]]);
  const cwd = scratch();
  const run = async (...args) => (await twinsmith(cwd, [...args, '--history', path])).stdout;
  const [listed, compared, shown] = await Promise.all([
    run('history'),
    run('history', 'compare', '--json'),
    run('history', 'show', '1'),
    run('report', 'b1'),
  ]);
  expect(listed).toMatch(/\nb2 .* incomplete +0\/1 .*\nb1 .* passed +1\/1 +refund +node agent.js\n$/);
  expect(JSON.parse(compared).flipped).toEqual([{ scenario: 'refund', seed: 1, old: 'passed', new: 'failed' }]);
  expect(shown).toContain('one [2Jtwo');
  expect(shown).toContain(`--history '${path}'`);
  expect(readFileSync(join(cwd, 'twinsmith-report.html'), 'utf8')).toContain('<h2>Passed</h2>');

  expect(await run('history', 'prune', '--keep', '1')).toBe('Deleted 1 of 2 batches\n');
  expect(JSON.parse(await run('history', '--json')).map(({ batch }) => batch.id)).toEqual(['b2']);
});

test.each([
  [['report'], 'there is no history here'],
  [['report', '--otlp', 'localhost:4318'], 'Use a URL such as'],
  [['history', 'show', 'last'], 'Use a whole number'],
  [['test', '--no-history', '--junit', 'j.xml', '--', 'true'], 'made from the history'],
  [['test', '--report', '.twinsmith/history.db', '--', 'true'], 'this is the history itself'],
])('%j is refused, and writes nothing', async (args, message) => {
  const cwd = scratch();
  expect(await twinsmith(cwd, args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, '.twinsmith'))).toBe(false);
});
