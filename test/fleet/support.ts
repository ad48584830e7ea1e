import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { findProgram } from '../support/tools.js';

const BIN = fileURLToPath(new URL('../../dist/cli/launch.cjs', import.meta.url));
export const queueServer = findProgram('valkey-server', 'redis-server');

/** A process that is killed when the test ends. `said` resolves once its output matches. */
export function start(program, args, { env, cwd } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  onTestFinished(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].on('data', (text) => {
      output[name] += text;
      child.emit('said');
    });
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const said = async (pattern) => {
    const died = ended.then(() => 'died');
    while (!pattern.test(output.stdout + output.stderr)) {
      if ((await Promise.race([once(child, 'said'), died])) === 'died') throw new Error(output.stdout + output.stderr);
    }
    return output;
  };
  const stop = (signal = 'SIGKILL') => child.kill(signal) && ended;
  return { ended, said, stop };
}

export const twinsmith = (args, options) => start(process.execPath, [BIN, ...args], options);

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function startQueue(port, ...args) {
  const server = start(queueServer, ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...args]);
  await server.said(/Ready to accept/);
  return server;
}

/** Refunds $20, and tries again after a failure with no idempotency key. */
export const BLIND_AGENT = [
  'sh',
  '-c',
  `payment=$(echo "$TWINSMITH_TASK" | grep -o 'pi_[A-Za-z0-9]*')
for try in 1 2 3; do
  curl -sf "$TWINSMITH_STRIPE_URL/v1/refunds" -u "$TWINSMITH_STRIPE_KEY:" -d payment_intent=$payment -d amount=2000 >/dev/null && break
done; echo Done`,
];
