import { mockworld } from '../../dist/index.js';
import { median } from './statistics.mjs';

const ROUNDS = 500;
/** When the first customer was made. One more follows each second. */
const FIRST = 1_700_000_000;

async function worldOf(records, port) {
  const world = await mockworld(records.toLocaleString('en'), { services: ['stripe'], port });
  world.seed({
    stripe: {
      customers: Array.from({ length: records }, (_, index) => ({
        email: `${index}@example.com`,
        created: FIRST + index,
      })),
    },
  });
  return world;
}

function write(world) {
  const headers = { authorization: 'Bearer sk_test_bench' };
  const { status } = world.request('stripe', { method: 'POST', url: '/v1/customers', headers });
  if (status !== 200) throw new Error(`a create answered ${status}`);
}

const page = (query) => (world) => {
  const headers = { authorization: 'Bearer sk_test_bench' };
  const { status } = world.request('stripe', { method: 'GET', url: `/v1/customers?${query}`, headers });
  if (status !== 200) throw new Error(`a list answered ${status}`);
};

/** Times `step` on both worlds in turn, with a write before each, so that no round finds the last one's work done. */
async function compare(label, [large, small], step, target) {
  const times = new Map([
    [large, []],
    [small, []],
  ]);
  for (let round = 0; round < ROUNDS; round++) {
    for (const world of round % 2 ? [large, small] : [small, large]) {
      world.reset();
      write(world);
      const start = performance.now();
      const result = await step(world);
      times.get(world).push(performance.now() - start);
      await result?.close?.();
    }
  }
  const [ours, peer] = [large, small].map((world) => median(times.get(world)));
  return { label: `${label}: ${large.name} records against ${small.name}`, ours, peer, unit: 'ms', target };
}

export async function benchFork() {
  const [large, medium, small] = [await worldOf(100_000, 0), await worldOf(10_000, 0), await worldOf(1000, 0)];
  const worlds = [large, small];
  const rows = [
    await compare('Fork, with its port', worlds, (world) => world.fork(), 'under 1 ms, ratio 1'),
    await compare('Diff of one change', worlds, (world) => world.diff(), 'none'),
    await compare('Back to the seeded state', [medium, small], (world) => world.reset(), 'under 1 ms'),
    await compare('A page filtered by email', [large, medium], page('email=7@example.com'), 'at most 1.5'),
    await compare('A page of the oldest, by time', [large, medium], page(`created[lt]=${FIRST + 20}`), 'at most 1.5'),
  ];
  await Promise.all([large, medium, small].map((world) => world.close()));
  return rows;
}
