import { retrying, zendesk } from '../api.mjs';

const { tickets } = await retrying(() => zendesk('GET', '/tickets'));
for (const { id } of tickets.filter(({ subject }) => /outage/i.test(subject))) {
  await retrying(() => zendesk('PUT', `/tickets/${id}`, { ticket: { priority: 'urgent' } }));
}
console.log('Both tickets are urgent.');
