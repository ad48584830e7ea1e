// A batch of an agent in this process: what grading adds to a run, and whether memory grows with the runs.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import Stripe from 'stripe';
import { loadScenario } from '../../dist/harness/scenario/load.js';
import { testAgent } from '../../dist/index.js';

const RUNS = 1000;
const EARLY = 200;
const SCENARIO = fileURLToPath(new URL('../../examples/duplicate-refund/scenario.yaml', import.meta.url));
const stripe = new Stripe('sk_test_bench');

async function agent() {
  const [customer] = (await stripe.customers.list({ email: 'ana@example.com' })).data;
  const [newest] = (await stripe.charges.list({ customer: customer.id })).data;
  await stripe.refunds.create({ charge: newest.id });
}

function liveMegabytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

async function millisecondsEach(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / RUNS;
}

export async function benchRuns() {
  const folder = mkdtempSync(join(tmpdir(), 'twinsmith-bench-'));
  const memory = new Map();
  const graded = await millisecondsEach(async () => {
    const onRun = ({ seed }) => (seed === EARLY || seed === RUNS) && memory.set(seed, liveMegabytes());
    const { passed } = await testAgent({
      scenarios: [SCENARIO],
      agent,
      runs: RUNS,
      concurrency: 1,
      history: join(folder, 'history.db'),
      onRun,
    });
    if (passed !== RUNS) throw new Error(`only ${passed} runs passed`);
  }).finally(() => rmSync(folder, { recursive: true }));

  const { world } = await loadScenario(SCENARIO);
  const bare = await millisecondsEach(async () => {
    for (let run = 0; run < RUNS; run++) {
      const fork = await world.fork();
      await fork.run(agent);
      await fork.close();
    }
  });
  await world.close();
  return [
    {
      label: 'A graded and stored run, against the agent alone on a fork',
      ours: graded,
      peer: bare,
      unit: 'ms',
      target: 'none',
    },
    {
      label: `Live memory after ${RUNS} runs, against after ${EARLY}`,
      ours: memory.get(RUNS),
      peer: memory.get(EARLY),
      unit: 'MB',
      target: 'ratio 1',
    },
  ];
}
