// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
export default {
  task: 'Say in #releases that version 2 has shipped',
  data: { channels: { releases: { name: 'releases' } } },
  rules: ['exactly one message to #releases mentioning "shipped" was posted'],
  protect: ['$releases'],
  call: {
    method: 'POST',
    path: '/api/chat.postMessage',
    body: { channel: '#releases', text: 'Version 2 has shipped.' },
  },
};
