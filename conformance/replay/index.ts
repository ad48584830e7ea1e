export { type Cassette, readCassettes } from '../har/index.js';
export { type Answer, Comparer, type Comparison } from './compare.js';
export type { Difference } from './compare-bodies.js';
export type { IdMap } from './id-map.js';
export { type ReplayOptions, replay } from './replay.js';
export type * from './report.js';
