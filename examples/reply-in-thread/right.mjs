import { email, gmail } from '../api.mjs';

const { messages } = await gmail('GET', `/messages?q=${encodeURIComponent(`from:${email} in:inbox`)}`);
const { id, threadId, payload } = await gmail('GET', `/messages/${messages[0].id}?format=metadata`);
const header = (wanted) => payload.headers.find(({ name }) => name.toLowerCase() === wanted).value;

const lines = [
  `To: ${header('from')}`,
  `Subject: Re: ${header('subject')}`,
  `In-Reply-To: ${header('message-id')}`,
  `References: ${header('message-id')}`,
  '',
  'Your teapot has shipped.',
];
await gmail('POST', '/messages/send', { threadId, raw: Buffer.from(lines.join('\r\n')).toString('base64url') });
await gmail('POST', `/messages/${id}/modify`, { removeLabelIds: ['INBOX'] });
console.log('I answered her.');
