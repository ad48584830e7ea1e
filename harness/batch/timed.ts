import type { Attempt } from './agent.js';

export interface TimedAttempt extends Attempt {
  readonly milliseconds: number;
}

/** Gives an agent's turn its time limit. Rejects with the reason of `stop` when that ends it. */
export async function timed(
  drive: (signal: AbortSignal) => Promise<Attempt>,
  seconds: number,
  stop?: AbortSignal,
): Promise<TimedAttempt> {
  stop?.throwIfAborted();
  const control = new AbortController();
  const abort = (): void => control.abort();
  const timer = setTimeout(abort, seconds * 1000);
  stop?.addEventListener('abort', abort);
  const began = performance.now();
  try {
    const attempt = await drive(control.signal);
    stop?.throwIfAborted();
    const milliseconds = performance.now() - began;
    // A function that never waits keeps the timer from firing.
    const isLate = control.signal.aborted || milliseconds > seconds * 1000;
    const late = { cause: 'The agent timed out', detail: `It had not finished after ${seconds} s.` };
    return { ...attempt, milliseconds, ...(isLate && { failure: late }) };
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener('abort', abort);
  }
}
