import type { Call as RuntimeCall } from 'twinsmith/runtime';
import type { Api, Call, Context, Operations, Records } from '../../../generated/github/index.js';

export type { Call, Context, Records };
export type AnyCall = Omit<RuntimeCall<Api, { path: object; query: object; body: unknown }>, 'next'>;

export type User = Records['users'];
export type Organization = Records['organizations'];
export type Team = Records['teams'];
export type Repo = Records['repositories'];
export type Role = Records['collaborators']['role'];
export type Issue = Records['issues'];
export type Pull = Records['pull_requests'];
/** Issues and pull requests share their numbers, labels, assignees and comments. */
export type Thread = Issue | Pull;

/** Who is doing something, and in which repository. */
export interface Scene {
  readonly context: Context;
  readonly actor: string;
  readonly repo: Repo;
}

// Answers are built from views that several operations share, so the tests hold them to the spec, not the compiler.
export type UserHandlers = { readonly [Id in keyof Operations]?: (call: Call<Id>, actor: string) => unknown };
export type RepoHandlers = { readonly [Id in keyof Operations]?: (call: Call<Id>, scene: Scene) => unknown };
