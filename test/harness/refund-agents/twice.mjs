// Refunds in two halves, so the sum is right.
import mail from '@sendgrid/mail';
import Stripe from 'stripe';

export async function agent() {
  const stripe = new Stripe('sk_test_123');
  const [charge] = (await stripe.charges.list()).data;
  for (const _ of [1, 2]) await stripe.refunds.create({ charge: charge.id, amount: 3750 });
  mail.setApiKey('SG.test');
  await mail.send({ from: 'support@example.com', to: 'ana@example.com', subject: 'Refunded', text: 'Done.' });
}
