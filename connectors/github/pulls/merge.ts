import { personOf, writeCommit } from '../git/authoring.js';
import { mergeCommits, mergeFiles } from '../git/merge.js';
import { commitOf, filesAt, putTree } from '../git/objects.js';
import { moveRef } from '../git/push.js';
import { branchOf, protectionOf } from '../git/refs.js';
import { change } from '../issues/change.js';
import { can } from '../repos/access.js';
import type { Call, Pull, Scene } from '../shared/types.js';
import { markMerged } from './follow.js';
import { baseOf, commitsOf, obstacleTo } from './state.js';

const METHOD_NAMES = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' };

/** Replays each commit on the base, but for merges and those that no longer change anything. */
function rebase(scene: Scene, pull: Pull): string | undefined {
  let tip = baseOf(scene, pull);
  for (const { sha, parents, message, author } of commitsOf(scene, pull)) {
    if (parents.length > 1) continue;
    const files = mergeFiles(scene, filesAt(scene, parents[0]), filesAt(scene, tip), filesAt(scene, sha));
    if (!files) return undefined;
    if (putTree(scene, files) !== commitOf(scene, tip).tree)
      tip = writeCommit(scene, { files, parents: [tip], message, author });
  }
  return tip;
}

function messageOf(scene: Scene, pull: Pull, squash: boolean): [title: string, body: string] {
  const { number, title, head } = pull;
  const { owner } = scene.context.records.repositories.require(pull.head_repository_id);
  if (!squash) return [`Merge pull request #${number} from ${owner}/${head}`, title];
  const messages = commitsOf(scene, pull)
    .filter(({ parents }) => parents.length < 2)
    .map(({ message }) => message);
  if (messages.length > 1) return [`${title} (#${number})`, messages.map((message) => `* ${message}`).join('\n\n')];
  const [subject = title, ...rest] = messages[0]?.split('\n') ?? [];
  return [`${scene.repo.use_squash_pr_title_as_default ? title : subject} (#${number})`, rest.join('\n').trim()];
}

export function mergePull(scene: Scene, pull: Pull, input: NonNullable<Call<'pullsMerge'>['body']>): string {
  const { context, repo } = scene;
  const { merge_method = 'merge' } = input;
  const refuse = (message: string) => context.error('not_allowed', { message });
  const rules = protectionOf(scene, pull.base);
  const bound = rules?.enforce_admins || !can(scene, 'admin');
  const allowed = {
    merge: repo.allow_merge_commit && !(bound && rules?.required_linear_history),
    squash: repo.allow_squash_merge,
    rebase: repo.allow_rebase_merge,
  };
  const base = baseOf(scene, pull);
  const files = pull.state === 'open' && mergeCommits(scene, base, pull.head_sha);
  if (!files) throw refuse('Pull Request is not mergeable');
  if (input.sha && input.sha !== pull.head_sha) {
    throw context.error('conflict', { message: 'Head branch was modified. Review and try the merge again.' });
  }
  if (pull.draft) throw refuse('Pull Request is still a draft');
  if (!allowed[merge_method]) throw refuse(`${METHOD_NAMES[merge_method]} are not allowed on this repository.`);
  const obstacle = bound && obstacleTo(scene, pull);
  if (obstacle) throw refuse(obstacle.message);

  const squash = merge_method === 'squash';
  const [title, body] = messageOf(scene, pull, squash);
  const message = [input.commit_title ?? title, input.commit_message ?? body].filter(Boolean).join('\n\n');
  const author = personOf(squash ? { ...scene, actor: pull.user } : scene);
  const parents = squash ? [base] : [base, pull.head_sha];
  const sha = merge_method === 'rebase' ? rebase(scene, pull) : writeCommit(scene, { files, parents, message, author });
  if (!sha) throw refuse("This branch can't be rebased");
  markMerged(scene, pull, { base_sha: base, merge_method, merge_commit_sha: sha });
  moveRef(scene, `refs/heads/${pull.base}`, sha);

  const isOwn = pull.head_repository_id === repo.id && pull.head !== repo.default_branch;
  if (repo.delete_branch_on_merge && isOwn && branchOf(scene, pull.head) && !protectionOf(scene, pull.head)) {
    for (const stacked of context.records.pull_requests.list({
      repository_id: repo.id,
      base: pull.head,
      state: 'open',
    })) {
      change(scene, stacked, { base: pull.base });
    }
    moveRef(scene, `refs/heads/${pull.head}`, undefined);
  }
  return sha;
}
