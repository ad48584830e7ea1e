// Who may do what in a repository. What their token allows is a separate matter: see permissions.ts.
import { allUsers, organizationNamed, roleInOrganization } from '../people/accounts.js';
import { forbidden, found, invalid } from '../shared/errors.js';
import type { AnyCall, Context, Repo, Role, Scene, Team } from '../shared/types.js';
import { sameName } from '../shared/values.js';

/** Weakest first. */
const ROLES = ['read', 'triage', 'write', 'maintain', 'admin'] as const;
/** Stands for the owner in a path that names its repository by id. No login can be this. */
export const BY_ID = '-';

export const reaches = (role: Role | undefined, least: Role): boolean =>
  role !== undefined && ROLES.indexOf(role) >= ROLES.indexOf(least);

export function roleFrom(context: Context, permission: string): Role {
  const name = permission === 'pull' ? 'read' : permission === 'push' ? 'write' : permission;
  const role = ROLES.find((each) => each === name);
  if (!role) throw invalid(context, 'Repository', 'permission');
  return role;
}

/** The ids of a team and of those that it is nested in. */
export function teamsAbove(context: Context, team: Team): number[] {
  const parent = team.parent_id === null ? undefined : context.records.teams.get(team.parent_id);
  return [team.id, ...(parent ? teamsAbove(context, parent) : [])];
}

/** The role that a user was given: as owner, member, collaborator or through a team. */
export function roleOf(context: Context, repo: Repo, user: string): Role | undefined {
  const place = roleInOrganization(context, repo.owner, user);
  if (sameName(repo.owner, user) || place === 'admin') return 'admin';
  const teams = (place ? context.records.teams.list({ organization: repo.owner }) : [])
    .filter(({ members }) => members.includes(user))
    .flatMap((team) => teamsAbove(context, team));
  const roles: unknown[] = context.records.collaborators
    .list({ repository_id: repo.id })
    .filter((grant) => (grant.team_id === null ? sameName(grant.user, user) : teams.includes(grant.team_id)))
    .map(({ role }) => role);
  if (place) roles.push(organizationNamed(context, repo.owner)?.default_repository_permission);
  return ROLES.findLast((role) => roles.includes(role));
}

export const accessOf = (context: Context, repo: Repo, user: string): Role | undefined =>
  roleOf(context, repo, user) ?? (repo.private ? undefined : 'read');

export const can = ({ context, repo, actor }: Scene, least: Role): boolean =>
  reaches(accessOf(context, repo, actor), least);

export function requireRole(scene: Scene, least: Role): void {
  if (can(scene, least)) return;
  const rights = least === 'admin' ? 'admin rights' : `${least === 'write' ? 'push' : least} access`;
  throw forbidden(scene.context, `Must have ${rights} to Repository.`);
}

/** What someone wrote is theirs to change, and that of those who can push. */
export function requireAuthor(scene: Scene, author: string): void {
  if (scene.actor !== author) requireRole(scene, 'write');
}

export const peopleOf = (context: Context, repo: Repo): string[] =>
  allUsers(context)
    .map(({ login }) => login)
    .filter((login) => roleOf(context, repo, login));

export const visibleRepos = (context: Context, actor: string): Repo[] =>
  context.records.repositories.list().filter((repo) => accessOf(context, repo, actor));

export function repoNamed({ records }: Context, full_name: string): Repo | undefined {
  const { repositories } = records;
  return repositories.list({ full_name })[0] ?? repositories.list().find((repo) => sameName(repo.full_name, full_name));
}

/** The repository in a request's path. One that the caller cannot see does not exist. */
export function repoOf(call: AnyCall, actor: string): Repo {
  const path = call.path as Record<string, string | undefined>;
  const [owner, name = ''] = [path.owner ?? path.template_owner, path.repo ?? path.template_repo];
  const repo = owner === BY_ID ? call.records.repositories.get(name) : repoNamed(call, `${owner}/${name}`);
  return found(call, repo && accessOf(call, repo, actor) ? repo : undefined);
}

/** A record by id, if it is of this repository. */
export function owned<T extends { repository_id: number | null }>({ context, repo }: Scene, record: T | undefined): T {
  return found(context, record?.repository_id === repo.id ? record : undefined);
}

export function associationOf(context: Context, repo: Repo, user: string): string {
  if (repo.owner === user) return 'OWNER';
  if (roleInOrganization(context, repo.owner, user)) return 'MEMBER';
  return roleOf(context, repo, user) ? 'COLLABORATOR' : 'NONE';
}
