import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { findProgram, testWith } from '../support/tools.js';
import { githubWorld, POEM } from './support.js';

testWith(findProgram('git'))('blobs, trees, commits, tags and diffs are those of git', async () => {
  const { api } = await githubWorld();
  const cwd = mkdtempSync(join(tmpdir(), 'twinsmith-git-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const author = { name: 'Zoë', email: 'zoe@example.com', date: '2024-05-01T12:00:00+02:00' };
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  for (const role of ['AUTHOR', 'COMMITTER']) {
    for (const [key, value] of Object.entries(author)) env[`GIT_${role}_${key.toUpperCase()}`] = value;
  }
  const git = (...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  git('init');

  async function commit(files, parents) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    }
    git('add', '.');
    git('commit', '-m', 'Ünï');
    const tree = Object.entries(files).map(([path, content]) => ({ path, content, mode: '100644' }));
    const { sha } = await api('POST ~/git/trees', { tree });
    const made = await api('POST ~/git/commits', { tree: sha, parents, author, message: 'Ünï\n' });
    expect(`${sha}\n${made.sha}\n`).toBe(git('rev-parse', 'HEAD^{tree}', 'HEAD'));
    return made.sha;
  }
  // A folder sorts as if it ended in a slash.
  const files = { 'a.b': POEM, 'a/b/c': 'é', a0: '', 'é😀': '\0', Z: 'z\n' };
  const first = await commit(files, []);
  const second = await commit({ ...files, 'a.b': POEM.replace('two', '2'), 'a/b/c': 'e\n', new: 'n' }, [first]);

  const diff = await api(`GET ~/compare/${first}...${second}`, { mediaType: { format: 'diff' } });
  expect(diff).toBe(git('diff', first, second));
  git('tag', '-m', 'One', 'v1');
  const tag = await api('POST ~/git/tags', {
    tag: 'v1',
    message: 'One\n',
    object: second,
    type: 'commit',
    tagger: author,
  });
  expect(`${tag.sha}\n`).toBe(git('rev-parse', 'v1'));
});
