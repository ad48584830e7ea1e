// A batch's runs in this process, several at a time.
import { setMaxListeners } from 'node:events';
import type { Scenario } from '../scenario/scenario.js';
import type { Driver } from './agent.js';
import type { Ledger } from './ledger.js';
import { runOnce } from './run.js';

export async function runInPool(
  ledger: Ledger,
  scenarios: readonly Scenario[],
  driver: Driver,
  concurrency: number,
  signal?: AbortSignal,
): Promise<void> {
  const control = new AbortController();
  const stop = (): void => control.abort();
  setMaxListeners(0, control.signal);
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  let fault: { error: unknown } | undefined;

  const work = async (): Promise<void> => {
    try {
      for (let next = ledger.next(); next && !control.signal.aborted; next = ledger.next()) {
        const { scenario, ...order } = next;
        await ledger.add(await runOnce(scenarios[scenario] as Scenario, driver, order, control.signal));
        // An agent that never waits would keep signals and timers from being heard.
        await new Promise(setImmediate);
      }
    } catch (error) {
      if (!control.signal.aborted) fault = { error };
      stop();
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, ledger.batch.runsEach * scenarios.length) }, work));
  signal?.removeEventListener('abort', stop);
  if (fault) throw fault.error;
}
