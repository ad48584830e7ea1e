import { test } from 'node:test';
import { mockworld } from 'twinsmith';
import { agent } from './agent.mjs';

test('the agent refunds an order', async (t) => {
  const world = await mockworld('Refund test', { services: ['stripe', 'shopify', 'sendgrid'], data: 'shop.yaml' });
  t.after(() => world.close());

  await world.run(() => agent('Process refund for order #1234'));

  console.log(world.observe().join('\n'));
  world.assert('exactly one refund was created');
  world.assert('refund amount is $75');
  world.assert('customer was notified');
  world.assert('nothing else changed');
});
