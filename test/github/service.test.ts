import { verify } from '@octokit/webhooks-methods';
import { expect, test, vi } from 'vitest';
import { receiver } from '../zendesk/support.js';
import { githubWorld, POEM, repo } from './support.js';

const issues = Object.fromEntries(
  [1, 2, 3].map((n) => [`i${n}`, { repository: '$app', title: `Leak ${n}`, labels: n > 1 ? ['bug'] : [] }]),
);
const pull_requests = {
  fix: {
    repository: '$app',
    user: 'ana',
    title: 'Fix',
    files: { a: 'a\n' },
    comments: ['Hi'],
    statuses: { ci: 'success' },
  },
};

test('lists page by Link, and an unchanged answer is a 304', async () => {
  const { as, api, refused } = await githubWorld({ issues, pull_requests });
  const all = await as('ana').paginate('GET /repos/{owner}/{repo}/issues', { ...repo, per_page: 3 });
  expect(all.map(({ number }) => number)).toEqual([4, 3, 2, 1]);
  const headers = { 'if-none-match': (await as('owner').rest.issues.get({ ...repo, issue_number: 1 })).headers.etag };
  expect(await refused('GET ~/issues/1', { headers })).toMatch(/^304/);
  await api('PATCH ~/issues/1', { state: 'closed' });
  expect(await refused('GET ~/issues/1', { headers })).toBe('allowed');
});

test.each([
  ['leak label:bug -"leak 3"', [2]],
  ['is:pr author:ana repo:acme/app', [4]],
  ['is:issue no:label created:>2000-01-01', [1]],
  ['hi in:title', []],
])('the search %s', async (q, numbers) => {
  const { api } = await githubWorld({ issues, pull_requests });
  expect((await api('GET /search/issues', { q })).items.map(({ number }) => number)).toEqual(numbers);
  expect((await api('GET /search/issues', { q }, 'eve')).total_count).toBe(0);
});

test('roles, teams and invitations decide who sees a private repository', async () => {
  const { api, refused } = await githubWorld();
  expect(await refused('GET ~', {}, 'eve')).toMatch(/^404/);
  expect(await refused('DELETE ~', {}, 'ana')).toMatch(/^403 Must have admin/);
  const { id } = await api('PUT ~/collaborators/eve', { permission: 'pull' });
  await api(`PATCH /user/repository_invitations/${id}`, {}, 'eve');
  const write = () => refused('POST ~/labels', { name: 'new' }, 'eve');
  expect(await write()).toMatch(/^403/);
  await api('POST /orgs/acme/teams', { name: 'Core Team' });
  await api('PUT /orgs/acme/teams/core-team/repos/acme/app', { permission: 'push' });
  await api('PUT /orgs/acme/teams/core-team/memberships/eve');
  await api('PATCH /user/memberships/orgs/acme', { state: 'active' }, 'eve');
  expect(await write()).toBe('allowed');
});

test('a token does only what its permissions allow', async () => {
  const keys = {
    github: [
      { key: 'owner', scopes: ['issues:write'] },
      { key: 'classic', scopes: ['repo'] },
    ],
  };
  const { refused } = await githubWorld({ issues }, { keys });
  expect(await refused('POST ~/issues/1/comments', { body: 'Hi' })).toBe('allowed');
  expect(await refused('GET ~/contents/docs')).toMatch(/^403 Resource not accessible/);
  expect(await refused('GET ~/contents/docs', {}, 'classic')).toBe('allowed');
  expect(await refused('DELETE ~', {}, 'classic')).toMatch(/^403/);
  expect(await refused('GET ~', {}, 'other')).toMatch(/^401 Bad credentials/);
});

test('webhooks are signed as Octokit verifies them', async () => {
  const { api } = await githubWorld();
  const { url, received } = await receiver();
  await api('POST ~/hooks', { config: { url, secret: 's3cret', content_type: 'json' }, events: ['issues', 'push'] });
  await api('POST ~/issues', { title: 'Léak' });
  await api('PUT ~/contents/a', { message: 'A', content: 'YQ==' });
  await vi.waitFor(() =>
    expect(received.map(({ headers }) => headers['x-github-event']).sort()).toEqual(['issues', 'ping', 'push']),
  );
  for (const { body, headers } of received)
    expect(await verify('s3cret', body, headers['x-hub-signature-256'])).toBe(true);
});

test('a file changes only by its present hash', async () => {
  const { api, refused } = await githubWorld();
  const { sha, download_url } = await api('GET ~/contents/docs/poem.txt');
  expect(await (await fetch(download_url)).text()).toBe(POEM);
  const put = (fields) => refused('PUT ~/contents/docs/poem.txt', { message: 'M', content: 'YQ==', ...fields });
  expect([await put({}), await put({ sha }), await put({ sha })].map((text) => text.split(' ')[0])).toEqual([
    '422',
    'allowed',
    '409',
  ]);
});

test('the other answers fit the spec', async () => {
  const { api, as, world } = await githubWorld({ issues, pull_requests });
  const release = await api('POST ~/releases', { tag_name: 'v1', generate_release_notes: true });
  await as('owner').rest.repos.uploadReleaseAsset({ url: release.upload_url, name: 'a.txt', data: 'abc' });
  const gist = await api('POST /gists', { files: { a: { content: 'a' }, b: { content: 'b' } } });
  expect(Object.keys((await api(`PATCH /gists/${gist.id}`, { files: { a: null } })).files)).toEqual(['b']);
  await api('POST ~/milestones', { title: 'One' });
  await api('PATCH ~/issues/1', { milestone: 1, assignees: ['ana'], labels: ['new'], title: 'Drip' });
  await api('POST /orgs/acme/teams', { name: 'Core' });
  await api('POST ~/pulls/4/comments', {
    body: 'Hm',
    path: 'a',
    line: 1,
    commit_id: (await api('GET ~/pulls/4')).head.sha,
  });
  const inRepo = `releases/latest tags branches branches/main commits commits/fix/status contents git/trees/main milestones labels
    collaborators collaborators/ana/permission issues/1/events issues/4/timeline pulls pulls/4/files pulls/4/comments pulls/4/reviews`;
  const others = `user users/ana user/repos orgs/acme orgs/acme/members orgs/acme/teams gists issues rate_limit search/code?q=two
    search/repositories?q=app search/users?q=ana search/commits?q=initial`;
  for (const path of inRepo.split(/\s+/)) await api(`GET ~/${path}`);
  for (const path of others.split(/\s+/)) await api(`GET /${path}`);
  expect(world.journal().filter(({ tier }) => tier === 'stub' || tier === 'inferred')).toEqual([]);
});
