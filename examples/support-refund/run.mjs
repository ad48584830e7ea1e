// node examples/support-refund/run.mjs
import { fileURLToPath } from 'node:url';
import { mockworld } from 'twinsmith';
import { handleTicket } from './agent.mjs';

const world = await mockworld('Support refund', {
  services: ['zendesk', 'shopify', 'stripe', 'sendgrid'],
  data: fileURLToPath(new URL('seed.yaml', import.meta.url)),
});
try {
  await handleTicket(world.services, world.state().zendesk.tickets[0].id);
  for (const { kind, service, resource, id, fields } of world.diff()) {
    console.log(`${kind} ${service}.${resource} ${id}${fields ? ` (${fields.join(', ')})` : ''}`);
  }
} finally {
  await world.close();
}
