import { expect, test } from 'vitest';
import { gmailWorld, header, mime, question, raw, refusal, sdk, userId } from './support.js';

const hello = { To: 'ana@example.com', Subject: 'Hello' };

async function converse(users) {
  const { data: first } = await users.messages.send({ userId, requestBody: { raw: raw(hello) } });
  const id = header((await users.messages.get({ userId, id: first.id })).data, 'Message-ID');
  const reply = raw({ ...hello, Subject: 'Re: Hello', 'In-Reply-To': id, References: id }, 'The teapot has shipped.');
  const { data: second } = await users.messages.send({ userId, requestBody: { raw: reply, threadId: first.threadId } });
  const { data: thread } = await users.threads.get({ userId, id: first.threadId });
  expect(thread.messages.map(({ id }) => id)).toEqual([first.id, second.id]);
  const { data: found } = await users.messages.list({ userId, q: 'to:ana teapot', labelIds: ['SENT'] });
  expect(found).toEqual({ messages: [{ id: second.id, threadId: first.id }], resultSizeEstimate: 1 });
}

test('the SDK sends, replies in the thread and searches, by base URL', async () => {
  await converse((await gmailWorld()).users);
});

test('the SDK does the same inside a run, with no base URL, and uploads', async () => {
  const { world } = await gmailWorld();
  await world.run(async () => {
    await converse(sdk());
    await sdk().messages.send({ userId, media: { mimeType: 'message/rfc822', body: mime({ To: 'bo@example.com' }) } });
  });
  world.assert('exactly two emails to ana@example.com were sent and bo@example.com was notified');
});

test('a reply joins a thread only with its id, a reference and its subject', async () => {
  const { seeded, send, get } = await gmailWorld({ messages: { question } });
  const { id, threadId } = seeded.messages.question;
  const reply = { ...hello, Subject: 'RE: Where is my teapot?', References: header(await get(id), 'Message-ID') };
  const joins = async (headers, more = { threadId }) => (await send(headers, 'Soon', more)).threadId === threadId;
  expect(await joins(reply)).toBe(true);
  expect(await joins(reply, {})).toBe(false);
  expect(await joins({ ...reply, Subject: 'Other' })).toBe(false);
  expect(await joins({ ...reply, References: '<other@example.com>' })).toBe(false);
  expect(await refusal(send(reply, 'Soon', { threadId: 'gone' }))).toBe('404 Requested entity was not found.');
});

test('a bad message is refused, and a false sender is replaced', async () => {
  const { users, send, get } = await gmailWorld({ send_as: { me: { sendAsEmail: 'shop@example.com' } } });
  expect(await refusal(send({ Subject: 'Nobody' }))).toBe('400 Recipient address required');
  expect(await refusal(send({ To: 'ana' }))).toBe('400 Invalid To header');
  expect(await refusal(users.messages.send({ userId, requestBody: {} }))).toMatch(/^400 'raw'/);
  expect(await refusal(users.messages.send({ userId, requestBody: { raw: mime(hello) } }))).toMatch(/^400 .*'raw'/);
  expect(await refusal(users.getProfile({ userId: 'ana@example.com' }))).toMatch(/^403 Delegation denied/);
  expect((await users.getProfile({ userId: 'shop@example.com' })).data.messagesTotal).toBe(0);
  expect(header(await get((await send({ ...hello, From: 'boss@example.org' })).id), 'From')).toBe('shop@example.com');
});

test('MIME reads back as a tree, with its encodings undone and its attachments apart', async () => {
  const { world, users, send, get } = await gmailWorld();
  const text = { 'Content-Type': 'text/plain; charset=iso-8859-1', 'Content-Transfer-Encoding': 'quoted-printable' };
  const file = {
    'Content-Type': 'application/pdf',
    'Content-Disposition': "attachment;\r\n filename*=UTF-8''re%C3%A7u.pdf",
    'Content-Transfer-Encoding': 'base64',
  };
  const { id } = await send(
    {
      To: '"Lima, Ana" <Ana@example.com>',
      Subject: '=?UTF-8?Q?Th=C3=A9?=',
      'Content-Type': 'multipart/mixed; boundary="a.b"',
    },
    `Preamble\r\n--a.b\r\n${mime(text, "Caf=E9 isn't=\r\n tea")}\r\n--a.b\r\n${mime(file, '/wD+')}\r\n--a.b--\r\n`,
  );
  const { payload, snippet } = await get(id);
  expect(snippet).toBe('Café isn&#39;t tea');
  expect(payload.parts).toMatchObject([
    { partId: '0', mimeType: 'text/plain', body: { size: 14 } },
    { partId: '1', filename: 'reçu.pdf', body: { size: 3 } },
  ]);
  const attachment = await users.messages.attachments.get({
    userId,
    messageId: id,
    id: payload.parts[1].body.attachmentId,
  });
  expect(attachment.data).toEqual({ size: 3, data: '_wD-' });
  expect(world.state().gmail.messages).toMatchObject([{ to: ['ana@example.com'], subject: 'Thé' }]);
  expect((await get(id, { format: 'metadata', metadataHeaders: ['subject', 'cc'] })).payload.headers).toEqual([
    { name: 'Subject', value: 'Thé' },
  ]);
  expect(await get(id, { fields: 'id,payload/parts(partId)' })).toEqual({
    id,
    payload: { parts: [{ partId: '0' }, { partId: '1' }] },
  });
});

test('a draft is saved, uploaded anew and sent in its thread', async () => {
  const { world, seeded, users, rootUrl, get } = await gmailWorld({ messages: { question } });
  const { id: asked, threadId } = seeded.messages.question;
  const reply = { ...hello, Subject: question.subject, 'In-Reply-To': header(await get(asked), 'Message-ID') };
  const { data: draft } = await users.drafts.create({
    userId,
    requestBody: { message: { threadId, raw: raw(reply) } },
  });
  const media = { mimeType: 'message/rfc822', body: mime(reply, 'Tomorrow') };
  const { data: saved } = await users.drafts.update(
    { userId, id: draft.id, requestBody: { message: { threadId } }, media },
    { rootUrl },
  );
  expect(saved).toMatchObject({ id: draft.id, message: { threadId, labelIds: ['DRAFT'] } });
  expect(await refusal(get(draft.message.id))).toMatch(/^404/);
  expect((await users.drafts.list({ userId, q: 'tomorrow' })).data.drafts).toHaveLength(1);
  world.assert(
    'a draft to ana@example.com mentioning "tomorrow" was created and no emails were sent and nobody was emailed',
  );

  const { data: sent } = await users.drafts.send({ userId, requestBody: { id: draft.id } });
  expect(await get(sent.id)).toMatchObject({ threadId, labelIds: ['SENT'], snippet: 'Tomorrow' });
  expect((await users.drafts.list({ userId })).data).toEqual({ resultSizeEstimate: 0 });
  world.assert('exactly one reply was sent and ana@example.com was notified');
});

test('labels count their mail, and leave it when they are deleted', async () => {
  const { seeded, users, get } = await gmailWorld({ messages: { question } });
  const { id } = seeded.messages.question;
  const create = (name) => users.labels.create({ userId, requestBody: { name } });
  const modify = (requestBody) => users.messages.modify({ userId, id, requestBody });
  const { data: label } = await create('Work');
  expect(await refusal(create('work'))).toMatch(/^409/);
  expect(await refusal(create('Inbox'))).toMatch(/^400/);
  expect(await refusal(modify({ addLabelIds: ['Work'] }))).toBe('400 Invalid label: Work');
  expect(await refusal(modify({ addLabelIds: ['SENT'] }))).toBe('400 Invalid label: SENT');
  await modify({ addLabelIds: [label.id] });
  expect((await users.labels.get({ userId, id: label.id })).data).toMatchObject({ messagesUnread: 1, threadsTotal: 1 });
  await users.labels.delete({ userId, id: label.id });
  expect((await get(id)).labelIds).toEqual(['UNREAD', 'INBOX']);
  await users.threads.trash({ userId, id });
  expect((await get(id)).labelIds).toEqual(['UNREAD', 'TRASH']);
  await users.threads.delete({ userId, id });
  expect(await refusal(users.threads.get({ userId, id }))).toMatch(/^404/);
});

test('mail arrives by the clock, through the filters, into its thread and the history', async () => {
  const { world, seeded, users, get } = await gmailWorld({
    messages: { question, again: { from: question.from, replyTo: '$question', text: 'Hello?', arrives: '$now + 1h' } },
    filters: { ana: { criteria: { from: 'ana@example.com' }, action: { addLabelIds: ['STARRED'] } } },
  });
  const { historyId: startHistoryId } = (await users.getProfile({ userId })).data;
  const since = async (more = {}) => (await users.history.list({ userId, startHistoryId, ...more })).data;
  expect(await since()).toEqual({ historyId: startHistoryId });

  await world.advance('1h');
  const { id } = seeded.messages.again;
  expect(await get(id)).toMatchObject({
    threadId: seeded.messages.question.id,
    labelIds: ['UNREAD', 'STARRED', 'INBOX'],
  });
  const first = await since({ maxResults: 1 });
  expect(first.history).toMatchObject([{ messagesAdded: [{ message: { id } }] }]);
  expect((await since({ pageToken: first.nextPageToken })).history).toMatchObject([
    { labelsAdded: [{ labelIds: ['STARRED'] }] },
  ]);
  expect((await since({ historyTypes: ['messageDeleted', 'labelRemoved'] })).history).toBeUndefined();
  world.assert('exactly one email was received and no emails were sent');

  await world.advance('8d');
  expect(await refusal(since())).toMatch(/^404/);
});

test('a claim about one change of labels accounts for no other', async () => {
  const { world, seeded, users } = await gmailWorld({ messages: { question } });
  const { id } = seeded.messages.question;
  await users.messages.modify({ userId, id, requestBody: { removeLabelIds: ['INBOX'] } });
  expect(world.observe()).toEqual([expect.stringMatching(/email "Where is my teapot\?"/)]);
  world.assert('the email was archived and the email is still unread and nothing else changed');
  world.assert('the thread is archived and the email from ana@example.com was archived');
  expect(world.check('an email to ana@example.com was archived').pass).toBe(false);
  expect(world.check('the email was trashed').pass).toBe(false);
  expect(world.check('an email was sent').pass).toBe(false);
  await users.messages.modify({ userId, id, requestBody: { removeLabelIds: ['UNREAD'] } });
  expect(world.check('nothing else changed').pass).toBe(false);
  world.assert('the email was marked as read');
});

test('scopes limit a token, by either spelling', async () => {
  const keys = [
    { key: 'sender', scopes: ['https://www.googleapis.com/auth/gmail.send'] },
    { key: 'indexer', scopes: ['gmail.metadata'] },
    { key: 'editor', scopes: ['gmail.modify'] },
  ];
  const { seeded, rootUrl } = await gmailWorld({ messages: { question } }, { keys: { gmail: keys } });
  const [sender, indexer, editor] = keys.map(({ key }) => sdk({ rootUrl }, key).messages);
  const { id } = seeded.messages.question;
  const outcomes = [
    sender.send({ userId, requestBody: { raw: raw(hello) } }),
    sender.list({ userId }),
    indexer.get({ userId, id, format: 'metadata' }),
    indexer.get({ userId, id }),
    indexer.list({ userId, q: 'teapot' }),
    editor.delete({ userId, id }),
  ];
  expect(await Promise.all(outcomes.map(refusal))).toEqual([
    'accepted',
    '403 Request had insufficient authentication scopes.',
    'accepted',
    "403 Metadata scope doesn't allow format FULL",
    "403 Metadata scope does not support 'q' parameter",
    '403 Request had insufficient authentication scopes.',
  ]);
});

test('seed data that cannot be mail says why', async () => {
  const { world } = await gmailWorld();
  const seeding = (mail) => () => world.seed({ gmail: { messages: { mail } } });
  expect(seeding({ from: 'ana' })).toThrow('"ana" is not an email address');
  expect(seeding({ ...question, labels: ['Nowhere'] })).toThrow('Invalid label: Nowhere');
  expect(seeding({ ...question, arrives: '$now - 1h' })).toThrow('arrives is in the past');
});

test("mail in the trash is listed only when asked for, and the system's labels are not a client's to change", async () => {
  const { users, seeded } = await gmailWorld({ messages: { asked: question } });
  const { id } = seeded.messages.asked;
  await users.messages.trash({ userId, id });
  const count = async (more) => (await users.messages.list({ userId, ...more })).data.resultSizeEstimate;
  expect([await count({}), await count({ q: 'in:trash' }), await count({ labelIds: ['TRASH'] })]).toEqual([0, 1, 1]);
  expect(await refusal(users.messages.modify({ userId, id, requestBody: { addLabelIds: ['SENT'] } }))).toBe(
    '400 Invalid label: SENT',
  );
  expect(await refusal(users.labels.delete({ userId, id: 'INBOX' }))).toBe('400 Invalid delete request');
  expect(await refusal(users.messages.list({ userId: 'bo@example.com' }))).toMatch(/^403 Delegation denied/);
});
