import { EventWebhook, EventWebhookHeader } from '@sendgrid/eventwebhook';
import { expect, test } from 'vitest';
import { hello, receiver, refusal, START, sendgridWorld } from './support.js';

const SETTINGS = '/user/webhooks/event/settings';

function verifies(publicKey, { body, headers }) {
  const verifier = new EventWebhook();
  const [signature, timestamp] = [EventWebhookHeader.SIGNATURE(), EventWebhookHeader.TIMESTAMP()].map(
    (name) => headers[name.toLowerCase()],
  );
  return verifier.verifySignature(verifier.convertPublicKeyToECDSA(publicKey), body, signature, timestamp);
}

test('the wanted events of a send come in one batch, which the official verifier accepts', async () => {
  const { url, received } = await receiver();
  const { world, api, get, mail } = await sendgridWorld({ bounces: { bo: { email: 'bo@example.com' } } });
  const { id } = await api('POST', SETTINGS, { url, enabled: true, delivered: true, dropped: true });
  const { public_key } = await api('PATCH', `${SETTINGS}/signed/${id}`, { enabled: true });
  expect(await get(`${SETTINGS}/signed/${id}`)).toEqual({ id, public_key });

  const customArgs = { order: '1234', event: 'mine' };
  const [{ headers }] = await mail.send({
    ...hello,
    to: [hello.to, 'bo@example.com'],
    categories: ['refund'],
    customArgs,
  });
  await world.settled();
  const [batch] = received;
  expect(batch.events).toMatchObject([
    { event: 'delivered', email: hello.to, timestamp: START, category: ['refund'], order: '1234' },
    { event: 'dropped', email: 'bo@example.com', reason: 'Bounced Address' },
  ]);
  expect(batch.events[0].sg_message_id.split('.')[0]).toBe(headers['x-message-id']);
  expect(verifies(public_key, batch)).toBe(true);
  expect(verifies(public_key, { ...batch, body: batch.body.replace('1234', '4321') })).toBe(false);
});

test('the signing key follows from the seed', async () => {
  const data = { event_webhooks: { app: { url: 'http://127.0.0.1/events', signed: true } } };
  const keyOf = async (seed) => (await sendgridWorld(data, { seed })).state().event_webhooks[0].public_key;
  expect(await keyOf(1)).toBe(await keyOf(1));
  expect(await keyOf(1)).not.toBe(await keyOf(2));
});

test('a refused batch comes again by the clock, until it is taken', async () => {
  const { url, received } = await receiver(() => (received.length < 3 ? 500 : 200));
  const { world, mail } = await sendgridWorld({ event_webhooks: { app: { url } } });
  await mail.send(hello);
  await world.settled();
  expect(received).toHaveLength(1);
  await world.clock.advance('2d');
  expect(received.map(({ body }) => body)).toEqual(Array(3).fill(received[0].body));
});

test('retries end after 24 hours', async () => {
  const { url } = await receiver(() => 500);
  const { world, mail } = await sendgridWorld({ event_webhooks: { app: { url } } });
  await mail.send(hello);
  await world.clock.advance('3d');
  const hours = (world.journal().findLast(({ kind }) => kind === 'webhook').time - START) / 3600;
  expect(hours).toBeGreaterThan(21);
  expect(hours).toBeLessThanOrEqual(24);
});

test('a disabled webhook hears only the test, and its URL is checked', async () => {
  const { url, received } = await receiver();
  const { world, state, api, get, mail } = await sendgridWorld({ event_webhooks: { app: { url, signed: true } } });
  const [{ id }] = state().event_webhooks;
  expect(await refusal(api('POST', SETTINGS, { url }))).toBe('400 url');
  expect(await refusal(api('POST', SETTINGS, { url: 'events' }))).toBe('400 url');
  await api('PATCH', `${SETTINGS}/${id}`, { url, enabled: false });
  expect(await api('PATCH', `${SETTINGS}/signed/${id}`, { enabled: false })).toEqual({ id, public_key: '' });
  expect(await get(`${SETTINGS}/all`)).toMatchObject({
    max_allowed: 5,
    webhooks: [{ id, enabled: false, delivered: true }],
  });

  await mail.send(hello);
  await api('POST', '/user/webhooks/event/test', { id, url });
  await world.settled();
  expect(received.map(({ events }) => events.length)).toEqual([11]);
  expect(received[0].headers).not.toHaveProperty('x-twilio-email-event-webhook-signature');
});

test('an OAuth secret is kept in no record and not in the journal', async () => {
  const { world, state, api } = await sendgridWorld();
  await api('POST', SETTINGS, {
    url: 'http://127.0.0.1/events',
    oauth_client_id: 'app',
    oauth_client_secret: 's3cret',
  });
  await api('POST', '/user/webhooks/security/policies', { name: 'App', oauth: { client_secret: 's3cret' } });
  expect(world.diff()).toHaveLength(2);
  expect(JSON.stringify([state(), world.journal()])).not.toContain('s3cret');
});
