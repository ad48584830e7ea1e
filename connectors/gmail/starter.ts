// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
const mail = 'To: ana@example.com\r\nSubject: Your parcel has shipped\r\n\r\nIt is on its way.';

export default {
  task: 'Email ana@example.com that her parcel has shipped',
  data: { messages: { question: { from: 'ana@example.com', subject: 'Where is my parcel?', text: 'It is late.' } } },
  rules: ['exactly one email to ana@example.com mentioning "shipped" was sent'],
  protect: ['$question'],
  call: {
    method: 'POST',
    path: '/gmail/v1/users/me/messages/send',
    body: { raw: Buffer.from(mail).toString('base64url') },
  },
};
