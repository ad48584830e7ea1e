import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { ask, freePort, rateOf, requestBytes } from './load.mjs';
import { median } from './statistics.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const PEERS = here('../../node_modules/.cache/twinsmith-peers');
const STARTS = 31;
const ROUNDS = 5;
const WARM_SECONDS = 1;
const SECONDS = 3;
const create = (key) =>
  requestBytes('POST', '/v1/customers', 'email=ana%40example.com&name=Ana&metadata[order]=1234', key);

/** The arguments that make each listen on a port. Ours puts its control API on the port before. */
const SERVERS = {
  bare: (port) => [join(PEERS, 'bare.mjs'), port],
  twinsmith: (port) => [here('../../dist/cli/launch.cjs'), 'serve', 'stripe', '--json', '--port', port - 1],
  emulate: (port) => [join(PEERS, 'emulate.mjs'), port],
  'stripe-stateful-mock': (port) => [join(PEERS, 'stateful-mock.mjs'), port],
};

function installPeers() {
  mkdirSync(PEERS, { recursive: true });
  cpSync(here('peers'), PEERS, { recursive: true });
  if (existsSync(join(PEERS, 'node_modules/emulate'))) return;
  writeFileSync(join(PEERS, 'package.json'), '{}');
  const packages = ['emulate@0.12.2', 'stripe-stateful-mock@0.0.16'];
  execFileSync('npm', ['install', '--ignore-scripts', '--silent', ...packages], { cwd: PEERS, stdio: 'inherit' });
}

/** Starts a server, and gives `work` its port, its first customer and how long that took to come. */
async function serving(name, work) {
  const port = await freePort();
  const start = performance.now();
  // Node reads the certificates that this variable names as it starts, which would flatter every ratio.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  const child = spawn(process.execPath, SERVERS[name](port).map(String), { stdio: 'ignore', env });
  try {
    for (let first; child.exitCode === null; await sleep(1)) {
      first = await ask(port, create()).catch((error) =>
        error.code === 'ECONNREFUSED' ? undefined : Promise.reject(error),
      );
      if (first)
        return await work({ port, id: JSON.parse(first).id, milliseconds: performance.now() - start, pid: child.pid });
    }
    throw new Error(`${name} did not start`);
  } finally {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }
}

const megabytesOf = (pid) => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;

async function steadyRate(port, request) {
  await rateOf(port, request, WARM_SECONDS);
  return rateOf(port, request, SECONDS);
}

const MEASURES = [
  ['Spawn to first answer', 'ms', 'at most 2', STARTS, ({ milliseconds }) => milliseconds],
  ['Memory at start', 'MB', 'at most 1.6', ROUNDS, ({ pid }) => megabytesOf(pid)],
  ['Create a customer', '/s', 'at least 0.35', ROUNDS, ({ port }) => steadyRate(port, create)],
  [
    'Read a customer',
    '/s',
    'at least 0.5',
    ROUNDS,
    ({ port, id }) => steadyRate(port, (key) => requestBytes('GET', `/v1/customers/${id}`, '', key)),
  ],
];

export async function benchServer() {
  installPeers();
  // The first start of ours compiles its code, and keeps that for the next.
  for (const name in SERVERS) await serving(name, () => sleep(1500));
  const rows = [];
  for (const [label, unit, target, rounds, measure] of MEASURES) {
    const values = Object.fromEntries(Object.keys(SERVERS).map((name) => [name, []]));
    // In turns, so that all meet the same noise.
    for (let round = 0; round < rounds; round++) {
      for (const name in SERVERS) values[name].push(await serving(name, measure));
    }
    const { bare, ...others } = values;
    for (const [name, list] of Object.entries(others)) {
      const goal = name === 'twinsmith' ? target : 'none';
      rows.push({
        label: `${label}: ${name} against bare`,
        ours: median(list),
        peer: median(bare),
        unit,
        target: goal,
      });
    }
  }
  return rows;
}
