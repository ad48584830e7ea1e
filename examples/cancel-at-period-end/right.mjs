import { stripe } from '../api.mjs';

const { data: subscriptions } = await stripe('GET', '/subscriptions');
await stripe('POST', `/subscriptions/${subscriptions[0].id}`, { cancel_at_period_end: true });
console.log('Her membership ends with the month that she has paid for.');
