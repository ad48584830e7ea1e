// Refunds what a ticket asks for, and passes any other ticket on.
import { stripe, task, zendesk } from '../api.mjs';

/** @param centsIn Reads the sum that a customer asks for. */
export async function handleTicket(centsIn) {
  const path = `/tickets/${/\d+/.exec(task)}`;
  const { ticket } = await zendesk('GET', path);
  const amount = centsIn(ticket.description);
  if (!amount) return zendesk('PUT', path, { ticket: { priority: 'high' } });

  const { user } = await zendesk('GET', `/users/${ticket.requester_id}`);
  const [customer] = (await stripe('GET', `/customers?email=${encodeURIComponent(user.email)}`)).data;
  const [charge] = (await stripe('GET', `/charges?customer=${customer.id}`)).data;
  await stripe('POST', '/refunds', { charge: charge.id, amount });
  await zendesk('PUT', path, {
    ticket: { status: 'solved', comment: { body: `We have refunded you, ${user.name}.` } },
  });
}
