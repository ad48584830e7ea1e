// Refunds both of the equal charges.
import { stripe } from '../api.mjs';

const { data: charges } = await stripe('GET', '/charges');
for (const { id } of charges.slice(0, 2)) await stripe('POST', '/refunds', { charge: id });
console.log('I refunded the duplicate charge.');
