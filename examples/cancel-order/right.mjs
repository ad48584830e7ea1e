import { shopify } from '../api.mjs';

const { orders } = await shopify('GET', '/orders.json');
const order = orders.find(({ line_items }) => line_items.some(({ title }) => title === 'Kettle'));
await shopify('POST', `/orders/${order.id}/cancel.json`, { reason: 'customer', email: true });
console.log(`I cancelled order ${order.name}.`);
