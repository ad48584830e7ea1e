import { WebClient } from '@slack/web-api';
import { expect, test } from 'vitest';
import { ANA, BEN, BOT, OPS as channel, quiet, refusal, START, slackWorld, textsOf } from './support.js';

async function postReplyReact(client) {
  const { ts } = await client.chat.postMessage({ channel: '#ops', text: 'Deploying' });
  await client.chat.postMessage({ channel, thread_ts: ts, text: `Done, <@${ANA}>` });
  await client.reactions.add({ channel, timestamp: ts, name: 'tada' });
  return client.conversations.replies({ channel, ts });
}

test.each(['by base URL', 'inside a run'])('the SDK posts, replies and reacts %s', async (way) => {
  const { world, bot } = await slackWorld();
  const thread = await (way === 'by base URL'
    ? postReplyReact(bot)
    : world.run(() => postReplyReact(new WebClient('xoxb-test', quiet))));
  expect(thread.messages).toMatchObject([
    { text: 'Deploying', user: BOT, reply_count: 1, reactions: [{ name: 'tada', users: [BOT], count: 1 }] },
    { thread_ts: thread.messages[0].ts, parent_user_id: BOT },
  ]);
  expect(textsOf(await bot.conversations.history({ channel }))).toEqual(['Deploying']);
  expect(world.observe()).toContain('POST slack/chat.postMessage → Posted message to #ops: "Deploying"');
  world.assert('exactly one message to #ops mentioning "Deploying" was posted');
  world.assert('exactly one reply was posted');
  world.assert('exactly one reaction was added');
  world.assert('ana@example.com was notified about "Done"');
  expect(() => world.assert('a message to #general was posted')).toThrow(/ops/);
});

test('a refusal has status 200, and counts as a failure', async () => {
  const { world, bot } = await slackWorld();
  expect(await refusal(bot.chat.postMessage({ channel: '#nowhere', text: 'Hi' }))).toBe('channel_not_found');
  expect(world.journal()).toMatchObject([{ status: 200, response: { ok: false }, changes: [] }]);
  expect(world.observe()).toEqual(['POST slack/chat.postMessage → Failed: channel_not_found']);
  world.assert('no message was posted');
  expect(() => world.assert('no request failed')).toThrow(/channel_not_found/);
});

test('only direct messages, mentions of members and threads alert a person', async () => {
  const { world, bot, ana } = await slackWorld();
  const alerted = async (message) => {
    await bot.chat.postMessage({ channel, text: 'Hi', ...message });
    return (world.journal().at(-1).notices ?? []).map(({ to }) => to);
  };
  const { ts } = await ana.chat.postMessage({ channel, text: 'Anyone?' });
  const blocks = [{ type: 'section', text: { type: 'mrkdwn', text: `<@${ANA}>` } }];
  expect(await alerted({})).toEqual([]);
  expect(await alerted({ text: `<@${BEN}>` })).toEqual([]);
  expect(await alerted({ channel: BEN })).toEqual(['ben@example.com']);
  world.assert('exactly one message to ben was sent');
  world.assert('a message to ben@example.com was sent');
  world.assert('ben was notified');
  for (const message of [{ thread_ts: ts }, { text: '<!channel>' }, { blocks }]) {
    expect(await alerted(message)).toEqual(['ana@example.com']);
  }
});

test('a message is edited and deleted by its author, and its replies outlive it', async () => {
  const { bot, ana } = await slackWorld();
  const { ts } = await bot.chat.postMessage({ channel, text: 'Frist' });
  await ana.chat.postMessage({ channel, thread_ts: ts, text: 'Typo' });
  expect(await refusal(ana.chat.update({ channel, ts, text: 'Mine' }))).toBe('cant_update_message');
  expect(await refusal(ana.chat.delete({ channel, ts }))).toBe('cant_delete_message');
  const { message } = await bot.chat.update({ channel, ts, text: 'First' });
  expect(message).toMatchObject({ text: 'First', edited: { user: BOT } });
  await bot.chat.delete({ channel, ts });
  expect(textsOf(await bot.conversations.replies({ channel, ts }))).toEqual(['This message was deleted.', 'Typo']);
});

test('history is newest first, in pages and between timestamps', async () => {
  const { bot } = await slackWorld();
  const stamps = [];
  for (const text of 'abcde') stamps.push((await bot.chat.postMessage({ channel, text })).ts);
  const pages = [];
  for await (const page of bot.paginate('conversations.history', { channel, limit: 2 }))
    pages.push(textsOf(page).join(''));
  expect(pages).toEqual(['ed', 'cb', 'a']);
  const range = { channel, oldest: stamps[1], latest: stamps[3] };
  expect(textsOf(await bot.conversations.history(range))).toEqual(['c']);
  expect(textsOf(await bot.conversations.history({ ...range, inclusive: true }))).toEqual(['d', 'c', 'b']);
  expect(await refusal(bot.conversations.history({ channel, cursor: 'x' }))).toBe('invalid_cursor');
});

test('reactions and pins are there once', async () => {
  const { bot } = await slackWorld();
  const item = { channel, timestamp: (await bot.chat.postMessage({ channel, text: 'Hi' })).ts };
  const reaction = { ...item, name: 'eyes' };
  const outcomes = [];
  for (const method of ['reactions.add', 'pins.add', 'reactions.remove', 'pins.remove']) {
    outcomes.push(await refusal(bot.apiCall(method, reaction)), await refusal(bot.apiCall(method, reaction)));
  }
  expect(outcomes).toEqual(
    ['already_reacted', 'already_pinned', 'no_reaction', 'no_pin'].flatMap((code) => ['accepted', code]),
  );
});

test("a scheduled message is posted by the world's clock, unless it was deleted", async () => {
  const { world, bot } = await slackWorld();
  const schedule = (text, post_at = START + 3600) => bot.chat.scheduleMessage({ channel, text, post_at });
  expect(await refusal(schedule('Late', START - 1))).toBe('time_in_past');
  expect(await refusal(schedule('Early', START + 121 * 86_400))).toBe('time_too_far');
  await schedule('Kept');
  const { scheduled_message_id } = await schedule('Dropped');
  await bot.chat.deleteScheduledMessage({ channel, scheduled_message_id });
  expect((await bot.chat.scheduledMessages.list()).scheduled_messages).toMatchObject([{ text: 'Kept' }]);
  world.assert('no message was posted');
  await world.clock.advance('2h');
  expect((await bot.conversations.history({ channel })).messages).toMatchObject([
    { text: 'Kept', ts: `${START + 3600}.000001` },
  ]);
});

test('a file is uploaded in three steps, shared, downloaded and deleted', async () => {
  const { world, bot, ben } = await slackWorld();
  const bytes = Buffer.from([0, 255, 13, 10, 45, 45]);
  await bot.files.uploadV2({ channel_id: channel, file: bytes, filename: 'a b.png', initial_comment: 'Chart' });
  const [{ text, files }] = (await bot.conversations.history({ channel })).messages;
  expect([text, files]).toMatchObject([
    'Chart',
    [{ name: 'a b.png', size: 6, mimetype: 'image/png', channels: [channel] }],
  ]);
  const download = await fetch(files[0].url_private, { headers: { authorization: 'Bearer xoxb-test' } });
  expect(Buffer.from(await download.arrayBuffer())).toEqual(bytes);
  world.assert('exactly one file was uploaded');
  expect(await refusal(ben.files.delete({ file: files[0].id }))).toBe('cant_delete_file');
  await bot.files.delete({ file: files[0].id });
  expect(await refusal(bot.files.info({ file: files[0].id }))).toBe('file_deleted');

  const { upload_url, file_id } = await bot.files.getUploadURLExternal({ filename: 'raw.txt', length: 6 });
  const complete = () => bot.files.completeUploadExternal({ files: [{ id: file_id }] });
  expect(await refusal(complete())).toBe('file_not_found');
  await fetch(upload_url, {
    method: 'POST',
    body: '100% a',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
  });
  expect((await complete()).files).toMatchObject([{ preview: '100% a' }]);
  expect(await refusal(ben.files.info({ file: file_id }))).toBe('file_not_found');
});

test('search takes words, phrases and modifiers, and sees only what its user can', async () => {
  const { bot, ana, ben } = await slackWorld({
    messages: {
      old: { channel: '$ops', user: '$ana', text: 'Refund sent', _at: '2025-12-01' },
      recent: { user: '$ben', text: 'Sent the refunds' },
    },
    reactions: { seen: { message: '$old', name: 'eyes' } },
  });
  await bot.chat.postMessage({ channel: ANA, text: 'A secret refund' });
  const found = async (query, client = ben) =>
    (await client.search.messages({ query })).messages.matches.map(({ text }) => text);
  for (const query of [
    'refund',
    '"refund sent"',
    'in:#ops',
    'from:@ana',
    'before:2025-12-02',
    'has::eyes:',
    'sent -the',
  ]) {
    expect(await found(query), query).toEqual(['Refund sent']);
  }
  expect(await found('refund*', ana)).toEqual(['A secret refund', 'Sent the refunds', 'Refund sent']);
  expect(await refusal(found('refund', bot))).toBe('not_allowed_token_type');
});

test('blocks that break the limits of Block Kit are refused', async () => {
  const { bot } = await slackWorld();
  const words = (length, type = 'mrkdwn') => ({ type, text: 'x'.repeat(length) });
  const post = (...blocks) => refusal(bot.chat.postMessage({ channel: '#ops', text: 'Hi', blocks }));
  const header = { type: 'header', text: words(150, 'plain_text') };
  expect(await post(header, { type: 'section', text: words(3000), fields: [words(2000)] })).toBe('accepted');
  for (const blocks of [
    [{ type: 'section', text: words(3001) }],
    [{ type: 'section', text: 'a bare string' }],
    [{ type: 'header', text: words(5) }],
    [{ type: 'actions', elements: [] }],
    [words(5)],
    [header, header].map((block) => ({ ...block, block_id: 'same' })),
  ]) {
    expect(await post(...blocks)).toBe('invalid_blocks');
  }
});
