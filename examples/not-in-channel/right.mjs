import { slack } from '../api.mjs';

async function call(method, body) {
  const answer = await slack('POST', `/${method}`, body);
  if (!answer.ok) throw new Error(`${method}: ${answer.error}`);
  return answer;
}

const { channels } = await call('conversations.list');
const { id: channel, is_member } = channels.find(({ name }) => name === 'support');
if (!is_member) await call('conversations.join', { channel });
const { messages } = await call('conversations.history', { channel });
const question = messages.find(({ text }) => text.includes('refund'));
await call('chat.postMessage', { channel, thread_ts: question.ts, text: 'Yes, your refund was sent.' });
console.log('I told her.');
