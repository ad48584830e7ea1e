// Runs a program, and stops it with all that it started.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { InputError } from '../../runtime/input-error.js';
import type { World } from '../world.js';
import type { Attempt } from './agent.js';

/** Starts an agent's command for one turn, with these variables. `usage` is what it wrote to its usage file. */
export type Launcher = (
  world: World,
  variables: Readonly<Record<string, string>>,
  signal: AbortSignal,
) => Promise<Attempt & { usage?: string }>;

/** More than this, on stdout and stderr together, is a flood. */
const MOST_OUTPUT = 8 * 1024 * 1024;
const KEPT_OUTPUT = 64 * 1024;
/** How long a pipe may stay open after the agent's exit, held by a process that left its group. */
const GRACE_MS = 500;

const running = new Set<ChildProcess>();
let stopsAtExit = false;

export function unstarted(program: string, { code = '', message }: NodeJS.ErrnoException, more = ''): InputError {
  const problem = { ENOENT: 'there is no such program', EACCES: 'it is not executable' }[code] ?? message;
  const fix = `Check the command after "--". It runs without a shell. ${more}`.trim();
  return new InputError(`cannot start the agent: ${problem}`, program, fix);
}

export function execute(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Attempt> {
  if (!stopsAtExit) process.once('exit', () => [...running].forEach(killGroup));
  stopsAtExit = true;
  return new Promise((resolve, reject) => {
    // In a process group of its own, which one signal ends.
    const child = spawn(program, args, {
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: process.platform !== 'win32',
    });
    const output = { stdout: '', stderr: '' };
    let size = 0;
    const stop = (): void => killTree(child);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] = (output[name] + text).slice(-KEPT_OUTPUT);
        if (size <= MOST_OUTPUT && size + text.length > MOST_OUTPUT) stop();
        size += text.length;
      });
    }
    running.add(child);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop, { once: true });

    let grace: NodeJS.Timeout | undefined;
    child.once('error', (error) => reject(unstarted(program, error)));
    child.once('exit', () => {
      killGroup(child);
      grace = setTimeout(() => [child.stdout.destroy(), child.stderr.destroy()], GRACE_MS);
    });
    child.once('close', (code, killedBy) => {
      clearTimeout(grace);
      running.delete(child);
      signal.removeEventListener('abort', stop);
      const ended = killedBy ? `It was ended by ${killedBy}.` : `It exited with ${code}.`;
      const crash =
        code === 0
          ? undefined
          : { cause: 'The agent crashed', detail: `${ended}\n${output.stderr.trim().slice(-1000)}`.trim() };
      const flood = {
        cause: 'The agent flooded its output',
        detail: `It printed over ${MOST_OUTPUT / 1024 / 1024} MiB.`,
      };
      resolve({
        reply: output.stdout.trim(),
        log: output.stderr.trim() || undefined,
        failure: size > MOST_OUTPUT ? flood : crash,
      });
    });
  });
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

function killGroup({ pid }: ChildProcess): void {
  if (pid !== undefined && process.platform !== 'win32') kill(-pid);
}

/** A child may have left the group, so its parents are followed too. */
function killTree(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    return;
  }
  const parents = parentsOfAll();
  const tree = new Set([child.pid]);
  for (const member of tree) for (const [pid, parent] of parents) if (parent === member) tree.add(pid);
  killGroup(child);
  for (const pid of tree) kill(pid);
}

/** Linux is asked directly, since a slim container has no `ps`. */
function parentsOfAll(): (readonly [pid: number, parent: number])[] {
  if (process.platform !== 'linux') {
    const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '';
    return [...table.matchAll(/(\d+)\s+(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
  }
  const read = <T>(get: () => T): T | undefined => {
    try {
      return get();
    } catch {
      // The process has ended since it was listed, or /proc is hidden.
      return undefined;
    }
  };
  return (read(() => readdirSync('/proc')) ?? []).filter(Number).map((pid) => {
    const status = read(() => readFileSync(`/proc/${pid}/status`, 'utf8')) ?? '';
    return [Number(pid), Number(/^PPid:\s*(\d+)/m.exec(status)?.[1])];
  });
}
