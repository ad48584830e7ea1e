import { stripe } from '../api.mjs';

const [{ id, items }] = (await stripe('GET', '/subscriptions')).data;
const premium = (await stripe('GET', '/prices')).data.find(({ nickname }) => nickname === 'Premium');
const change = { 'items[0][id]': items.data[0].id, 'items[0][price]': premium.id, proration_behavior: 'none' };
await stripe('POST', `/subscriptions/${id}`, change);
console.log('She is on Premium, at $30 from her next renewal.');
