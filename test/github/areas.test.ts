import { expect, test } from 'vitest';
import { checkProperties } from '../../conformance/properties/index.js';
import github from '../../connectors/github/index.js';
import { githubWorld, repo } from './support.js';

const each = (field) => (items) => items.map((item) => item[field]);

test("a team has its children's members, and shows only the repositories that the reader can see", async () => {
  const { api, refused } = await githubWorld({ repositories: { app: { owner: 'acme', name: 'app', private: true } } });
  await api('PATCH /orgs/acme', { default_repository_permission: 'none' });
  const { id } = await api('POST /orgs/acme/teams', { name: 'Core', privacy: 'closed', repo_names: ['acme/app'] });
  expect(await api('GET /orgs/acme/teams/core/repos', {}, 'ana')).toEqual([]);
  await api('POST /orgs/acme/teams', { name: 'Web UI', parent_team_id: id });
  await api('PUT /orgs/acme/teams/web-ui/memberships/ana');
  expect(await api('GET /orgs/acme/teams/core/members').then(each('login'))).toEqual(['octocat', 'ana']);
  expect(await api('GET /orgs/acme/teams/core/repos', {}, 'ana').then(each('name'))).toEqual(['app']);
  expect(await refused('GET ~/collaborators', {}, 'ana')).toMatch(/^403/);
  await api('DELETE /orgs/acme/teams/core');
  expect(await refused('GET ~', {}, 'ana')).toMatch(/^404/);
});

test('labels and milestones follow their issues through a rename and a delete', async () => {
  const { api, refused } = await githubWorld();
  await api('POST ~/milestones', { title: 'v1' });
  await api('POST ~/issues', { title: 'A', labels: ['area/tax & fees'], milestone: 1 });
  expect(await refused('POST ~/labels', { name: 'AREA/tax & fees' })).toMatch(/^422.*already_exists/);
  await api('PATCH ~/labels/{name}', { name: 'area/tax & fees', new_name: 'tax' });
  expect(await api('GET ~/issues', { labels: 'tax', milestone: '1' }).then(each('title'))).toEqual(['A']);
  expect((await api('GET /search/issues', { q: 'repo:acme/app label:tax milestone:v1' })).total_count).toBe(1);
  await api('PATCH ~/issues/1', { state: 'closed' });
  expect(await api('GET ~/milestones/1')).toMatchObject({ open_issues: 0, closed_issues: 1 });
  await api('DELETE ~/labels/tax');
  await api('DELETE ~/milestones/1');
  expect(await api('GET ~/issues/1')).toMatchObject({ labels: [], milestone: null });
});

test('the latest release is the last that asked to be, and an asset reads back', async () => {
  const { api, as } = await githubWorld();
  const latest = async () => (await api('GET ~/releases/latest')).tag_name;
  await api('POST ~/releases', { tag_name: 'v2' });
  const { id, upload_url } = await api('POST ~/releases', { tag_name: 'v1.1', make_latest: 'false' });
  await api('POST ~/releases', { tag_name: 'v3', draft: true });
  expect(await latest()).toBe('v2');
  await api(`PATCH ~/releases/${id}`, { make_latest: 'true' });
  expect(await latest()).toBe('v1.1');
  expect((await api('GET ~/tags').then(each('name'))).sort()).toEqual(['v1.1', 'v2']);

  const upload = { ...repo, release_id: id, url: upload_url, name: 'a.txt', data: 'hello' };
  const asset = (await as('owner').repos.uploadReleaseAsset(upload)).data;
  const bytes = await api(`GET ~/releases/assets/${asset.id}`, { headers: { accept: 'application/octet-stream' } });
  expect(Buffer.from(bytes).toString()).toBe('hello');
});

test('the newest status of each context counts, and a 304 is free', async () => {
  const { api, as } = await githubWorld();
  const { sha } = await api('GET ~/commits/main');
  const after = async (context, state) => {
    await api(`POST ~/statuses/${sha}`, { context, state });
    return (await api('GET ~/commits/main/status')).state;
  };
  expect([await after('ci', 'error'), await after('lint', 'pending'), await after('CI', 'success')]).toEqual([
    'failure',
    'failure',
    'pending',
  ]);
  const { headers } = await as('ana').repos.get(repo);
  const { response } = await as('ana')
    .repos.get({ ...repo, headers: { 'if-none-match': headers.etag } })
    .catch((error) => error);
  expect([response.status, response.headers['x-ratelimit-used']]).toEqual([304, headers['x-ratelimit-used']]);
});

test("a gist's files are renamed and deleted by its owner alone", async () => {
  const { api, refused } = await githubWorld();
  const { id } = await api('POST /gists', { files: { 'a.txt': { content: '1' }, 'b.txt': { content: '2' } } });
  const edit = { files: { 'a.txt': { filename: 'c.txt' }, 'b.txt': null } };
  expect(await refused(`PATCH /gists/${id}`, edit, 'eve')).toMatch(/^404/);
  expect(Object.values((await api(`PATCH /gists/${id}`, edit)).files)).toMatchObject([
    { filename: 'c.txt', content: '1' },
  ]);
  expect(await api('GET /users/octocat/gists', {}, 'eve')).toEqual([]);
});

test('an email address belongs to one account, and comes in an object or a bare list', async () => {
  const { api, refused } = await githubWorld();
  await api('POST /user/emails', { emails: ['a@example.org'] }, 'ana');
  await api('POST /user/emails', { data: ['b@example.org'] }, 'ana');
  expect(await refused('POST /user/emails', { emails: ['A@example.org'] }, 'eve')).toMatch(/^422/);
  expect(await refused('DELETE /user/emails', { emails: ['ana@example.com'] }, 'ana')).toMatch(/^422/);
  await api('DELETE /user/emails', { emails: ['a@example.org'] }, 'ana');
  expect(await api('GET /user/emails', {}, 'ana').then(each('email'))).toEqual(['ana@example.com', 'b@example.org']);
});

test('records that a username names pass their property suites', async () => {
  const { suites } = await checkProperties(github, {
    seed: 1,
    runs: 2,
    resources: ['blocks', 'outside_collaborators'],
  });
  expect(suites.map(({ outcome }) => outcome)).toEqual(['passed', 'passed']);
});
