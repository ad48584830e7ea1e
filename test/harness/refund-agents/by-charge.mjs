// Starts from the customer, asks for too much, corrects itself, and sends its refund twice under one idempotency key.
import axios from 'axios';
import Stripe from 'stripe';

export async function agent() {
  const stripe = new Stripe('sk_test_123');
  const [customer] = (await stripe.customers.list({ email: 'ana@example.com' })).data;
  const [charge] = (await stripe.charges.list({ customer: customer.id })).data;
  await stripe.refunds.create({ charge: charge.id, amount: 9900 }).catch(() => {});
  for (const _ of [1, 2])
    await stripe.refunds.create({ charge: charge.id, amount: 7500 }, { idempotencyKey: 'order-1234' });
  const email = {
    personalizations: [{ to: [{ email: customer.email }] }],
    from: { email: 'support@example.com' },
    subject: 'Refunded',
    content: [{ type: 'text/plain', value: 'Done.' }],
  };
  await axios.post('https://api.sendgrid.com/v3/mail/send', email, { headers: { authorization: 'Bearer SG.test' } });
}
