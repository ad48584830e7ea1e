// Runs an agent that is a command, and stops it with all that it started.
import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../runtime/input-error.js';
import { type Assignment, type Attempt, type Driver, type Tokens, tokensIn } from './agent.js';

/** More than this, on stdout and stderr together, is a flood. */
const MOST_OUTPUT = 8 * 1024 * 1024;
const KEPT_OUTPUT = 64 * 1024;
/** Linux starts no program with a variable of 128 KiB. */
const LONGEST_VARIABLE = 120 * 1024;
/** How long a pipe may stay open after the agent's exit, held by a process that left its group. */
const GRACE_MS = 500;

const running = new Set<ChildProcess>();
let stopsAtExit = false;

export function commandDriver([program = '', ...args]: readonly string[], { proxy = true } = {}): Driver {
  if (!stopsAtExit) process.once('exit', () => [...running].forEach(killGroup));
  stopsAtExit = true;
  return async (world, assignment) => {
    const folder = mkdtempSync(join(tmpdir(), 'twinsmith-run-'));
    const usageFile = join(folder, 'usage.json');
    try {
      const env = {
        ...process.env,
        // It names a superuser.
        TWINSMITH_POSTGRES_SERVER: undefined,
        ...(await world.environment({ proxy })),
        ...variablesOf(assignment),
        TWINSMITH_USAGE_FILE: usageFile,
      };
      const attempt = await execute(program, args, env, assignment.signal);
      await world.settled();
      return { ...attempt, tokens: readUsage(usageFile) };
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  };
}

function variablesOf({ task, policy, history, seed, traceparent }: Assignment): Record<string, string> {
  return {
    TWINSMITH_TASK: task.replaceAll('\0', ''),
    TWINSMITH_POLICY: policy?.replaceAll('\0', '') ?? '',
    TWINSMITH_HISTORY: historyText(history),
    TWINSMITH_SEED: String(seed),
    TRACEPARENT: traceparent,
  };
}

/** The longest reply is halved until all of them fit. */
function historyText(history: Assignment['history']): string {
  const text = JSON.stringify(history);
  const longest = Math.max(0, ...history.map(({ reply }) => reply.length));
  if (Buffer.byteLength(text) <= LONGEST_VARIABLE || longest < 2) return text;
  return historyText(history.map(({ task, reply }) => ({ task, reply: reply.slice(0, longest >> 1) })));
}

function readUsage(path: string): Tokens | undefined {
  try {
    return tokensIn(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return undefined;
  }
}

function execute(
  program: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Attempt> {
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
    child.once('error', (error: NodeJS.ErrnoException) => {
      const problem =
        { ENOENT: 'there is no such program', EACCES: 'it is not executable' }[error.code ?? ''] ?? error.message;
      reject(
        new InputError(
          `cannot start the agent: ${problem}`,
          program,
          'Check the command after "--". It runs without a shell.',
        ),
      );
    });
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
  const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '';
  const parents = [...table.matchAll(/(\d+)\s+(\d+)/g)].map(([, pid, parent]) => ({
    pid: Number(pid),
    parent: Number(parent),
  }));
  const tree = new Set([child.pid]);
  for (const member of tree) for (const { pid, parent } of parents) if (parent === member) tree.add(pid);
  killGroup(child);
  for (const pid of tree) kill(pid);
}
