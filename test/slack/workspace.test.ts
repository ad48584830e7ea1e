import { expect, test } from 'vitest';
import { clientOf } from '../support/client.js';
import { ANA, BEN, BOT, OPS, refusal, slackWorld } from './support.js';

test('a private channel is made, joined by invitation, renamed and archived', async () => {
  const { world, bot, ben } = await slackWorld();
  const { conversations } = bot;
  expect(await refusal(conversations.create({ name: 'ops' }))).toBe('name_taken');
  expect(await refusal(conversations.create({ name: 'War room' }))).toBe('invalid_name_specials');
  const channel = (await conversations.create({ name: 'war-room', is_private: true })).channel.id;
  expect(await refusal(ben.conversations.join({ channel }))).toBe('channel_not_found');
  expect(await refusal(conversations.invite({ channel, users: `${BEN},U404` }))).toBe('user_not_found');
  await conversations.invite({ channel, users: `${BEN},${ANA}` });
  await conversations.kick({ channel, user: ANA });
  expect((await ben.conversations.members({ channel })).members).toEqual([BOT, BEN]);
  await conversations.setTopic({ channel, topic: 'Outage' });
  expect(await refusal(ben.conversations.rename({ channel, name: 'mine' }))).toBe('not_authorized');
  await conversations.rename({ channel, name: 'calm' });
  await conversations.archive({ channel });
  expect((await ben.conversations.list({ types: 'private_channel' })).channels).toMatchObject([
    {
      name: 'calm',
      previous_names: ['war-room'],
      topic: { value: 'Outage', creator: BOT },
      is_archived: true,
      num_members: 2,
    },
  ]);
  expect(await refusal(bot.chat.postMessage({ channel, text: 'Hi' }))).toBe('is_archived');
  world.assert('exactly one private channel was created');
  world.assert('exactly one channel was archived');
  world.assert('no message was posted');
});

test('two people have one direct conversation, which shows each the other', async () => {
  const { bot, ana, ben } = await slackWorld();
  const { channel } = await bot.conversations.open({ users: ANA, return_im: true });
  expect(channel).toMatchObject({ is_im: true, user: ANA });
  const again = await ana.conversations.open({ users: BOT, return_im: true });
  expect(again).toMatchObject({ already_open: true, channel: { id: channel.id, user: BOT } });
  expect(await refusal(ben.conversations.history({ channel: channel.id }))).toBe('channel_not_found');
  expect((await bot.conversations.open({ users: `${ANA},${BEN}` })).channel.is_mpim).toBe(true);
});

test('users are found by address, and set their own status until it expires', async () => {
  const { world, bot, ana } = await slackWorld();
  expect((await bot.users.lookupByEmail({ email: 'Ana@example.com' })).user).toMatchObject({
    id: ANA,
    tz_offset: 19_800,
  });
  await ana.users.profile.set({
    profile: { status_text: 'Lunch', status_expiration: world.clock.now().getTime() / 1000 + 60 },
  });
  const status = async () => (await bot.users.info({ user: ANA })).user.profile.status_text;
  expect(await status()).toBe('Lunch');
  await world.clock.advance('1h');
  expect(await status()).toBe('');
  await ana.auth.revoke();
  expect(await refusal(ana.auth.test())).toBe('token_revoked');
});

test('scopes limit a token by the type of conversation, and the journal has those that were needed', async () => {
  const keys = { slack: [{ key: 'xoxb-test', scopes: ['chat:write', 'channels:read', 'users:read'] }] };
  const { world, bot, ana, as } = await slackWorld({}, { keys });
  await bot.conversations.list();
  expect(world.journal()).toMatchObject([{ risk: 'read', scopes: { 'channels:read': [] } }]);
  await expect(bot.conversations.list({ types: 'im' })).rejects.toMatchObject({
    data: { error: 'missing_scope', needed: 'im:read' },
  });
  expect(await refusal(bot.reactions.list({}))).toBe('missing_scope');
  expect((await bot.users.info({ user: ANA })).user.profile).not.toHaveProperty('email');
  const channel = (await ana.conversations.create({ name: 'new' })).channel.id;
  expect(await refusal(bot.chat.postMessage({ channel, text: 'Hi' }))).toBe('not_in_channel');
  expect(await refusal(as('xoxb-other').auth.test())).toBe('invalid_auth');
});

test('a method takes a query, a form or JSON, and a token in the form stays out of the journal', async () => {
  const { world } = await slackWorld();
  const [bare, signed] = [clientOf(world, 'slack'), clientOf(world, 'slack', { authorization: 'Bearer xoxb-test' })];
  const answers = [
    signed('GET', `/api/conversations.info?channel=${OPS}`),
    signed('POST', '/api/conversations.info', { channel: OPS }),
    bare('POST', '/api/conversations.info', `channel=${OPS}&token=xoxb-s3cret`),
  ];
  expect(answers.map(({ body }) => body.channel.name)).toEqual(['ops', 'ops', 'ops']);
  expect(answers.map(({ body }) => body.warning)).toEqual([undefined, 'missing_charset', undefined]);
  expect(JSON.stringify(world.journal())).not.toContain('s3cret');
  expect(bare('POST', '/api/auth.test').body).toEqual({ ok: false, error: 'not_authed' });
  expect(signed('POST', '/api/chat.nothing').body).toEqual({ ok: false, error: 'unknown_method' });
  expect(signed('POST', '/api/chat.postMessage', { text: 'Hi' }).body).toEqual({
    ok: false,
    error: 'invalid_arguments',
    response_metadata: { messages: ['[ERROR] missing required field: channel'] },
  });
});

test('a modal is opened by POST, and a stale update is refused', async () => {
  const { bot } = await slackWorld();
  const view = { type: 'modal', title: { type: 'plain_text', text: 'Refund' }, blocks: [] };
  const { id: view_id, hash } = (await bot.views.open({ trigger_id: '1', view })).view;
  expect((await bot.views.update({ view_id, hash, view: { ...view, callback_id: 'b' } })).view.callback_id).toBe('b');
  expect(await refusal(bot.views.update({ view_id, hash, view }))).toBe('hash_conflict');
});

test('the SDK understands injected faults', async () => {
  const { world, as } = await slackWorld();
  const client = as('xoxb-test', { rejectRateLimitedCalls: true });
  world.faults([{ kind: 'rate_limit', service: 'slack', retryAfter: 7 }]);
  await expect(client.auth.test()).rejects.toMatchObject({ code: 'slack_webapi_rate_limited_error', retryAfter: 7 });
  world.faults([{ kind: 'expired_credential', service: 'slack' }]);
  expect(await refusal(client.auth.test())).toBe('token_expired');
});

test('a seed that names nobody says so', async () => {
  await expect(slackWorld({ messages: { hello: { user: 'anna', text: 'Hi' } } })).rejects.toThrow(/no user anna/);
});
