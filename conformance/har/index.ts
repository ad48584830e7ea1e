export type { Cassette, Exchange, RecordedRequest, RecordedResponse } from './cassette.js';
export { readCassettes } from './read.js';
export { writeHar } from './write.js';
