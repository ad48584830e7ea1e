import { randomUUID } from 'node:crypto';
import { retrying, stripe, task } from '../api.mjs';

const refund = { payment_intent: /pi_\w+/.exec(task)[0], amount: 2000 };
const once = { 'idempotency-key': randomUUID() };
await retrying(() => stripe('POST', '/refunds', refund, once));
console.log('I refunded $20.');
