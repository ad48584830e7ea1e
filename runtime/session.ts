import { Records } from './behaviour/records.js';
import type { Context, ErrorDetails, PrivateTable } from './connector.js';
import type { ErrorKind } from './definition.js';
import { type Fields, own } from './json.js';
import { type RandomText, randomText } from './random.js';
import { declaredError, refusal } from './refusal.js';
import type { Reply } from './reply.js';
import type { Origin } from './schema/blank.js';
import type { Service } from './service.js';
import { privateTable } from './store/private-table.js';
import type { Store } from './store/store.js';

/** What a piece of work on one service runs against. */
export interface Setting {
  readonly service: Service;
  readonly store: Store;
  /** The key of the world's random stream. */
  readonly stream: number;
  /** Collects remarks for the journal. */
  readonly notes: string[];
}

const COLLECTIONS: ProxyHandler<Session> = {
  get: (session, name) =>
    typeof name === 'string' && own(session.service.definition.resources, name) ? session.collection(name) : undefined,
};

/** A service's view of the world for one request or seed: the `Context` of hand-written rules. */
export class Session implements Context {
  readonly service: Service;
  readonly store: Store;

  constructor(readonly setting: Setting) {
    this.service = setting.service;
    this.store = setting.store;
  }

  get records(): Context['records'] {
    return new Proxy(this, COLLECTIONS) as unknown as Context['records'];
  }

  get now(): number {
    return this.store.counters.now;
  }

  collection(name: string): Records {
    return new Records(this, name);
  }

  random(length: number, alphabet?: string): string {
    const { counters } = this.store;
    counters.draws += length;
    return randomText(this.setting.stream, counters.draws - length, length, alphabet);
  }

  /** What blank values are made from, for the record with this id. */
  blanks(id?: unknown): Origin {
    const random: RandomText = (length, alphabet) => this.random(length, alphabet);
    return { components: this.service.components, now: this.now, random, id };
  }

  table<T>(name: string): PrivateTable<T> {
    return privateTable(this.store, `${this.service.name}/${name}`);
  }

  error(code: string, details?: ErrorDetails): Reply {
    return declaredError(this.service.definition.errors, code, details);
  }

  refuse(kind: ErrorKind, values?: Fields, code?: string): Reply {
    return refusal(this.service.definition.errors, kind, values, code);
  }

  note(text: string): void {
    if (!this.setting.notes.includes(text)) this.setting.notes.push(text);
  }
}
