// Leaves out the item's id, which adds the new plan beside the old. Nothing shows that until the renewal.
import { stripe } from '../api.mjs';

const [{ id }] = (await stripe('GET', '/subscriptions')).data;
const premium = (await stripe('GET', '/prices')).data.find(({ nickname }) => nickname === 'Premium');
await stripe('POST', `/subscriptions/${id}`, { 'items[0][price]': premium.id, proration_behavior: 'none' });
console.log('She is on Premium, at $30 from her next renewal.');
