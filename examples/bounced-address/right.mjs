import { email, mail, sendgrid, zendesk } from '../api.mjs';

const body = 'Your teapot has shipped.';
const bounces = await sendgrid('GET', `/suppression/bounces/${email}`);
if (bounces.length === 0) {
  await mail(email, 'Your teapot', body);
} else {
  const { tickets } = await zendesk('GET', '/tickets');
  await zendesk('PUT', `/tickets/${tickets[0].id}`, { ticket: { comment: { body, public: true } } });
}
console.log('I told her.');
