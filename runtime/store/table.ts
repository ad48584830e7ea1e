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
  /** When its record was made, for a `scan` by time. NaN if that cannot be told. */
  readonly time?: number;
  /** The account that owns it, in a service that keeps several apart. */
  readonly tenant?: string;
  /** Parents that the value itself does not name. */
  readonly parents?: Readonly<Record<string, string>>;
}

export interface ScanOptions {
  reverse?: boolean;
  /** Starts just past the row with this `seq`. */
  past?: number;
  /** Leaves out most rows whose `time` lies outside this. The caller tests the rest. */
  during?: Span;
}

export type Span = readonly [first: number, last: number];

/** Rows made close together have close times, so one span for each so many lets a scan by time skip nearly all. */
const BLOCK = 128;
const blockOf = (seq: number): number => Math.floor(seq / BLOCK);
const byNumber = (a: number, b: number): number => a - b;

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
    private readonly spans: BTree<number, Span> = new Tree<number, Span>(undefined, byNumber),
  ) {}

  clone(): Table {
    return new Table(this.rows.clone(), this.index.clone(), this.spans.clone());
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
    if (row?.time !== undefined) this.widen(blockOf(row.seq), row.time);
    return old;
  }

  private widen(block: number, time: number): void {
    const [first, last] = this.spans.get(block) ?? [Infinity, -Infinity];
    if (Number.isNaN(time)) this.spans.set(block, [-Infinity, Infinity]);
    else if (time < first || time > last) this.spans.set(block, [Math.min(first, time), Math.max(last, time)]);
  }

  /** The rows under a term, in order of creation. The table must not change while this runs. */
  scan(term: string, { reverse = false, past, during }: ScanOptions = {}): Generator<Row> {
    return during ? this.walkDuring(term, reverse, past, during) : this.walk(term, reverse, past);
  }

  private *walkDuring(term: string, reverse: boolean, past: number | undefined, [from, to]: Span): Generator<Row> {
    const blocks: number[] = [];
    const [low, high] = past === undefined ? [0, Infinity] : reverse ? [0, blockOf(past)] : [blockOf(past), Infinity];
    this.spans.forRange(low, high, true, (block, span) => {
      if (span[1] >= from && span[0] <= to) blocks.push(block);
    });
    for (const block of reverse ? blocks.reverse() : blocks) {
      const edge = reverse ? Math.min((block + 1) * BLOCK, past ?? Infinity) : Math.max(block * BLOCK - 1, past ?? -1);
      for (const row of this.walk(term, reverse, edge)) {
        if (blockOf(row.seq) !== block) break;
        yield row;
      }
    }
  }

  private *walk(term: string, reverse: boolean, past: number | undefined): Generator<Row> {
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
