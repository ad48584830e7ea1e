// Seed data is made by the same rules as a request's records. docs/github.md lists the fields.
import type { Connector, Schema } from 'twinsmith/runtime';
import type { Api } from '../../generated/github/index.js';
import { createGist } from './gists.js';
import { writeCommit } from './git/authoring.js';
import { protect } from './git/branches.js';
import { filesAt, isPath, putBlob } from './git/objects.js';
import { moveRef } from './git/push.js';
import { branchOf, resolve } from './git/refs.js';
import { change } from './issues/change.js';
import { addComment } from './issues/comments.js';
import { openIssue, triaged } from './issues/issues.js';
import { createLabel, createMilestone } from './issues/labels.js';
import {
  checkLogin,
  createOrganization,
  DEFAULT_USER,
  giveToken,
  organizationNamed,
  userNamed,
} from './people/accounts.js';
import { createTeam, joinTeam } from './people/teams.js';
import { setState } from './pulls/follow.js';
import { mergePull } from './pulls/merge.js';
import { openPull, requestReviews } from './pulls/pulls.js';
import { createReview } from './pulls/reviews.js';
import { pullOf } from './pulls/state.js';
import { repoNamed, roleFrom } from './repos/access.js';
import { createRelease } from './repos/releases.js';
import { addStatus } from './repos/statuses.js';
import { createRepo } from './repos/store.js';
import { invalid } from './shared/errors.js';
import type { Context, Scene, Thread } from './shared/types.js';
import { newId } from './shared/values.js';
import { createHook } from './webhooks/hooks.js';

// biome-ignore lint/suspicious/noExplicitAny: each seeder's schema has checked its fields
type Input = any;

const text: Schema = { type: 'string' };
const flag: Schema = { type: 'boolean' };
const listOf = (items: Schema): Schema => ({ type: 'array', items });
const mapOf = (additionalProperties: Schema): Schema => ({ type: 'object', additionalProperties });
const oneOf = (...values: string[]): Schema => ({ type: 'string', enum: values });
const all = (schema: Schema, names: string) => Object.fromEntries(names.split(' ').map((name) => [name, schema]));
const shape = (properties: Record<string, Schema>, ...required: string[]): Schema => ({
  type: 'object',
  properties,
  required,
});
const files = mapOf({ ...text, nullable: true });
const thread = {
  ...all(text, 'repository user title body'),
  ...all(listOf(text), 'labels assignees'),
  milestone: { type: 'integer' } as const,
  comments: listOf({ anyOf: [text, shape({ user: text, body: text }, 'body')] }),
};

/** Takes a login or an id. */
function loginOf(context: Context, name = DEFAULT_USER.login, field = 'user'): string {
  const { users, organizations } = context.records;
  const account =
    userNamed(context, name) ?? organizationNamed(context, name) ?? users.get(name) ?? organizations.get(name);
  if (!account)
    throw invalid(context, 'User', field, 'missing', `"${name}" is no user or organization that is seeded before it`);
  return account.login;
}

function ownerOf(context: Context, login: string): string {
  return context.records.memberships.list({ organization: login, role: 'admin' })[0]?.user ?? login;
}

/** The repository's owner, who may do anything. */
function sceneOf(context: Context, { repository }: Input): Scene {
  const repo = repoNamed(context, repository) ?? context.records.repositories.get(repository);
  if (!repo) throw invalid(context, 'Repository', 'repository', 'missing', `there is no repository "${repository}"`);
  return { context, repo, actor: ownerOf(context, repo.owner) };
}

const by = (scene: Scene, user?: string): Scene => ({ ...scene, actor: loginOf(scene.context, user) });

/** One commit on a branch, which starts from `from` if it is new. A file that is null is deleted. */
function commit(
  scene: Scene,
  branch: string,
  contents: Record<string, string | null>,
  message: string,
  from = 'HEAD',
): string {
  const parent = branchOf(scene, branch)?.sha ?? resolve(scene, from);
  const tree = filesAt(scene, parent);
  for (const [path, content] of Object.entries(contents)) {
    if (!isPath(path)) throw invalid(scene.context, 'Commit', 'files', 'invalid', `"${path}" is not a path`);
    if (content === null) tree.delete(path);
    else tree.set(path, { mode: '100644', sha: putBlob(scene, Buffer.from(content)) });
  }
  const unchanged = Object.keys(contents).length === 0 && parent;
  const sha = unchanged || writeCommit(scene, { files: tree, parents: parent ? [parent] : [], message });
  moveRef(scene, `refs/heads/${branch}`, sha);
  return sha;
}

function furnish<T extends Thread>(scene: Scene, opened: T, input: Input): T {
  const assignees = input.assignees?.map((name: string) => loginOf(scene.context, name, 'assignees'));
  const furnished = change(scene, opened, triaged(scene, { ...input, assignees }));
  for (const comment of input.comments ?? []) addComment(by(scene, comment.user), furnished, comment.body ?? comment);
  return furnished;
}

const inRepo = (properties: Record<string, Schema>, required: string, run: (scene: Scene, input: Input) => object) => ({
  schema: shape({ repository: text, ...properties }, 'repository', required),
  run: (context: Context, input: Input) => run(sceneOf(context, input), input),
});

export const seeders: Connector<Api>['seeders'] = {
  users: {
    schema: shape(all(text, 'login name email bio company location token'), 'login'),
    run(context, { token, ...fields }: Input) {
      checkLogin(context, fields.login);
      if (token) giveToken(context, fields.login, token);
      return context.records.users.create({ ...fields, id: newId(context) });
    },
  },
  organizations: {
    schema: shape(
      {
        ...all(text, 'login name description'),
        ...all(listOf(text), 'owners members'),
        default_repository_permission: oneOf('read', 'write', 'admin', 'none'),
      },
      'login',
    ),
    run(context, { owners = [], members = [], ...fields }: Input) {
      const admins = (owners.length > 0 ? owners : [undefined]).map((name: string) => loginOf(context, name, 'owners'));
      const organization = createOrganization(context, fields, admins);
      for (const name of members) {
        context.records.memberships.create({
          organization: fields.login,
          user: loginOf(context, name, 'members'),
          role: 'member',
          state: 'active',
        });
      }
      return organization;
    },
  },
  teams: {
    schema: shape({ ...all(text, 'organization name description'), members: listOf(text) }, 'organization', 'name'),
    run(context, { organization, members = [], ...fields }: Input) {
      let team = createTeam(context, loginOf(context, organization, 'organization'), { privacy: 'closed', ...fields });
      for (const name of members) team = joinTeam(context, team, loginOf(context, name, 'members'), 'member');
      return team;
    },
  },
  repositories: {
    schema: shape(
      {
        ...all(text, 'owner name description default_branch'),
        ...all(
          flag,
          'private is_template allow_merge_commit allow_squash_merge allow_rebase_merge delete_branch_on_merge',
        ),
        ...{ topics: listOf(text), files, branches: mapOf(files), collaborators: mapOf(text) },
      },
      'name',
    ),
    run(context, { files = {}, branches = {}, collaborators = {}, ...fields }: Input) {
      const owner = loginOf(context, fields.owner, 'owner');
      const scene = createRepo(context, ownerOf(context, owner), { ...fields, owner });
      const { id, name, default_branch } = scene.repo;
      commit(
        scene,
        default_branch,
        Object.keys(files).length > 0 ? files : { 'README.md': `# ${name}\n` },
        'Initial commit',
      );
      for (const branch of Object.keys(branches)) commit(scene, branch, branches[branch], `Work on ${branch}`);
      for (const user of Object.keys(collaborators)) {
        context.records.collaborators.create({
          repository_id: id,
          user: loginOf(context, user, 'collaborators'),
          role: roleFrom(context, collaborators[user]),
        });
      }
      return scene.repo;
    },
  },
  commits: inRepo({ ...all(text, 'branch message user'), files }, 'files', (scene, input) => {
    const sha = commit(
      by(scene, input.user),
      input.branch ?? scene.repo.default_branch,
      input.files,
      input.message ?? 'Update',
    );
    return scene.context.records.commits.list({ sha, repository_id: scene.repo.id })[0] ?? {};
  }),
  branch_protections: inRepo(
    {
      branch: text,
      required_contexts: listOf(text),
      required_approvals: { type: 'integer' },
      ...all(flag, 'strict enforce_admins dismiss_stale_reviews required_linear_history'),
    },
    'branch',
    (scene, { repository, branch, ...rules }) => protect(scene, branch, rules),
  ),
  issues: inRepo({ ...thread, state: oneOf('open', 'closed') }, 'title', (scene, input) => {
    const opened = openIssue(by(scene, input.user), { title: input.title, body: input.body });
    return change(scene, furnish(scene, opened, input), { state: input.state });
  }),
  pull_requests: inRepo(
    {
      ...{
        ...thread,
        head: text,
        base: text,
        files,
        draft: flag,
        state: oneOf('open', 'closed', 'merged'),
        reviewers: listOf(text),
      },
      reviews: listOf(
        shape({ user: text, body: text, event: oneOf('APPROVE', 'REQUEST_CHANGES', 'COMMENT') }, 'event'),
      ),
      statuses: mapOf(oneOf('pending', 'success', 'failure', 'error')),
    },
    'title',
    (scene, input) => {
      const {
        title,
        base = scene.repo.default_branch,
        head = title.toLowerCase().replace(/\W+/g, '-'),
        statuses = {},
      } = input;
      if (input.files) commit(by(scene, input.user), head, input.files, title, base);
      const pull = furnish(scene, openPull(by(scene, input.user), { ...input, base, head }), input);
      requestReviews(scene, pull, {
        reviewers: input.reviewers?.map((name: string) => loginOf(scene.context, name, 'reviewers')),
      });
      for (const review of input.reviews ?? []) createReview(by(scene, review.user), pull, review);
      for (const context of Object.keys(statuses))
        addStatus(scene, pull.head_sha, { context, state: statuses[context] });
      if (input.state === 'merged') mergePull(scene, pull, {});
      else setState(scene, pull, input.state);
      return pullOf(scene, pull.number);
    },
  ),
  labels: inRepo(all(text, 'name color description'), 'name', createLabel),
  milestones: inRepo(all(text, 'title description due_on'), 'title', createMilestone),
  releases: inRepo(
    { ...all(text, 'tag_name name body target_commitish'), ...all(flag, 'draft prerelease') },
    'tag_name',
    createRelease,
  ),
  hooks: inRepo(
    { url: text, secret: text, events: listOf(text) },
    'url',
    ({ context, repo }, { url, secret, events = ['*'] }) =>
      createHook(
        context,
        { repository_id: repo.id, organization: null },
        { events, config: { url, secret, content_type: 'json' } },
      ),
  ),
  gists: {
    schema: shape(
      { user: text, description: text, public: flag, files: mapOf(shape({ content: text }, 'content')) },
      'files',
    ),
    run: (context, input: Input) => createGist(context, loginOf(context, input.user), input),
  },
};
