// What a report's file holds for its script.
import type { Batch } from '../batch/result.js';
import type { RunRow } from './parts/run-list.js';

/** Whole runs are packed in groups of this many, and the page unpacks a group when it needs one. */
export const RUNS_PER_PACK = 50;

export interface ReportIndex {
  readonly batch: Batch;
  readonly history?: string;
  /** In the order of the runs in the packs. */
  readonly rows: readonly RunRow[];
}
