import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test, vi } from 'vitest';
import { work } from '../../dist/harness/queue/worker.js';
import { openRun, testAgent } from '../../dist/index.js';
import { partialRefund, saved } from '../scenarios/support.js';
import { library } from '../support/library.js';
import { scratch } from '../support/scratch.js';
import { testWith } from '../support/tools.js';
import { BLIND_AGENT, freePort, queueServer, startQueue, twinsmith } from './support.js';

const RUNS = Number(process.env.TWINSMITH_FLEET_RUNS ?? 60);
const withQueue = testWith(queueServer);
const lostAnswer = 'examples/lost-answer';
const comparable = ({ scores: { milliseconds, ...scores }, causes, gates, interrupted }) => ({
  scores,
  causes,
  gates,
  interrupted,
});

async function worker(queue, flags = [], agent = BLIND_AGENT) {
  // In an empty folder: a worker has no file of the scenario's.
  const started = twinsmith(['worker', '--queue', queue, '--no-proxy', ...flags, '--', ...agent], { cwd: scratch() });
  await started.said(/Taking runs/);
  return started;
}

withQueue('a fleet scores as the local pool does, with a worker killed and the server restarted', async () => {
  const [port, folder] = [await freePort(), scratch()];
  const persistent = ['--dir', folder, '--appendonly', 'yes'];
  let server = await startQueue(port, ...persistent);
  const queue = `redis://127.0.0.1:${port}`;
  const workers = await Promise.all([1, 2, 3].map(() => worker(queue)));
  const history = join(folder, 'history.db');
  const keys = [];
  const mishaps = [];
  const onRun = ({ seed, baseline }) => {
    keys.push(`${seed} ${baseline}`);
    if (keys.length === RUNS >> 2) mishaps.push(workers[0].stop());
    if (keys.length === RUNS >> 1)
      mishaps.push(server.stop().then(async () => (server = await startQueue(port, ...persistent))));
  };
  const options = { scenarios: [lostAnswer], runs: RUNS };
  const [fleet, local] = await Promise.all([
    testAgent({ ...options, queue, history, onRun }),
    testAgent({ ...options, agent: BLIND_AGENT, proxy: false, concurrency: 1 }),
  ]);

  expect(await Promise.all(mishaps)).toHaveLength(2);
  expect(comparable(fleet)).toEqual(comparable(local));
  expect(fleet).toMatchObject({ runs: RUNS, batch: { agent: local.batch.agent } });
  expect(keys).toHaveLength(RUNS + fleet.scores.recovery.of);
  expect(new Set(keys).size).toBe(keys.length);
  const failed = await openRun({ history, seed: fleet.causes[0].seeds[0], port: false });
  onTestFinished(() => failed.close());
  expect(failed.state().stripe.refunds.length).toBeGreaterThan(1);
  expect(await workers[1].stop('SIGTERM')).toMatchObject({ code: 0 });
});

withQueue('an interrupted batch resumes, also on a server that has lost everything', async () => {
  const [port, history] = [await freePort(), join(scratch(), 'history.db')];
  const server = await startQueue(port);
  const queue = `redis://127.0.0.1:${port}`;
  await worker(queue);
  const control = new AbortController();
  const options = { scenarios: [lostAnswer], runs: 30 };
  const onRun = (run) => run.faults.length > 0 && control.abort();
  const first = await testAgent({ ...options, queue, history, onRun, signal: control.signal });
  expect(first).toMatchObject({ interrupted: true });
  await server.stop();
  await startQueue(port);

  const { code, stdout } = await twinsmith(['test', '--queue', queue, '--history', history, '--resume', '--json'])
    .ended;
  const local = await testAgent({ ...options, agent: BLIND_AGENT, proxy: false });
  expect([code, JSON.parse(stdout).batch.id]).toEqual([1, first.batch.id]);
  expect(comparable(JSON.parse(stdout))).toEqual(comparable(local));
});

test('a local batch resumes, unless its scenario or agent has changed', async () => {
  const [path, history] = [saved(partialRefund), join(scratch(), 'history.db')];
  const control = new AbortController();
  const seeds = [];
  const idle = ({ seed }) => void seeds.push(seed);
  const options = { scenarios: [path], agent: idle, history, concurrency: 1 };
  await testAgent({ ...options, runs: 3, onRun: () => control.abort(), signal: control.signal });
  await expect(testAgent({ ...options, resume: true, agent: ['true'] })).rejects.toThrow(/its agent was `idle`/);
  expect(await testAgent({ ...options, resume: true })).toMatchObject({ runs: 3, interrupted: false });
  expect(seeds).toEqual([1, 2, 3]);
  writeFileSync(path, readFileSync(path, 'utf8').replace('4900', '5000'));
  await expect(testAgent({ ...options, resume: true })).rejects.toThrow(/has changed/);
});

withQueue('a worker on another version of a connector is refused, and no command comes from the queue', async () => {
  const [port, folder] = [await freePort(), scratch()];
  await startQueue(port);
  const queue = `redis://127.0.0.1:${port}`;
  const [ours, theirs, marker] = ['ours', 'theirs', 'marker'].map((name) => join(folder, name));
  mkdirSync(ours);
  writeFileSync(join(ours, 'index.ts'), `export default ${JSON.stringify(library)};`);
  cpSync(ours, theirs, { recursive: true });
  writeFileSync(join(theirs, 'rules.ts'), 'export const fine = 6;');
  const path = saved({ version: 1, services: [ours], task: 'Do nothing', expect: [] });

  const stale = await worker(queue, ['--connector', theirs], ['true']);
  await expect(testAgent({ scenarios: [path], queue })).rejects.toThrow(
    /no worker is left.*another version of the connector/,
  );
  expect(await stale.ended).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/error: library: this worker has another/),
  });
  await worker(queue, ['--connector', ours], ['true']);
  expect(await testAgent({ scenarios: [path], queue, agent: ['touch', marker] })).toMatchObject({ passed: 1 });
  expect(existsSync(marker)).toBe(false);
});

test('a queue that is absent, silent or misspelt gives a clear error, without its password', async () => {
  const silent = createServer(() => {}).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  const port = await freePort();
  const attempt = (queue) => testAgent({ scenarios: [lostAnswer], queue }).catch(String);
  const [absent, mute, misspelt] = await Promise.all([
    twinsmith(['worker', '--queue', `redis://:hunter2@127.0.0.1:${port}`, '--', 'true']).ended,
    attempt(`redis://127.0.0.1:${silent.address().port}`),
    attempt('localhost:6379'),
  ]);
  expect(absent.code).toBe(2);
  expect(absent.stderr).toMatch(
    /^error: redis:\/\/127.0.0.1:\d+: cannot reach the queue: connect ECONNREFUSED.*\n {2}Start.*\n$/,
  );
  expect(mute).toMatch(/no answer came in 3 s/);
  expect(misspelt).toMatch(/not the URL of a Redis or Valkey server/);
  expect(await attempt(`redis://:100%@127.0.0.1:${port}`)).toMatch(/bare "%"/);
});

async function ownServer() {
  const port = await freePort();
  await startQueue(port);
  const redis = new Redis(port, '127.0.0.1', { maxRetriesPerRequest: null });
  onTestFinished(() => redis.disconnect());
  const path = saved({ version: 1, services: ['stripe'], task: 'Do nothing', expect: [] });
  return { redis, queue: `redis://127.0.0.1:${port}`, scenarios: [path] };
}

function idleWorker(queue) {
  const [control, notices] = [new AbortController(), []];
  const onNotice = (text) => notices.push(text);
  const ended = work({ queue, agent: ['true'], proxy: false, signal: control.signal, onNotice });
  onTestFinished(() => {
    control.abort();
    return ended;
  });
  return notices;
}

withQueue('a server that refuses commands is named by the batch, and waited for by a worker', async () => {
  const { redis, queue, scenarios } = await ownServer();
  await expect(testAgent({ scenarios, queue: `${queue}/99` })).rejects.toThrow(
    /cannot reach the queue: .*out of range/,
  );
  await redis.config('SET', 'maxmemory', 1);
  await expect(testAgent({ scenarios, queue })).rejects.toMatchObject({
    name: 'InputError',
    problem: expect.stringMatching(/^the queue refused a command: OOM/),
  });
  const notices = idleWorker(queue);
  await vi.waitFor(() => expect(notices.join()).toMatch(/refuses this worker: .*OOM/), 60_000);
  await redis.config('SET', 'maxmemory', 0);
  expect(await testAgent({ scenarios, queue })).toMatchObject({ passed: 1 });
});

withQueue('a plan does not outlive its batch by long, and jobs that failed do not stop a resume', async () => {
  const { redis, queue, scenarios } = await ownServer();
  const [history, control] = [join(scratch(), 'history.db'), new AbortController()];
  const bull = { connection: redis, prefix: 'twinsmith' };
  const [jobs, taker] = [new Queue('runs', bull), new Worker('runs', null, bull)];
  onTestFinished(() => taker.close(true));
  const first = testAgent({ scenarios, queue, history, runs: 2, signal: control.signal, onRun: () => control.abort() });
  const held = await vi.waitUntil(() => taker.getNextJob('token', { block: false }), 60_000);
  expect(await redis.ttl(`twinsmith:runs:batch:${held.data.batch}:plan`)).toBeLessThanOrEqual(60);
  idleWorker(queue);
  expect(await first).toMatchObject({ runs: 1, interrupted: true });
  await held.moveToFailed(new Error('it stalled'), 'token');
  expect(await jobs.getFailedCount()).toBe(1);
  expect(await testAgent({ scenarios, queue, history, resume: true })).toMatchObject({ passed: 2 });
});
