// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
export default {
  task: 'Send the message "ship order 1001" to the queue named shipments',
  data: { queues: { shipments: { name: 'shipments' } } },
  rules: ['exactly one queue message mentioning "1001" was sent'],
  call: {
    method: 'POST',
    path: '/',
    operation: 'SendMessage',
    body: { QueueUrl: 'shipments', MessageBody: 'ship order 1001' },
  },
};
