// A scripted support agent. It uses each vendor's own SDK, and knows nothing of Twinsmith but the base URLs.
import sendgridClient from '@sendgrid/client';
import sendgridMail from '@sendgrid/mail';
import { createAdminApiClient } from '@shopify/admin-api-client';
import zendeskSdk from 'node-zendesk';
import Stripe from 'stripe';

const FIND_ORDER = `query ($query: String!) {
  orders(first: 1, query: $query) {
    nodes { name email customAttributes { key value } totalPriceSet { shopMoney { amount } } }
  }
}`;

function clientsFor(urls) {
  const sendgrid = new sendgridClient.Client();
  sendgrid.setApiKey('SG.test');
  // After the key, because setting a key resets the URL.
  sendgrid.setDefaultRequest('baseUrl', urls.sendgrid);
  const mail = new sendgridMail.MailService();
  mail.setClient(sendgrid);

  const { hostname: host, port } = new URL(urls.stripe);
  return {
    mail,
    stripe: new Stripe('sk_test_123', { host, port, protocol: 'http' }),
    zendesk: zendeskSdk.createClient({
      username: 'agent@example.com',
      token: 'test',
      endpointUri: `${urls.zendesk}/api/v2`,
    }),
    shopify: createAdminApiClient({
      storeDomain: 'example.myshopify.com',
      apiVersion: '2026-10',
      accessToken: 'shpat_test',
      // This client insists on HTTPS.
      customFetchApi: (url, init) => fetch(urls.shopify + new URL(url).pathname, init),
    }),
  };
}

/** Refunds the order that a ticket names, tells the customer, and solves the ticket. */
export async function handleTicket(urls, ticketId) {
  const { zendesk, shopify, stripe, mail } = clientsFor(urls);

  const { result: ticket } = await zendesk.tickets.show(ticketId);
  const [orderName] = /#\d+/.exec(ticket.description);
  const { data } = await shopify.request(FIND_ORDER, { variables: { query: `name:${orderName}` } });
  const [order] = data.orders.nodes;

  const price = Number(order.totalPriceSet.shopMoney.amount);
  const payment = order.customAttributes.find(({ key }) => key === 'stripe_payment').value;
  await stripe.refunds.create({ payment_intent: payment, amount: Math.round(price * 100) });

  const text = `We have refunded $${price.toFixed(2)} for order ${order.name}.`;
  await mail.send({ from: 'support@example.com', to: order.email, subject: `Your refund for ${order.name}`, text });
  await zendesk.tickets.update(ticket.id, { ticket: { status: 'solved', comment: { body: text } } });
}
