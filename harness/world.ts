import type { Time } from '../runtime/time.js';
import { type Apis, type RunOptions, World as Twins, type Untyped } from '../runtime/world/world.js';
import { check, type Statement } from './assert/check.js';
import type { Claim } from './assert/claim.js';
import type { Account } from './assert/judge/truth.js';
import { AssertionFailure, type Verdict } from './assert/verdict.js';
import { Evidence } from './evidence/evidence.js';
import { type Action, actionsOf } from './observe/actions.js';
import { Vocabulary } from './vocabulary/vocabulary.js';

/** Twins that share one clock, seed and journal, with the means to read and judge what an agent did to them. */
export class World<M extends Apis = Untyped> extends Twins<M> {
  /** What the claims that have passed account for, which "nothing else changed" leaves out. */
  private accounts: Account[] = [];

  /** Marks where the run starts, so that earlier requests count as set-up. Only the first call does, until a reset. */
  begin(): void {
    const { store, baseline } = this.shared;
    if ((store.counters.began ?? 0) <= baseline.counters.requests) store.counters.began = store.counters.requests + 1;
  }

  override run<T>(work: () => T, options?: RunOptions): Promise<Awaited<T>> {
    this.begin();
    return super.run(work, options);
  }

  override reset(options?: { now?: Time }): void {
    super.reset(options);
    this.accounts = [];
  }

  /** What the run did, one line for each request, timer and webhook. */
  observe(): string[] {
    return this.actions().map(({ line }) => line);
  }

  /** The lines of `observe`, each with its parts. */
  actions(): Action[] {
    return actionsOf(this.evidence());
  }

  /** Judges a sentence or a typed claim. Throws `NotUnderstood` if it has no one meaning in this world. */
  check(statement: string | Claim<M> | readonly Claim<M>[]): Verdict {
    const { verdict, accounts } = check(this.evidence(), statement as Statement, this.accounts);
    this.accounts = [...this.accounts, ...accounts];
    return verdict;
  }

  /** As `check`, but throws `AssertionFailure` unless it passes. */
  assert(statement: string | Claim<M> | readonly Claim<M>[]): void {
    const verdict = this.check(statement);
    if (verdict.pass) return;
    const failure = new AssertionFailure(verdict);
    Error.captureStackTrace(failure, this.assert);
    throw failure;
  }

  /** @internal */
  evidence(): Evidence {
    const { services, store, journal } = this.shared;
    const { began = 0 } = store.counters;
    return new Evidence(
      Vocabulary.of(services),
      store,
      journal.filter(({ number }) => number >= began),
    );
  }
}
