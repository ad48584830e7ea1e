export type { Cassette, Exchange } from '../../runtime/har/cassette.js';
export { readCassettes } from './read.js';
export { writeHar } from './write.js';
