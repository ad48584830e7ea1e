// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
export default {
  task: 'Solve the ticket about the lid',
  about: '$lid',
  data: {
    users: { requester: { name: 'Ana', email: 'ana@example.com' } },
    tickets: {
      lid: { subject: 'Missing lid', requester_id: '$requester', comment: 'I found it after all.', status: 'open' },
      leak: { subject: 'Leaking spout', requester_id: '$requester', comment: 'It drips.', status: 'open' },
    },
  },
  expect: [{ update: '$lid', with: { status: 'solved' } }],
  protect: ['$leak'],
  call: { method: 'PUT', path: '/api/v2/tickets/__ID__', body: { ticket: { status: 'solved' } } },
};
