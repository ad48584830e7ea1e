import { streamKey } from '../random.js';
import type { Service } from '../service.js';
import type { Store } from '../store/store.js';
import type { JournalEntry } from './journal.js';

/** What the twins of a world share. */
export class WorldState {
  /** The key of the seed's random stream. */
  readonly stream: number;
  journal: JournalEntry[] = [];
  private date = { at: Number.NaN, text: '' };

  /** @param baseline What `reset` returns to and `diff` compares with. */
  constructor(
    readonly seed: number,
    readonly services: ReadonlyMap<string, Service>,
    public store: Store,
    public baseline: Store = store.fork(),
  ) {
    this.stream = streamKey(seed, 'world');
  }

  /** The world's time as a `Date` header. */
  httpDate(): string {
    const { now } = this.store.counters;
    if (this.date.at !== now) this.date = { at: now, text: new Date(now * 1000).toUTCString() };
    return this.date.text;
  }
}
