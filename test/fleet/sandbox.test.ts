import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { History } from '../../harness/history/history.js';
import { partialRefund } from '../scenarios/support.js';
import { scratch } from '../support/scratch.js';
import { findProgram, testWith } from '../support/tools.js';
import { twinsmith } from './support.js';

const withBubblewrap = testWith(findProgram('bwrap'));

function project(files) {
  const cwd = scratch();
  for (const [name, text] of Object.entries({ 'scenario.yaml': stringify(partialRefund), ...files })) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return cwd;
}

async function standIn() {
  const heard = [];
  const server = createServer((request, response) => response.end(String(heard.push(request.url))));
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { heard, host: `127.0.0.1:${server.address().port}` };
}

const isRunning = (mark) =>
  execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' }).includes(`sleep ${mark}`);

const CURIOUS = `
import { execSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
const { env } = process;
const tried = async (work) => { try { return String(await work()); } catch { return ''; } };
const post = (path, body) => fetch('https://api.stripe.com/v1/' + path, { method: 'POST', headers: { authorization: 'Bearer ' + env.TWINSMITH_STRIPE_KEY }, body: new URLSearchParams(body) });
await post('webhook_endpoints', { url: 'http://' + env.OTHER + '/hook', 'enabled_events[]': '*' });
const refund = await post('refunds', { payment_intent: /pi_\\w+/.exec(env.TWINSMITH_TASK)[0], amount: 2000 });
spawn('sleep', [env.MARK], { detached: true, stdio: 'ignore' }).unref();
writeFileSync(env.TWINSMITH_USAGE_FILE, '{"input": 3, "output": 4}');
const read = (path) => tried(() => readFileSync(path));
console.log(JSON.stringify({
  twin: refund.status,
  allowed: await tried(async () => (await fetch('http://' + env.ALLOWED)).text()),
  other: await tried(async () => (await fetch('http://' + env.OTHER)).status),
  direct: await tried(() => execSync('curl -sf --noproxy "*" http://' + env.OTHER)),
  project: await read('notes.txt'),
  planted: await read(env.PLANTED),
  rules: await read('scenario.yaml') + await read('more/other.scenario.yaml') + await read('.git/copy') + await read('.env'),
  history: await tried(() => readdirSync('.twinsmith')) + await read('runs.db'),
  wrote: await tried(() => writeFileSync('mine.txt', 'x')),
  temporary: await tried(() => (writeFileSync('/tmp/mine.txt', 'x'), readFileSync('/tmp/mine.txt'))),
  unnamed: Object.keys(env).filter((name) => /UNNAMED/.test(name)).join() + /UNNAMED/.test(await read('/proc/1/environ')),
}));`;

withBubblewrap(
  'a confined agent reaches its twin and allowed hosts, and nothing else, and ends with its run',
  async () => {
    const [allowed, other] = [await standIn(), await standIn()];
    const planted = join(scratch(), 'planted.txt');
    writeFileSync(planted, 'secret');
    const mark = `600.${process.pid}`;
    const cwd = project({
      'agent.mjs': CURIOUS,
      'notes.txt': 'hello',
      'more/other.scenario.yaml': 'x',
      '.git/copy': 'x',
      '.env': 'x',
    });
    const named = { ALLOWED: allowed.host, OTHER: other.host, PLANTED: planted, MARK: mark };
    const flags = ['--sandbox', '--allow', allowed.host, ...Object.keys(named).flatMap((name) => ['--env', name])];
    const args = ['test', 'scenario.yaml', '--history', 'runs.db', '--json', ...flags, '--', 'node', 'agent.mjs'];
    const { stdout, stderr } = await twinsmith(args, { cwd, env: { ...named, UNNAMED: 'x' } }).ended;

    const { batch, scores } = JSON.parse(stdout || stderr);
    const run = await History.read(join(cwd, 'runs.db'), (history) =>
      history.run(batch.id, { scenario: batch.scenarios[0].name, seed: 1 }),
    );
    expect(JSON.parse(run.turns[0].reply || run.turns[0].log)).toEqual({
      ...{ twin: 200, allowed: '1', project: 'hello', temporary: 'x', unnamed: 'false' },
      ...{ other: '', direct: '', planted: '', rules: '', history: '', wrote: '' },
    });
    expect(run.turns[0].expected[0].status).toBe('met');
    expect(other.heard).toEqual([]);
    expect(scores.tokens).toEqual({ input: 3, output: 4 });
    expect(isRunning(mark)).toBe(false);
  },
);

withBubblewrap('a confined agent ends at its timeout, and when Twinsmith is killed', async () => {
  const [late, orphan] = [601, 602].map((seconds) => `${seconds}.${process.pid}`);
  const agent = (mark) => [
    'test',
    '--sandbox',
    '--no-proxy',
    '--no-history',
    '--',
    'sh',
    '-c',
    `setsid sleep ${mark.replace('.', '"."')} & wait`,
  ];
  const timedOut = twinsmith(agent(late), {
    cwd: project({ 'scenario.yaml': stringify({ ...partialRefund, timeout: '1s' }) }),
  });
  const killed = twinsmith(agent(orphan), { cwd: project({}) });
  await vi.waitFor(() => expect(isRunning(orphan)).toBe(true), 60_000);
  await killed.stop();
  expect(await timedOut.ended).toMatchObject({ code: 1, stdout: expect.stringContaining('The agent timed out') });
  await vi.waitFor(() => expect([late, orphan].filter(isRunning)).toEqual([]), 10_000);
});

test('a sandbox that cannot start says why, and the agent does not run', async () => {
  const [cwd, broken] = [project({}), scratch()];
  const marker = join(scratch(), 'ran');
  for (const name of ['bwrap', 'docker'])
    writeFileSync(join(broken, name), `#!/bin/sh\necho "${name}: not permitted: $1" >&2; exit 1`, { mode: 0o755 });
  const attempt = (PATH, ...flags) =>
    twinsmith(['test', '--no-proxy', ...flags, '--', findProgram('touch'), marker], { cwd, env: { PATH } }).ended;
  const ends = await Promise.all([
    attempt(scratch(), '--sandbox'),
    attempt(broken, '--sandbox'),
    attempt(broken, '--sandbox-image', 'node:22'),
  ]);
  expect(ends.map(({ code, stderr }) => `${code} ${stderr.split('\n')[0]}`)).toEqual([
    '2 error: --sandbox: cannot confine the agent: bubblewrap (bwrap) is not on the PATH',
    '2 error: --sandbox: the sandbox did not start: bwrap: not permitted: --unshare-all',
    '2 error: --sandbox: the sandbox did not start: docker: not permitted: run',
  ]);
  expect(existsSync(marker)).toBe(false);
});
