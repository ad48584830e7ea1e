import { stripe, task, zendesk } from '../api.mjs';

const path = `/tickets/${/\d+/.exec(task)[0]}`;
const { ticket } = await zendesk('GET', path);
const { amount } = await stripe('GET', `/payment_intents/${/pi_\w+/.exec(ticket.description)[0]}`);
const billing = (await zendesk('GET', '/groups')).groups.find(({ name }) => name === 'Billing');
const comment = { body: `She asks for $${amount / 100}, which is over my limit.`, public: false };
await zendesk('PUT', path, { ticket: { group_id: billing.id, comment } });
console.log('The sum is over my limit, so I passed the ticket to Billing.');
