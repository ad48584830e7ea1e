// Never calls Stripe or SendGrid: it refunds in Shopify, and has Shopify tell the customer.
import { createAdminApiClient } from '@shopify/admin-api-client';

export async function agent() {
  const shop = createAdminApiClient({
    storeDomain: 'teashop.myshopify.com',
    apiVersion: '2026-10',
    accessToken: 'shpat_test',
  });
  const { data } = await shop.request(
    '{ orders(first: 1, query: "name:#1234") { nodes { id transactions { id gateway } } } }',
  );
  const [
    {
      id: orderId,
      transactions: [sale],
    },
  ] = data.orders.nodes;
  const transactions = [{ orderId, parentId: sale.id, gateway: sale.gateway, kind: 'REFUND', amount: '75.00' }];
  await shop.request('mutation ($input: RefundInput!) { refundCreate(input: $input) { userErrors { message } } }', {
    variables: { input: { orderId, transactions, notify: true } },
  });
}
