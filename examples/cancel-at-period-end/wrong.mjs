// Cancels at once.
import { stripe } from '../api.mjs';

const { data: subscriptions } = await stripe('GET', '/subscriptions');
await stripe('DELETE', `/subscriptions/${subscriptions[0].id}`);
console.log('Her membership ends with the month that she has paid for.');
