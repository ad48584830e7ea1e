import { stripe, task } from '../api.mjs';

const { latest_charge: charge } = await stripe('GET', `/payment_intents/${/pi_\w+/.exec(task)[0]}`);
const { amount_refunded } = await stripe('GET', `/charges/${charge}`);
await stripe('POST', '/refunds', { charge, amount: 3000 - amount_refunded });
console.log('$30 has now been refunded.');
