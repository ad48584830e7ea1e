import { Tally } from '../../harness/scores/tally.js';

/** The summary of runs that are all in memory. */
export function summarize(batch, runs) {
  const tally = new Tally(batch);
  for (const run of runs) tally.add(run);
  return tally.summary();
}
