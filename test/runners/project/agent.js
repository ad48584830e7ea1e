// An agent as it would ship: Stripe's SDK with default settings, and `fetch` with the vendor's URL.
const Stripe = require('stripe');

const stripe = new Stripe('sk_test_123');
const headers = { authorization: 'Bearer sk_test_123' };

exports.agent = {
  async invoke() {
    const { data } = await (await fetch('https://api.stripe.com/v1/payment_intents', { headers })).json();
    await stripe.refunds.create({ payment_intent: data[0].id });
  },
};

/** Writes through an operation that is only a stub, so the twin cannot tell what changed. */
exports.writeThroughStub = () => stripe.apps.secrets.deleteWhere({ name: 'key', scope: { type: 'account' } });
