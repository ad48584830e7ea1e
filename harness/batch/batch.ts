// Runs scenarios many times over a pool, and keeps only the sums.

import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { InputError } from '../../runtime/input-error.js';
import { shellWord } from '../../runtime/text.js';
import { findScenarios } from '../scenario/find.js';
import { loadScenario } from '../scenario/load.js';
import type { Scenario } from '../scenario/scenario.js';
import { parseGate } from '../scores/gates.js';
import { Tally } from '../scores/tally.js';
import { type Agent, type Driver, functionDriver } from './agent.js';
import { commandDriver } from './command.js';
import type { Batch, RunResult, Summary } from './result.js';
import { type RunOrder, runOnce } from './run.js';
import { withoutSecrets } from './secrets.js';

export interface TestOptions {
  /** Scenario files, or folders that hold some. */
  readonly scenarios: readonly string[];
  /** A function, or a command with its arguments. */
  readonly agent: Agent | readonly string[];
  /** For each scenario. Default 1. */
  readonly runs?: number;
  /** The first run's seed. Default 1. */
  readonly seed?: number;
  /** How many run at once. Default: the number of cores. */
  readonly concurrency?: number;
  /** Such as "pass-rate >= 95%". */
  readonly gates?: readonly string[];
  /** Hosts besides the twins that the agent may reach. */
  readonly allow?: readonly string[];
  /** Whether a run that met a fault is repeated without, to measure the drop. Default true. */
  readonly baseline?: boolean;
  /** Whether a command's calls to vendors' real hosts go to the twins. Default true. */
  readonly proxy?: boolean;
  /** The history file to add the batch to. Default: none. */
  readonly history?: string;
  /** Stops the batch. The runs that have finished still count. */
  readonly signal?: AbortSignal;
  /** Hears of each run once it is stored. */
  readonly onRun?: (run: RunResult, batch: Batch) => void;
}

export async function runBatch(options: TestOptions): Promise<Summary> {
  const { agent, runs = 1, seed = 1, concurrency = availableParallelism(), allow } = options;
  for (const [name, value] of Object.entries({ runs, concurrency, seed })) {
    if (!Number.isSafeInteger(value) || value < (name === 'seed' ? 0 : 1))
      throw new InputError(`${value} is not a usable whole number`, name, 'Use one such as 10.');
  }
  const isCommand = Array.isArray(agent) && agent.length > 0;
  if (!isCommand && typeof agent !== 'function')
    throw new InputError('it is a function, or a command as a list of words', 'agent');
  const gates = (options.gates ?? []).map((text) => parseGate(text, 'gate'));

  return withScenarios(options.scenarios, { ports: isCommand, allow }, async (scenarios) => {
    const startedAt = new Date().toISOString();
    const batch: Batch = {
      id: `${startedAt.replace(/\D/g, '').replace(/^(\d{8})(\d{6})/, '$1-$2-')}${randomBytes(1).toString('hex')}`,
      startedAt,
      agent: typeof agent === 'function' ? agent.name || 'a function' : withoutSecrets(agent.map(shellWord).join(' ')),
      flags: isCommand
        ? [...(allow ?? []).flatMap((host) => ['--allow', host]), ...(options.proxy === false ? ['--no-proxy'] : [])]
        : undefined,
      seed,
      runsEach: runs,
      scenarios: scenarios.map(({ summary }) => summary),
      gates,
    };
    const driver = typeof agent === 'function' ? functionDriver(agent) : commandDriver(agent, { proxy: options.proxy });
    // The proxy's certificates are made once, and that is not the agent's time.
    if (isCommand && options.proxy !== false) await scenarios[0]?.world.environment({ proxy: true });
    return pool(batch, scenarios, driver, { ...options, concurrency });
  });
}

/** Loads every scenario before any is used, and closes them afterwards. */
export async function withScenarios<T>(
  paths: readonly string[],
  options: Parameters<typeof loadScenario>[1],
  use: (scenarios: Scenario[]) => Promise<T>,
): Promise<T> {
  const scenarios: Scenario[] = [];
  try {
    for (const file of findScenarios(paths)) {
      const scenario = await loadScenario(file, options);
      const twin = scenarios.find(({ summary }) => summary.name === scenario.summary.name);
      scenarios.push(scenario);
      if (twin)
        throw new InputError(
          `${twin.summary.file} is also named "${twin.summary.name}"`,
          file,
          'Give one of them another "name".',
        );
    }
    return await use(scenarios);
  } finally {
    await Promise.all(scenarios.map(({ world }) => world.close()));
  }
}

async function pool(
  batch: Batch,
  scenarios: readonly Scenario[],
  driver: Driver,
  options: TestOptions & { concurrency: number },
): Promise<Summary> {
  const history =
    options.history === undefined
      ? undefined
      : await (await import('../history/history.js')).History.open(options.history);
  const tally = new Tally(batch);
  const control = new AbortController();
  const stop = (): void => control.abort();
  setMaxListeners(0, control.signal);
  if (options.signal?.aborted) stop();
  options.signal?.addEventListener('abort', stop);
  let started: Promise<unknown> | undefined;
  /** Runs that met a fault and have not had their baseline. */
  let owed = 0;
  let fault: { error: unknown } | undefined;

  const run = async (scenario: Scenario, order: RunOrder): Promise<RunResult> => {
    const { result, tape } = await runOnce(scenario, driver, order, control.signal);
    // A batch whose agent cannot even start leaves nothing in the history.
    started ??= history?.start(batch);
    await started;
    await history?.add(batch.id, result, tape);
    tally.add(result);
    options.onRun?.(result, batch);
    return result;
  };
  let next = 0;
  const total = batch.runsEach * scenarios.length;
  const work = async (): Promise<void> => {
    try {
      // The scenarios take turns, so that a batch which is stopped has some of each.
      for (let index = next++; index < total && !control.signal.aborted; index = next++) {
        const scenario = scenarios[index % scenarios.length] as Scenario;
        const seed = batch.seed + Math.floor(index / scenarios.length);
        const { faults } = await run(scenario, { seed });
        if (faults.length > 0 && options.baseline !== false) {
          owed++;
          await run(scenario, { seed, baseline: true });
          owed--;
        }
        // An agent that never waits would keep signals and timers from being heard.
        await new Promise(setImmediate);
      }
    } catch (error) {
      if (!control.signal.aborted) fault = { error };
      stop();
    }
  };

  await Promise.all(Array.from({ length: Math.min(options.concurrency, total) }, work));
  options.signal?.removeEventListener('abort', stop);
  await history?.close();
  if (fault) throw fault.error;
  return { ...tally.summary(), ...(owed > 0 && { interrupted: true, ok: false }) };
}
