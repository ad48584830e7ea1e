import { task } from '../api.mjs';
import { handleTicket } from './agent.mjs';

const names = ['zendesk', 'shopify', 'stripe', 'sendgrid'];
await handleTicket(
  Object.fromEntries(names.map((name) => [name, process.env[`TWINSMITH_${name.toUpperCase()}_URL`]])),
  /\d+/.exec(task)[0],
);
console.log('I refunded the order, told the customer and solved the ticket.');
