import { mockworld } from '../../dist/index.js';
import { median } from './statistics.mjs';

const ROUNDS = 500;

async function worldOf(records, port) {
  const world = await mockworld('bench', { services: ['stripe'], port });
  world.seed({
    stripe: { customers: Array.from({ length: records }, (_, index) => ({ email: `${index}@example.com` })) },
  });
  return world;
}

function write(world) {
  const headers = { authorization: 'Bearer sk_test_bench' };
  const { status } = world.request('stripe', { method: 'POST', url: '/v1/customers', headers });
  if (status !== 200) throw new Error(`a create answered ${status}`);
}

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
  return { label: `${label}: 100,000 records against 1,000`, ours, peer, unit: 'ms', target };
}

export async function benchFork() {
  const worlds = [await worldOf(100_000, 0), await worldOf(1000, 0)];
  const rows = [
    await compare('Fork, with its port', worlds, (world) => world.fork(), 'under 1 ms, ratio 1'),
    await compare('Diff of one change', worlds, (world) => world.diff(), 'none'),
  ];
  await Promise.all(worlds.map((world) => world.close()));
  return rows;
}
