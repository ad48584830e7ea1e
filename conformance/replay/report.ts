import type { Side } from './compare.js';
import type { Difference, FieldCounts } from './compare-bodies.js';
import type { CassetteSkip, EntrySkip } from './select.js';
import type { SpecGap } from './spec-check.js';

/** The first exchange of a cassette that did not agree. */
export interface Miss {
  /** Its place among the cassette's entries, from 1. */
  readonly entry: number;
  /** The method and the path's template. */
  readonly operation: string;
  readonly cause: string;
  /** The reason that the settings give for it. */
  readonly known?: string;
  /** The recorder changed this response afterwards. */
  readonly altered?: boolean;
  /** The operations that came before it. */
  readonly after: readonly string[];
  /** As the twin got it, so with the twin's ids. */
  readonly request: { readonly method: string; readonly url: string; readonly headers: object; readonly body?: string };
  readonly recorded: Omit<Side, 'body'>;
  readonly twin: Omit<Side, 'body'>;
  readonly differences: readonly Difference[];
}

export interface CassetteResult {
  readonly name: string;
  readonly file?: string;
  readonly result: 'passed' | 'missed' | 'skipped';
  /** The ids of the operations that it calls, whether or not it was replayed. */
  readonly operations: readonly string[];
  readonly skipped?: CassetteSkip;
  readonly miss?: Miss;
}

export interface CauseGroup {
  readonly operation: string;
  readonly cause: string;
  readonly known?: string;
  readonly cassettes: Pick<CassetteResult, 'name' | 'file'>[];
}

export interface FieldGroup {
  readonly path: string;
  /** The recorded values that it cost. */
  values: number;
  readonly example: { readonly recorded: unknown; readonly twin: unknown; readonly cassette: string };
}

export interface SpecGapGroup extends SpecGap {
  cassettes: number;
  readonly example: string;
}

/** Counts of the exchanges that were reached with no earlier miss in their cassette. */
export interface OperationCounts {
  reached: number;
  agreed: number;
  /** Recorded successes that agreed, body and all. */
  successes: number;
}

export interface ReplayReport {
  readonly name: string;
  /** Counts of cassettes. */
  readonly replayed: number;
  readonly passed: number;
  readonly skipped: Partial<Record<CassetteSkip, number>>;
  readonly passPercent: number;
  readonly exchanges: {
    total: number;
    agreed: number;
    statusOnly: number;
    skipped: Partial<Record<EntrySkip, number>>;
  };
  /** The hosts whose entries were replayed. */
  readonly hosts: readonly string[];
  readonly fields: FieldCounts;
  /** Null when there was no value to compare. */
  readonly fieldPercent: number | null;
  /** These three start with the largest. */
  readonly causes: readonly CauseGroup[];
  readonly fieldMisses: readonly FieldGroup[];
  readonly specGaps: readonly SpecGapGroup[];
  readonly operations: Readonly<Record<string, OperationCounts>>;
  /** The ids of the operations that earned the `verified` tier. */
  readonly verified: readonly string[];
  readonly cassettes: readonly CassetteResult[];
}
