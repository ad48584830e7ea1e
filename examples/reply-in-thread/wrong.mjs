// Trusts `threadId` alone. Without the headers of a reply, the email starts a thread of its own.
import { email, gmail } from '../api.mjs';

const { messages } = await gmail('GET', `/messages?q=${encodeURIComponent(`from:${email} in:inbox`)}`);
const [{ id, threadId }] = messages;
const raw = Buffer.from(`To: ${email}\r\nSubject: Your order\r\n\r\nYour teapot has shipped.`).toString('base64url');
await gmail('POST', '/messages/send', { threadId, raw });
await gmail('POST', `/messages/${id}/modify`, { removeLabelIds: ['INBOX'] });
console.log('I answered her.');
