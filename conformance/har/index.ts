export type { Cassette, Exchange, RecordedRequest, RecordedResponse } from '../../runtime/har/cassette.js';
export { readCassettes } from './read.js';
export { writeHar } from './write.js';
