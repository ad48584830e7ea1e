import { createRequire } from 'node:module';
import type sortedBtree from 'sorted-btree';

// `require` skips the scan for named exports that importing CommonJS costs at start-up.
const require = createRequire(import.meta.url);
const Tree: typeof sortedBtree.default = require('sorted-btree').default;
type BTree<K, V> = sortedBtree.default<K, V>;

/** A stored value. Rows never change: a write replaces the row, so forks and the journal can share it. */
export interface Row<T = unknown> {
  readonly key: string;
  /** Its place in the order of creation. */
  readonly seq: number;
  readonly value: T;
  /** The index terms under which `scan` finds it. */
  readonly terms: readonly string[];
  /** The account that owns it, in a service that keeps several apart. */
  readonly tenant?: string;
  /** Parents that the value itself does not name. */
  readonly parents?: Readonly<Record<string, string>>;
}

export interface ScanOptions {
  reverse?: boolean;
  /** Starts just past the row with this `seq`. */
  past?: number;
}

interface Posting {
  readonly term: string;
  readonly seq: number;
}

const byKey = (a: string, b: string): number => (a < b ? -1 : a === b ? 0 : 1);
const byPosting = (a: Posting, b: Posting): number => (a.term === b.term ? a.seq - b.seq : a.term < b.term ? -1 : 1);

/** Rows by key and by index term, in copy-on-write trees: a clone shares every node until one side writes. */
export class Table {
  /** A request asks for one key many times, and each walk down a large tree misses the processor's cache. */
  private lastKey: string | undefined;
  private lastRow: Row | undefined;

  constructor(
    private readonly rows: BTree<string, Row> = new Tree<string, Row>(undefined, byKey),
    private readonly index: BTree<Posting, string> = new Tree<Posting, string>(undefined, byPosting),
  ) {}

  clone(): Table {
    return new Table(this.rows.clone(), this.index.clone());
  }

  get(key: string): Row | undefined {
    if (key !== this.lastKey) {
      this.lastKey = key;
      this.lastRow = this.rows.get(key);
    }
    return this.lastRow;
  }

  /** The first row whose key sorts after `key`. */
  after(key: string): Row | undefined {
    return this.rows.nextHigherPair(key)?.[1];
  }

  get size(): number {
    return this.rows.size;
  }

  all(): Row[] {
    return this.rows.valuesArray();
  }

  /** Stores `row`, or removes the key without one. Returns what was there. */
  write(key: string, row: Row | undefined): Row | undefined {
    const old = this.get(key);
    this.lastRow = row;
    const samePlace = old?.seq === row?.seq;
    for (const term of old?.terms ?? []) {
      if (old && !(samePlace && row?.terms.includes(term))) this.index.delete({ term, seq: old.seq });
    }
    for (const term of row?.terms ?? []) {
      if (row && !(samePlace && old?.terms.includes(term))) this.index.set({ term, seq: row.seq }, key);
    }
    if (row) this.rows.set(key, row);
    else this.rows.delete(key);
    return old;
  }

  /** The rows under a term, in order of creation. The table must not change while this runs. */
  *scan(term: string, { reverse = false, past }: ScanOptions = {}): Generator<Row> {
    const postings = reverse
      ? this.index.entriesReversed({ term, seq: past === undefined ? Number.MAX_SAFE_INTEGER : past - 1 })
      : this.index.entries({ term, seq: past === undefined ? 0 : past + 1 });
    for (const [posting, key] of postings) {
      if (posting.term !== term) return;
      yield this.rows.get(key) as Row;
    }
  }

  /** Reports the rows that differ from `base`, skipping the nodes that the two still share. */
  compare(base: Table, report: (key: string, before: Row | undefined, after: Row | undefined) => void): void {
    const diff: typeof import('sorted-btree/extended/diffAgainst.js').default =
      require('sorted-btree/extended/diffAgainst').default;
    diff(
      this.rows,
      base.rows,
      (key, row) => report(key, undefined, row),
      (key, row) => report(key, row, undefined),
      (key, after, before) => report(key, before, after),
    );
  }
}
