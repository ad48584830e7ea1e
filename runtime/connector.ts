// What hand-written rules see. They import only these types: everything that runs reaches them through the call.
import type { Definition } from './definition.js';
import type { Fields } from './json.js';
import type { Reply } from './reply.js';

/** The types of one service. Each generated folder exports its own `Api`. */
export interface Api {
  /** By resource name. */
  records: object;
  /** By operation id: `{ path, query, body, response }`. */
  operations: object;
  /** By resource name: `{ state, verb }`, each a union of names. */
  machines: object;
  errorCode: string;
}

/** A service that is known only at run time. */
export interface UntypedApi {
  records: Record<string, Fields>;
  operations: Record<string, { path: Fields; query: Fields; body: Fields; response: unknown }>;
  machines: Record<string, { state: string; verb: string }>;
  errorCode: string;
}

type Part<T, Key extends string> = T extends { [K in Key]: infer Value } ? Value : never;
type MachineOf<A extends Api, Name> = Name extends keyof A['machines'] ? A['machines'][Name] : never;

/** Some of a record's fields, at any depth. */
export type Draft<T> = T extends readonly (infer Item)[]
  ? readonly Draft<Item>[]
  : T extends object
    ? { [K in keyof T]?: Draft<T[K]> }
    : T;

/** The records of one resource. They are frozen: a write stores and returns a new one. */
export interface Collection<T, M = { state: string; verb: string }> {
  get(id: string | number): T | undefined;
  /** Refuses the request when there is no such record: as a bad `param` if one is named, else as not found. */
  require(id: string | number, param?: string): T;
  /** The records whose top-level fields equal those of `where`, oldest first. */
  list(where?: Partial<T>): T[];
  /** A new record with its id, times and defaults, not yet stored. */
  build(fields?: Draft<T>): T;
  /** Builds a record and stores it. */
  create(fields?: Draft<T>): T;
  /** Replaces the given top-level fields. */
  update(id: string | number, fields: Partial<T>): T;
  /** Copies a record with request parameters written over it by the service's conventions. It stores nothing. */
  merge(record: T, input: object): T;
  /** Moves a record through its machine, or refuses the request. `fields` may pick among the verb's end states. */
  transition(id: string | number, verb: Part<M, 'verb'>, fields?: Partial<T>): T;
  delete(id: string | number): void;
}

/** State that the vendor keeps but never shows. It forks and saves with the world, and appears in no diff. */
export interface PrivateTable<T> {
  get(key: string): T | undefined;
  set(key: string, value: T): void;
  delete(key: string): void;
}

export interface ErrorDetails {
  message?: string;
  param?: string;
  status?: number;
  /** More fields for the vendor's error object. */
  extra?: Fields;
}

/** A service's state, inside one transaction. */
export interface Context<A extends Api = UntypedApi> {
  readonly records: { readonly [Name in keyof A['records']]: Collection<A['records'][Name], MachineOf<A, Name>> };
  /** The world's time, in seconds since the epoch. */
  readonly now: number;
  /** Seeded letters and digits. */
  random(length: number, alphabet?: string): string;
  table<T>(name: string): PrivateTable<T>;
  /** Throw the result to roll back. Return it to keep what was written, as a declined payment does. */
  error(code: A['errorCode'], details?: ErrorDetails): Reply;
  /** Adds a remark to the journal, such as a valid parameter that had no effect. */
  note(text: string): void;
}

/** One request, decoded and valid. */
export interface Call<A extends Api = UntypedApi, O = UntypedApi['operations'][string]> extends Context<A> {
  readonly operation: string;
  readonly path: Part<O, 'path'>;
  readonly query: Part<O, 'query'>;
  readonly body: Part<O, 'body'>;
  /** With lower-case names. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** The twin's own address, for links in a response. */
  readonly origin: string;
  /** Runs what this handler overrides, with the request's own input or another. */
  next(input?: { query?: Part<O, 'query'>; body?: Partial<Part<O, 'body'>> }): Part<O, 'response'>;
  /** An answer with its own status or headers. */
  reply(status: number, body?: unknown, headers?: Record<string, string>): Reply;
}

/** Handlers are synchronous, so that a request is one transaction. */
export type Handler<A extends Api = UntypedApi, O = UntypedApi['operations'][string]> = (
  call: Call<A, O>,
) => Part<O, 'response'> | Reply;

export type Handlers<A extends Api = UntypedApi> = {
  readonly [Id in keyof A['operations']]?: Handler<A, A['operations'][Id]>;
};

/** The default export of a connector's `index.ts`. */
export interface Connector<A extends Api = UntypedApi> {
  readonly definition: Definition;
  /** One group per resource. Where two name the same operation, the later wraps the earlier. */
  readonly handlers?: readonly Handlers<A>[];
  /** The name of an installed connector whose rules these handlers wrap. */
  readonly extends?: string;
}
