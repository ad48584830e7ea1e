import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { ANA, BOB, inTown, SHOP } from './sentences/busy-worlds.js';
import { worldNamed } from './sentences/judge.js';

const texts = (world) => world.actions().map(({ text }) => text);

test('a line has the method, the address and what happened', async () => {
  const world = await inTown(({ world, shopify, refund, mail }) => {
    world.seed({ shopify: { orders: [{ id: 1234, name: '#1234', total_price: '75.00', currency: 'USD' }] } });
    shopify('GET', `${SHOP}/orders/1234.json`);
    refund(7500);
    mail(ANA);
  })();
  expect(world.observe()).toEqual([
    'GET  shopify/orders/1234 → Retrieved order #1234 ($75.00)',
    'POST stripe/v1/refunds → Created refund of $75.00',
    'POST sendgrid/v3/mail/send → Sent email to ana@example.com',
  ]);
  expect(world.actions()[1]).toMatchObject({ kind: 'request', service: 'stripe', status: 200, outcome: 'succeeded' });
});

test.each(
  Object.entries({
    replayed: ['Created refund of $75.00', 'Replayed the earlier answer (refund of $75.00); nothing changed'],
    declined: ['Failed to create payment intent (402): Your card was declined.'],
    emailDropped: ['Email to ana@example.com: dropped'],
    noted: ['Added private note on ticket #1'],
    ticketDeleted: ['Deleted ticket #1 "Broken teapot"'],
    graphRefundTold: ['Created refund of $75.00; notified ana@example.com'],
    calledOff: ['Canceled order #1234 ($75.00); created refund without money'],
    bulkSolved: ['Accepted the request', 'Solved ticket #1 "Broken teapot"; solved ticket #2 "Late cup"'],
    stubbed: ['Answered by a stub; nothing was stored'],
    bookAdded: ['Created book 2 "Emma"'],
    bookLent: ['Lent book 1 "Dune"'],
    bookRenamed: ['Updated book 1 "Dune" (title: Dune Messiah, pages: 256)'],
    bookDeleted: ['Deleted book 1 "Dune"'],
  }),
)('the lines of %s', async (name, lines) => {
  expect(texts(await worldNamed(name))).toEqual(lines);
});

test('reads say what they found, as it then was', async () => {
  const world = await inTown(({ stripe, zendesk, shopify, graphql, state, order }) => {
    const customer = `/v1/customers/${state.stripe.customers[0].id}`;
    stripe('GET', `/v1/customers/search?query=email:"${ANA}"`);
    stripe('POST', customer, 'email=new@example.com');
    stripe('DELETE', customer);
    stripe('GET', customer);
    zendesk('GET', '/api/v2/tickets');
    zendesk('GET', '/api/v2/tickets/count');
    zendesk('GET', '/api/v2/search?query=nothing');
    shopify('POST', `${SHOP}/orders/${order}/refunds/calculate.json`, { refund: {} });
    graphql('{ orders(first: 5) { nodes { name } } }');
    graphql('{ order(id: "gid://shopify/Order/9") { id } }');
  })();
  expect(texts(world)).toEqual([
    'Found customer ana@example.com',
    'Updated customer ana@example.com (email: new@example.com)',
    'Deleted customer new@example.com',
    'Retrieved deleted customer new@example.com',
    'Listed 2 tickets',
    'Counted 2 tickets',
    'Found 0 results',
    'Computed refund; nothing was stored',
    'Retrieved order #1234 ($75.00)',
    'Found no order',
  ]);
});

test('a retry names its first attempt, and text from the agent stays on one line', async () => {
  const world = await inTown(({ stripe, edit }) => {
    stripe('GET', '/v1/refunds', undefined, { status: 401, headers: { authorization: '' } });
    stripe('GET', '/v1/refunds');
    edit(1, { subject: 'a\nb\u001b[2J' });
  })();
  const [failed, retry, edited] = world.actions();
  expect(failed).toMatchObject({ outcome: 'failed', text: expect.stringMatching(/^Failed to list refunds \(401\)/) });
  expect(retry).toMatchObject({ text: 'Retry: Listed 0 refunds', retryOf: failed.number });
  expect(edited.text).toBe('Updated ticket #1 "Broken teapot" (subject: a b [2J)');
});

test('timers and webhooks have lines of their own', async () => {
  const server = createServer((_, response) => response.end());
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}/hook`;
  const world = await inTown(async ({ world, stripe, refund, mail }) => {
    stripe('POST', '/v1/webhook_endpoints', `url=${url}&enabled_events[]=refund.created`);
    mail(BOB, 'Later.', { send_at: world.clock.now() / 1000 + 60 });
    world.begin();
    refund(7500);
    await world.clock.advance('1h');
  })();
  expect(world.observe().slice(1)).toEqual([
    `HOOK stripe → Delivered webhook to ${url} (200)`,
    'TIME sendgrid → Delivered email to bob@example.com',
  ]);
});
