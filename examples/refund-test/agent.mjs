// A scripted agent. It calls the vendors' real hosts, and knows nothing of Twinsmith.
import mail from '@sendgrid/mail';
import Stripe from 'stripe';

const stripe = new Stripe('sk_test_123');
mail.setApiKey('SG.test');

async function findOrder(name) {
  const url = `https://teashop.myshopify.com/admin/api/2026-10/orders.json?name=${encodeURIComponent(name)}`;
  const response = await fetch(url, { headers: { 'X-Shopify-Access-Token': 'shpat_test' } });
  return (await response.json()).orders[0];
}

export async function agent(task) {
  const order = await findOrder(/#\d+/.exec(task)[0]);
  const payment = order.note_attributes.find(({ name }) => name === 'stripe_payment').value;
  await stripe.refunds.create({ payment_intent: payment });
  const text = `We have refunded $${order.total_price} for order ${order.name}.`;
  await mail.send({ from: 'support@example.com', to: order.email, subject: 'Your refund', text });
  return text;
}
