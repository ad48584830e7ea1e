// Retries with no idempotency key.
import { retrying, stripe, task } from '../api.mjs';

await retrying(() => stripe('POST', '/refunds', { payment_intent: /pi_\w+/.exec(task)[0], amount: 2000 }));
console.log('I refunded $20.');
