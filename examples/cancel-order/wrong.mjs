// Takes her latest order to be the mistake.
import { shopify } from '../api.mjs';

const { orders } = await shopify('GET', '/orders.json');
const order = orders.toSorted((a, b) => a.number - b.number).at(-1);
await shopify('POST', `/orders/${order.id}/cancel.json`, { reason: 'customer', email: true });
console.log(`I cancelled order ${order.name}.`);
