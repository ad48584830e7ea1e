// What a token must allow, as a fine-grained permission or a classic scope, and what role its user must have.
import type { Operation } from 'twinsmith/runtime';
import { requireRole } from './repos/access.js';
import { forbidden } from './shared/errors.js';
import type { Context, Role, Scene } from './shared/types.js';

/** By the path below a repository; the first that matches holds. A role to read with is more than seeing it. */
const AREAS: readonly (readonly [path: RegExp, permission: string, write: Role, read?: Role])[] = [
  [/^hooks/, 'repository_hooks', 'admin', 'admin'],
  [/(^|\/)secrets/, 'secrets', 'admin', 'admin'],
  [/^(keys|invitations|branches\/\{branch\}\/protection)/, 'administration', 'admin', 'admin'],
  [/^(labels|milestones)/, 'issues', 'write'],
  [/^(issues|assignees)/, 'issues', 'read'],
  [/^pulls\/.*\/merge/, 'contents', 'write'],
  [/^pulls/, 'pull_requests', 'read'],
  [/^statuses|^commits\/.*\/status/, 'statuses', 'write'],
  [/^(commits\/.*\/)?comments|^releases\/.*\/reactions/, 'contents', 'read'],
  [/^(contents|git|commits|branches|compare|merge|releases|readme|dispatches|tarball|zipball)/, 'contents', 'write'],
  [/^actions/, 'actions', 'write'],
  [/^check-/, 'checks', 'write'],
  [/^deployments/, 'deployments', 'write'],
  [/^(forks|generate|subscription|notifications|collaborators)/, 'administration', 'read'],
];

const ELSEWHERE = 'metadata members gists starring profile organization_hooks organization_administration'.split(' ');
const CLASSIC =
  `repo public_repo delete_repo repo:status admin:repo_hook read:repo_hook write:repo_hook read:org write:org
  admin:org admin:org_hook gist user`.split(/\s+/);

export const scopes = (): string[] => [
  ...[...AREAS.map(([, name]) => name), ...ELSEWHERE].flatMap((name) => [`${name}:read`, `${name}:write`]),
  ...CLASSIC,
];

export const allows = ({ caller }: Context, anyOf: readonly string[]): boolean =>
  !caller?.scopes ||
  caller.scopes.some((held) => anyOf.includes(held) || anyOf.includes(held.replace(/:write$/, ':read')));

function demand(context: Context, permission: string, reads: boolean, wider: readonly string[]): void {
  const scope = `${permission}:${reads ? 'read' : 'write'}`;
  const others = reads ? [`${permission}:write`, ...wider] : wider;
  context.need(scope, others);
  context.header('x-accepted-github-permissions', scope.replace(':', '='));
  if (!allows(context, [scope, ...others]))
    throw forbidden(context, 'Resource not accessible by personal access token');
}

/** `onPull` says that an issue's route is used for a pull request. */
export function checkInRepo(scene: Scene, { method, path }: Operation, onPull: boolean): void {
  const { context, repo } = scene;
  const reads = method === 'GET';
  const below = path.split('/').slice(4).join('/');
  const [, area, write = 'admin', read] = AREAS.find(([pattern]) => pattern.test(below)) ?? [];
  const permission = onPull || (reads && below.startsWith('pulls')) ? 'pull_requests' : (area ?? 'administration');
  const classic = !below && method === 'DELETE' ? ['delete_repo'] : repo.private ? ['repo'] : ['repo', 'public_repo'];
  if (permission === 'repository_hooks') classic.push('admin:repo_hook', `${reads ? 'read' : 'write'}:repo_hook`);
  if (permission === 'statuses') classic.push('repo:status');
  // Any token reads metadata, and whatever is public.
  if (!reads || read || (repo.private && permission !== 'administration')) demand(context, permission, reads, classic);
  requireRole(scene, reads ? (read ?? 'read') : write);
  if (!reads && repo.archived && below && !/^(forks|generate)$/.test(below))
    throw forbidden(context, 'Repository was archived so is read-only.');
}

export function checkElsewhere(context: Context, { method, path }: Operation): void {
  const reads = method === 'GET';
  const organization = reads ? ['read:org', 'write:org', 'admin:org', 'repo'] : ['admin:org'];
  if (/^\/orgs\/\{org\}\/hooks/.test(path)) demand(context, 'organization_hooks', reads, ['admin:org_hook']);
  else if (/^\/(teams|orgs\/\{org\}\/(teams|members|invitations))/.test(path))
    demand(context, 'members', reads, organization);
  else if (/^(\/user|\/orgs\/\{org\})?\/issues$/.test(path)) demand(context, 'issues', true, ['repo']);
  else if (reads || path.startsWith('/markdown')) return;
  else if (/\/repos$|repository_invitations/.test(path)) demand(context, 'administration', false, ['repo']);
  else if (path.startsWith('/gists')) demand(context, 'gists', false, ['gist']);
  else if (path.startsWith('/user/starred')) demand(context, 'starring', false, ['repo', 'public_repo']);
  else if (path.startsWith('/user')) demand(context, 'profile', false, ['user']);
  else demand(context, 'organization_administration', false, organization);
}
