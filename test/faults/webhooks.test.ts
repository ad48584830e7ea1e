import { expect, test, vi } from 'vitest';
import { standIn } from '../intercept/support.js';
import { stripeWorld } from './support.js';

async function listening(faults) {
  const [{ world, stripe }, { port, bodies }] = [await stripeWorld(faults), await standIn()];
  await stripe.webhookEndpoints.create({ url: `http://127.0.0.1:${port}/`, enabled_events: ['customer.created'] });
  const add = async (...names) => {
    for (const name of names) await stripe.customers.create({ name });
    await world.settled();
  };
  const heard = () => bodies.map((body) => JSON.parse(body).data.object.name);
  return { world, stripe, bodies, add, heard, lines: () => world.observe().filter((line) => line.startsWith('HOOK')) };
}

test("a late webhook waits for the world's clock, and not in `settled`", async () => {
  const { world, add, heard, lines } = await listening([{ kind: 'webhook_delay', nth: 1, delay: '10m' }]);
  const start = world.clock.now().getTime() / 1000;
  await add('Ana', 'Bea');
  await world.clock.advance('9m');
  expect(heard()).toEqual(['Bea']);
  await world.clock.advance('1d');
  expect(heard()).toEqual(['Bea', 'Ana']);
  expect(world.journal().at(-1)).toMatchObject({ time: start + 600, fault: { kind: 'webhook_delay', seconds: 600 } });
  expect(lines()[1]).toContain('(200), but it came 10 min late (injected)');
});

test('a reset drops a late webhook', async () => {
  const { world, add, heard } = await listening([{ kind: 'webhook_delay' }]);
  await add('Ana');
  world.reset();
  await world.clock.advance('1d');
  expect([heard(), world.journal()]).toEqual([[], []]);
});

test('a duplicate has the same bytes, and the vendor counts one delivery', async () => {
  const { world, bodies, add, heard, lines } = await listening([{ kind: 'webhook_duplicate', nth: 1 }]);
  await add('Ana', 'Bea');
  expect([heard(), bodies[0]]).toEqual([['Ana', 'Ana', 'Bea'], bodies[1]]);
  expect(new Set(world.state().stripe.events.map(({ pending_webhooks }) => pending_webhooks))).toEqual(new Set([0]));
  expect(lines().map((line) => line.endsWith('sent before (injected)'))).toEqual([false, true, false]);
});

test('webhooks swap in pairs, and `settled` sends one that nothing overtook', async () => {
  const { add, heard, lines } = await listening([{ kind: 'webhook_reorder' }]);
  await add('Ana', 'Bea', 'Cy');
  expect(heard()).toEqual(['Bea', 'Ana', 'Cy']);
  expect(lines().map((line) => line.endsWith('came first (injected)'))).toEqual([false, true, false]);
});

test('an agent that waits for a held webhook gets it in the end', async () => {
  const { stripe, heard } = await listening([{ kind: 'webhook_reorder' }]);
  await stripe.customers.create({ name: 'Ana' });
  await vi.waitFor(() => expect(heard()).toEqual(['Ana']), 10_000);
}, 15_000);
