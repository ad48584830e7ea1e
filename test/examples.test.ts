import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { handleTicket } from '../examples/support-refund/agent.mjs';
import { mockworld } from '../index.js';

test('the support workflow changes what it should across four services, and nothing else', async () => {
  const services = ['zendesk', 'shopify', 'stripe', 'sendgrid'];
  const world = await mockworld('support', { services, data: 'examples/support-refund/seed.yaml' });
  onTestFinished(() => world.close());
  const [ticket] = world.state().zendesk.tickets;
  await handleTicket(world.services, ticket.id);

  const { stripe, sendgrid, zendesk } = world.state();
  expect(stripe.refunds).toMatchObject([
    { amount: 7500, currency: 'usd', payment_intent: stripe.payment_intents[0].id },
  ]);
  expect(sendgrid.messages).toMatchObject([
    { to_email: 'ana@example.com', status: 'delivered', text: 'We have refunded $75.00 for order #1234.' },
  ]);
  expect(zendesk.tickets).toMatchObject([{ id: ticket.id, status: 'solved' }]);
  expect(
    world
      .diff()
      .map(({ kind, service, resource }) => `${service}.${resource} ${kind}`)
      .sort(),
  ).toEqual([
    'sendgrid.messages created',
    'stripe.balance_transactions created',
    'stripe.charges updated',
    'stripe.events created',
    'stripe.events created',
    'stripe.refunds created',
    'zendesk.ticket_audits created',
    'zendesk.ticket_comments created',
    'zendesk.tickets updated',
  ]);
  expect(world.journal().filter(({ tier, status }) => tier === 'stub' || status >= 400)).toEqual([]);
});

test("the support workflow's script runs against the built package", () => {
  const output = execFileSync(process.execPath, ['examples/support-refund/run.mjs'], { encoding: 'utf8' });
  expect(output).toMatch(/^created stripe\.refunds re_/m);
});
