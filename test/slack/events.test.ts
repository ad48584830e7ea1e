import { createServer } from 'node:http';
import { App, HTTPReceiver } from '@slack/bolt';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ANA, BOT, OPS as channel, quiet, slackWorld, textsOf } from './support.js';

/** A Bolt app that the twin signs its events for with `signing_secret`. The app itself expects "right". */
async function withApp(signing_secret) {
  const slack = await slackWorld();
  const clientOptions = { slackApiUrl: slack.slackApiUrl, ...quiet };
  const receiver = new HTTPReceiver({ signingSecret: 'right', logger: quiet.logger });
  const app = new App({ token: 'xoxb-test', receiver, clientOptions, logger: quiet.logger });
  const server = createServer(receiver.requestListener);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/slack/events`;
  slack.world.seed({
    slack: { event_subscriptions: { app: { url, signing_secret, events: ['app_mention', 'reaction_added'] } } },
  });
  const deliveries = () => slack.world.journal().flatMap(({ kind, status }) => (kind === 'webhook' ? status : []));
  return { ...slack, app, deliveries };
}

test('Bolt accepts a signed mention, and answers in its thread', async () => {
  const { app, ana, deliveries } = await withApp('right');
  app.event('app_mention', ({ event, say }) => say({ text: `Hello <@${event.user}>`, thread_ts: event.ts }));
  const elsewhere = (await ana.conversations.create({ name: 'no-bots' })).channel.id;
  await ana.chat.postMessage({ channel: elsewhere, text: `<@${BOT}> unheard` });
  const { ts } = await ana.chat.postMessage({ channel, text: `<@${BOT}> hi` });
  const thread = async () => textsOf(await ana.conversations.replies({ channel, ts }));
  await vi.waitFor(async () => expect([(await thread())[1], deliveries()]).toEqual([`Hello <@${ANA}>`, [200]]), 5000);
});

test('an event that Bolt refuses is sent three more times', async () => {
  const { world, ana, deliveries } = await withApp('wrong');
  await ana.chat.postMessage({ channel, text: `<@${BOT}> hi` });
  await vi.waitFor(() => expect(deliveries()).toEqual([401]), 5000);
  await world.clock.advance('1h');
  expect(deliveries()).toEqual([401, 401, 401, 401]);
});
