import { Octokit } from '@octokit/rest';
import { expect, test } from 'vitest';
import { githubWorld, POEM, repo } from './support.js';

async function openReviewMerge({ rest: author }, { rest: reviewer }) {
  const { data: issue } = await author.issues.create({ ...repo, title: 'No notes' });
  const { data: main } = await author.git.getRef({ ...repo, ref: 'heads/main' });
  await author.git.createRef({ ...repo, ref: 'refs/heads/add/notes', sha: main.object.sha });
  const file = { ...repo, path: 'docs/notes.md' };
  await author.repos.createOrUpdateFileContents({
    ...file,
    branch: 'add/notes',
    message: 'Add',
    content: btoa('Hi\n'),
  });
  const body = `Fixes #${issue.number}`;
  const { data } = await author.pulls.create({ ...repo, head: 'add/notes', base: 'main', title: 'Add notes', body });
  const pull = { ...repo, pull_number: data.number };
  await reviewer.pulls.createReview({
    ...pull,
    event: 'APPROVE',
    comments: [{ path: file.path, line: 1, body: 'Nice' }],
  });
  await reviewer.pulls.merge(pull);
  return atob((await author.repos.getContent(file)).data.content);
}

test.each(['by base URL', 'inside a run'])('Octokit opens, reviews and merges a pull request %s', async (how) => {
  const { world, as } = await githubWorld();
  const work = () => openReviewMerge(new Octokit({ auth: 'ana' }), new Octokit({ auth: 'owner' }));
  expect(await (how === 'inside a run' ? world.run(work) : openReviewMerge(as('ana'), as('owner')))).toBe('Hi\n');
  world.assert('exactly one pull request was merged');
  world.assert('an approval was submitted and a branch was created and the issue is closed');
  world.assert('ana@example.com was notified');
  expect(world.check('a pull request was squashed').pass).toBe(false);
  expect(world.observe().join('\n')).toMatch(/merge → .*pull request #2 "Add notes"/);
});

const edit = (from, to) => ({ 'docs/poem.txt': POEM.replace(from, to) });
const diverged = (line) => ({
  pull_requests: { fix: { repository: '$app', user: 'ana', title: 'Fix', files: edit('one', '1') } },
  commits: { later: { repository: '$app', files: edit(line, 'X'), message: 'Later' } },
});

test.each([
  ['merge', 2, 'Merge pull request #1 from acme/fix\n\nFix'],
  ['squash', 1, 'Fix (#1)'],
  ['rebase', 1, 'Fix'],
])('%s keeps the edits of both sides', async (merge_method, parents, message) => {
  const { api, refused, world } = await githubWorld(diverged('five'));
  const { sha } = await api('PUT ~/pulls/1/merge', { merge_method });
  const head = await api('GET ~/commits/main');
  expect([head.sha, head.parents.length, head.commit.message]).toEqual([sha, parents, message]);
  expect(world.state().github.files[0].content).toBe('1\ntwo\nthree\nfour\nX\n');
  expect(await api('GET ~/pulls/1')).toMatchObject({ merged: true, commits: 1, additions: 1, deletions: 1 });
  expect(await refused('PUT ~/pulls/1/merge')).toMatch(/^405/);
});

test.each(['one', 'two'])('an edit of line "%s" conflicts', async (line) => {
  const { api, refused } = await githubWorld(diverged(line));
  expect(await api('GET ~/pulls/1')).toMatchObject({ mergeable: false, mergeable_state: 'dirty' });
  expect(await refused('PUT ~/pulls/1/merge')).toMatch(/^405 Pull Request is not mergeable/);
  expect(await refused('POST ~/merges', { base: 'main', head: 'fix' })).toMatch(/^409/);
});

test('a protected branch wants a review, a check and a current head', async () => {
  const rules = { repository: '$app', branch: 'main', required_approvals: 1, required_contexts: ['ci'], strict: true };
  const { api, refused } = await githubWorld({ ...diverged('five'), branch_protections: { rules } });
  const merge = () => refused('PUT ~/pulls/1/merge', {}, 'ana');
  const pass = async () =>
    api(`POST ~/statuses/${(await api('GET ~/pulls/1')).head.sha}`, { state: 'success', context: 'ci' });
  expect(await refused('PUT ~/contents/a', { message: 'A', content: '' }, 'ana')).toMatch(/^409 Changes must be made/);
  expect(await merge()).toMatch(/1 approving review/);
  expect(await refused('POST ~/pulls/1/reviews', { event: 'APPROVE' }, 'ana')).toMatch(/your own pull request/);
  await api('POST ~/pulls/1/reviews', { event: 'APPROVE' });
  expect(await merge()).toMatch(/"ci" is expected/);
  await pass();
  expect(await merge()).toMatch(/out of date/);
  await api('PUT ~/pulls/1/update-branch');
  await pass();
  expect(await merge()).toBe('allowed');
});

test('a pull request comes from a fork, and closes with its branch', async () => {
  const { api } = await githubWorld();
  await api('POST ~/forks', {}, 'ana');
  const { sha } = await api('GET ~/commits/main');
  await api('POST /repos/ana/app/git/refs', { ref: 'refs/heads/x', sha }, 'ana');
  await api('PUT /repos/ana/app/contents/a', { message: 'A', content: 'YQ==', branch: 'x' }, 'ana');
  expect((await api('POST ~/pulls', { title: 'A', head: 'ana:x', base: 'main' }, 'ana')).head.label).toBe('ana:x');
  await api('DELETE /repos/ana/app/git/refs/heads/x', {}, 'ana');
  expect((await api('GET ~/issues/1')).state).toBe('closed');
});
