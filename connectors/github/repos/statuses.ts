import { resolve } from '../git/refs.js';
import { showAccount } from '../people/views.js';
import { found, unprocessable } from '../shared/errors.js';
import { paged } from '../shared/lists.js';
import type { Call, Records, RepoHandlers, Scene } from '../shared/types.js';
import { newId, nodeId } from '../shared/values.js';
import { emit } from '../webhooks/deliveries.js';
import { apiUrl, showRepo } from './views.js';

type Status = Records['statuses'];

const statusesOf = ({ context, repo }: Scene, sha: string): Status[] =>
  context.records.statuses.list({ sha, repository_id: repo.id });

/** The newest status of each context. */
export const currentStatuses = (scene: Scene, sha: string): Status[] => [
  ...new Map(statusesOf(scene, sha).map((status) => [status.context.toLowerCase(), status])).values(),
];

export function combinedState(statuses: readonly Status[]): string {
  if (statuses.some(({ state }) => state === 'failure' || state === 'error')) return 'failure';
  return statuses.length > 0 && statuses.every(({ state }) => state === 'success') ? 'success' : 'pending';
}

function showStatus(scene: Scene, { repository_id, sha, ...status }: Status) {
  const creator = showAccount(scene.context, status.creator);
  const node_id = nodeId('StatusContext', status.id);
  return { ...status, node_id, url: apiUrl(scene, `/statuses/${sha}`), avatar_url: creator.avatar_url, creator };
}

export function addStatus(scene: Scene, sha: string, body: Call<'reposCreateCommitStatus'>['body']): Status {
  const { state, description, target_url, context = 'default' } = body;
  const status = scene.context.records.statuses.create({
    ...{ id: newId(scene.context), repository_id: scene.repo.id, creator: scene.actor },
    ...{ sha, state, description, target_url, context },
  });
  const { repository_id, creator, ...fields } = status;
  emit(scene, 'status', () => ({ ...fields, name: scene.repo.full_name, commit: { sha } }));
  return status;
}

export const statuses: RepoHandlers = {
  reposCreateCommitStatus(call, scene) {
    const { sha } = call.path;
    if (resolve(scene, sha) !== sha) throw unprocessable(call, `No commit found for SHA: ${sha}`);
    return showStatus(scene, addStatus(scene, sha, call.body));
  },
  reposListCommitStatusesForRef(call, scene) {
    const all = statusesOf(scene, found(call, resolve(scene, call.path.ref)));
    return paged(call, all.reverse(), (status) => showStatus(scene, status));
  },
  reposGetCombinedStatusForRef(call, scene) {
    const sha = found(call, resolve(scene, call.path.ref));
    const current = currentStatuses(scene, sha);
    return {
      state: combinedState(current),
      statuses: paged(call, current, (status) => ({ ...showStatus(scene, status), creator: undefined })),
      ...{ sha, total_count: current.length, repository: showRepo(call, scene.repo) },
      commit_url: apiUrl(scene, `/commits/${sha}`),
      url: apiUrl(scene, `/commits/${sha}/status`),
    };
  },
};
