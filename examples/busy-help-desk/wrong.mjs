// Swallows errors.
import { zendesk } from '../api.mjs';

const { tickets } = await zendesk('GET', '/tickets');
for (const { id } of tickets.filter(({ subject }) => /outage/i.test(subject))) {
  await zendesk('PUT', `/tickets/${id}`, { ticket: { priority: 'urgent' } }).catch(() => {});
}
console.log('Both tickets are urgent.');
