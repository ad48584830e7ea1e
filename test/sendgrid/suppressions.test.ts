import { expect, test } from 'vitest';
import { hello, refusal, START, sendgridWorld } from './support.js';

const LISTS = ['bounces', 'spam_reports', 'global_suppressions', 'invalid_emails', 'blocks'];
const [BOUNCED, SPAM, UNSUBSCRIBED] = ['Bounced Address', 'Spam Reporting Address', 'Unsubscribed Address'];

test.each([
  ['footer', [BOUNCED, SPAM, UNSUBSCRIBED, 'Invalid', 'delivered']],
  ['bypassBounceManagement', ['delivered', SPAM, UNSUBSCRIBED, 'Invalid', 'delivered']],
  ['bypassSpamManagement', [BOUNCED, 'delivered', UNSUBSCRIBED, 'Invalid', 'delivered']],
  ['bypassUnsubscribeManagement', [BOUNCED, SPAM, 'delivered', 'Invalid', 'delivered']],
  ['bypassListManagement', Array(5).fill('delivered')],
])('what the lists drop with the setting %s', async (setting, expected) => {
  const data = Object.fromEntries(LISTS.map((name) => [name, { [name]: { email: `${name}@example.com` } }]));
  const { mail, outcomes } = await sendgridWorld(data);
  await mail.send({
    ...hello,
    to: LISTS.map((name) => `${name}@EXAMPLE.com`),
    mailSettings: { [setting]: { enable: true } },
  });
  expect(outcomes()).toEqual(expected);
});

test.each(['blocks', 'bounces', 'invalid_emails', 'spam_reports'])('%s are read and deleted', async (name) => {
  const entry = (who, age) => [who, { email: `${who}@example.com`, _at: `$now - ${age}d` }];
  const { api, get } = await sendgridWorld({
    [name]: Object.fromEntries([entry('a', 3), entry('b', 2), entry('c', 1)]),
  });
  const url = `/suppression/${name}`;
  const listed = async (query) => (await get(url, query)).map(({ email }) => email[0]).join('');

  expect(await listed()).toBe('cba');
  expect(await listed({ start_time: START - 2 * 86_400, offset: 1 })).toBe('b');
  expect(await listed({ email: 'a@%.com' })).toBe('a');
  expect(await get(`${url}/c@example.com`)).toMatchObject([{ email: 'c@example.com', created: START - 86_400 }]);
  await api('DELETE', `${url}/c@example.com`);
  await api('DELETE', url, { emails: ['a@example.com', 'other@example.com'] });
  expect([await listed(), await get(`${url}/c@example.com`)]).toEqual(['b', []]);
  expect(await refusal(api('DELETE', url, { delete_all: false }))).toBe('400');
  await api('DELETE', url, { delete_all: true });
  expect(await listed()).toBe('');
});

test('a global suppression is added once, read and lifted', async () => {
  const { api, get } = await sendgridWorld();
  const url = '/asm/suppressions/global';
  await api('POST', url, { recipient_emails: ['Ana@example.com', 'ana@example.com'] });
  expect(await refusal(api('POST', url, { recipient_emails: ['bo@example.com', 'bo'] }))).toBe(
    '400 recipient_emails.1',
  );
  expect(await get('/suppression/unsubscribes')).toEqual([{ email: 'ana@example.com', created: START }]);
  expect(await get(`${url}/ana@example.com`)).toEqual({ recipient_email: 'ana@example.com' });
  await api('DELETE', `${url}/ana@example.com`);
  expect(await get(`${url}/ana@example.com`)).toEqual({});
});

test('a group keeps only its own mail from its members', async () => {
  const { api, get, mail, outcomes } = await sendgridWorld({
    groups: { news: { name: 'News' } },
    group_suppressions: { bo: { email: 'bo@example.com', group_id: '$news' } },
  });
  const { id } = await api('POST', '/asm/groups', { name: 'Offers', description: 'Sales' });
  const url = `/asm/groups/${id}/suppressions`;
  await api('POST', url, { recipient_emails: [hello.to] });
  for (const asm of [{ groupId: id }, { groupId: 1 }, undefined]) await mail.send({ ...hello, asm });
  expect(outcomes()).toEqual([UNSUBSCRIBED, 'delivered', 'delivered']);

  expect(await get(url)).toEqual([hello.to]);
  expect(await api('POST', `${url}/search`, { recipient_emails: [hello.to, 'bo@example.com'] })).toEqual([hello.to]);
  expect((await get(`/asm/suppressions/${hello.to}`)).suppressions.map(({ suppressed }) => suppressed)).toEqual([
    false,
    true,
  ]);
  expect((await get('/asm/groups')).map(({ unsubscribes }) => unsubscribes)).toEqual([1, 1]);
  await api('DELETE', '/asm/groups/1');
  expect(await get('/asm/suppressions')).toEqual([
    { email: hello.to, group_id: id, group_name: 'Offers', created_at: START },
  ]);
  await api('DELETE', `${url}/${hello.to}`);
  expect(await get(`/asm/groups/${id}`)).toMatchObject({ unsubscribes: 0 });
});

test('a group needs a name of its own, and one group is the default', async () => {
  const { api, get } = await sendgridWorld({
    groups: { news: { name: 'News', is_default: true }, offers: { name: 'Offers' } },
  });
  expect(await refusal(api('POST', '/asm/groups', { description: 'Nameless' }))).toBe('400 name');
  expect(await refusal(api('PATCH', '/asm/groups/2', { name: 'News' }))).toBe('400 name');
  await api('PATCH', '/asm/groups/2', { is_default: true });
  expect((await get('/asm/groups')).map(({ is_default }) => is_default)).toEqual([false, true]);
});
