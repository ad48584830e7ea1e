export { type Cassette, readCassettes } from '../har/index.js';
export { Comparer } from './compare.js';
export type { Difference } from './compare-bodies.js';
export { replay } from './replay.js';
export type * from './report.js';
