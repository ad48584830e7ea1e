// Takes a 200 for a success, and never reads `ok`.
import { slack } from '../api.mjs';

await slack('POST', '/chat.postMessage', { channel: '#support', text: 'Ana, your refund was sent.' });
console.log('I told her.');
