// Whether a shadow run's memory grows with its events. Each size runs in a process of its own.
import { execFileSync } from 'node:child_process';
import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';

const [FEW, MANY] = [10_000, 100_000];
const SELF = fileURLToPath(import.meta.url);
/** One event in so many calls for a write, and the candidate gets one in so many wrong. The others call for a read. */
const [WRITE_EVERY, WRONG_EVERY] = [4, 100];

function* lines(count) {
  for (let number = 1; number <= count; number++) {
    const [customer, email] = [`cus_Bench${number}`, `person${number}@example.com`];
    const action =
      number % WRITE_EVERY ? { method: 'GET' } : { method: 'POST', body: { metadata: { credit: number } } };
    const event = {
      version: 1,
      id: number,
      time: 1_772_000_000 + Math.floor((number / count) * 30 * 86_400),
      task: `Credit ${customer} with ${number} cents, and tell ${email}.`,
      records: { stripe: { customers: [{ id: customer, name: 'Ana Lopez', email, phone: '+1 415 555 0132' }] } },
      production: {
        requests: [{ ...action, url: `/v1/customers/${customer}` }],
      },
    };
    yield `${JSON.stringify(event)}\n`;
  }
}

async function measure(file, results) {
  const [{ shadowAgent }, { default: Stripe }] = await Promise.all([import('../../dist/index.js'), import('stripe')]);
  const stripe = new Stripe('sk_test_bench');
  const agent = async ({ task }) => {
    const [, customer, cents] = /(cus_\w+) with (\d+)/.exec(task);
    if (cents % WRITE_EVERY) await stripe.customers.retrieve(customer);
    else await stripe.customers.update(customer, { metadata: { credit: cents % WRONG_EVERY === 0 ? 0 : cents } });
  };
  const { events, disagreed } = await shadowAgent({
    services: ['stripe'],
    files: [file],
    agent,
    results,
    concurrency: 2,
  });
  if (disagreed * WRONG_EVERY !== events) throw new Error(`${disagreed} of ${events} events disagreed`);
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  globalThis.gc();
  const live = process.memoryUsage().heapUsed / 2 ** 20;
  return { peak: maxRSS / 1024, live, each: (userCPUTime + systemCPUTime) / 1000 / events };
}

export async function benchShadow() {
  const folder = mkdtempSync(join(tmpdir(), 'twinsmith-bench-'));
  const run = async (count) => {
    const file = join(folder, `${count}.jsonl`);
    await pipeline(lines(count), createWriteStream(file));
    return JSON.parse(execFileSync(process.execPath, ['--expose-gc', SELF, file, join(folder, `${count}.db`)]));
  };
  try {
    const [few, many] = [await run(FEW), await run(MANY)];
    const row = (label, key, unit) => ({ label, ours: many[key], peer: few[key], unit, target: 'ratio 1' });
    return [
      row(`Peak memory for ${MANY} events, against ${FEW}`, 'peak', 'MB'),
      row('Live heap at the end, likewise', 'live', 'MB'),
      row('Processor time for each event, likewise', 'each', 'ms'),
    ];
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (process.argv[1] === SELF) console.log(JSON.stringify(await measure(process.argv[2], process.argv[3])));
