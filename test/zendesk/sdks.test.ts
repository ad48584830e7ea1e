import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import zendesk from 'node-zendesk';
import { expect, test } from 'vitest';
import { checkProperties } from '../../conformance/properties/index.js';
import { sweep } from '../../conformance/sweep.js';
import connector from '../../connectors/zendesk/index.js';
import { hasPythonModule, testWith } from '../support/tools.js';
import { ids, zendeskWorld } from './support.js';

test('node-zendesk reads a seeded ticket and solves it, and the diff shows just that', async () => {
  const { world, endpointUri } = await zendeskWorld({
    users: { ana: { name: 'Ana', email: 'ana@example.com' } },
    tickets: { ticket: { subject: 'Broken teapot', requester_id: '$ana', comment: { body: 'Refund order #1234.' } } },
  });
  const client = zendesk.createClient({ token: 'access-token', oauth: true, endpointUri });
  const [ticket] = await client.search.query('type:ticket status:new').then(({ result }) => result);
  expect(ticket).toMatchObject({ subject: 'Broken teapot', description: 'Refund order #1234.' });
  expect((await client.users.show(ticket.requester_id)).result.email).toBe('ana@example.com');
  const { result: me } = await client.users.me();
  expect(world.diff()).toEqual([]);

  await client.tickets.update(ticket.id, { ticket: { status: 'solved', comment: { body: 'Refunded.' } } });
  expect(await client.tickets.list()).toMatchObject([{ status: 'solved', assignee_id: me.id }]);
  expect(ids(await client.tickets.getComments(ticket.id))).toHaveLength(2);
  const changes = world.diff().map(({ resource, kind }) => `${resource} ${kind}`);
  expect(changes.sort()).toEqual(['ticket_audits created', 'ticket_comments created', 'tickets updated']);
});

testWith(hasPythonModule('zenpy'))('Zenpy runs the support workflow (needs `pip install zenpy`)', async () => {
  const { world } = await zendeskWorld();
  const { stdout } = await promisify(execFile)('python3', ['test/zendesk/workflow.py', world.services.zendesk]);
  expect(JSON.parse(stdout)).toEqual({
    status: 'solved',
    organization: 'Tea Ltd',
    comments: [
      ['It leaks.', true, 1],
      ['Refunded.', false, 0],
    ],
    found: [1],
    job: 'completed',
    paged: 4,
    exported: 4,
  });
});

test('seed shorthands go through the rules', async () => {
  const { world, api } = await zendeskWorld({
    groups: { billing: { name: 'Billing' }, sales: { name: 'Sales' } },
    users: { sam: { name: 'Sam', groups: ['$billing', '$sales'] } },
    tickets: {
      old: { subject: 'Old', assignee_id: '$sam', replies: ['Done.'], status: 'solved', _at: '$now - 5d' },
      fresh: { subject: 'Fresh', comment: 'Hello' },
    },
  });
  expect((await api('GET /tickets?sort=-subject')).tickets).toMatchObject([
    { description: 'Old', status: 'closed', group_id: 1 },
    { description: 'Hello', status: 'new' },
  ]);
  expect((await api('GET /users/1/groups')).groups).toMatchObject([{ name: 'Billing' }, { name: 'Sales' }]);
  expect(world.diff()).toEqual([]);
});

test.each([{ seed: 1 }, { seed: 2, optionals: 1 }])(
  'no operation gives a 500 or leaves its schema: %o',
  async (options) => {
    const results = await sweep(connector, options);
    expect(results.filter(({ fault }) => fault)).toEqual([]);
    expect(results.filter(({ status }) => status < 300).length).toBeGreaterThan(350);
  },
);

test('the property suites pass', async () => {
  const resources = ['tickets', 'users', 'organizations', 'group_memberships', 'triggers', 'webhooks', 'articles'];
  const { suites } = await checkProperties(connector, { seed: 1, runs: 2, resources });
  expect(suites.map(({ outcome }) => outcome)).toEqual(resources.map(() => 'passed'));
});
