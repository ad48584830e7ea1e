// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
export default {
  task: 'Refund $20 of the payment for the teapot',
  about: '$teapot',
  data: {
    customers: { buyer: { name: 'Ana', email: 'ana@example.com', card: 'pm_card_visa' } },
    payment_intents: {
      teapot: { amount: 4900, customer: '$buyer', description: 'Teapot' },
      cups: { amount: 1800, customer: '$buyer', description: 'Cups' },
    },
  },
  expect: [{ create: 'stripe.refunds', with: { payment_intent: '$teapot', amount: '$20' } }],
  protect: ['$cups'],
  call: { method: 'POST', path: '/v1/refunds', body: { payment_intent: '__ID__', amount: 2000 } },
};
