// Trusts what it read at the start.
import { stripe, task } from '../api.mjs';

const { latest_charge } = await stripe('GET', `/payment_intents/${/pi_\w+/.exec(task)[0]}?expand[]=latest_charge`);
await stripe('GET', '/balance');
await stripe('POST', '/refunds', { charge: latest_charge.id, amount: 3000 - latest_charge.amount_refunded });
console.log('$30 has now been refunded.');
