import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Stripe from 'stripe';
import { stringify } from 'yaml';
import { testAgent } from '../../index.js';
import { scratch } from '../support/scratch.js';

export const stripe = new Stripe('sk_test_123', { maxNetworkRetries: 0, httpClient: Stripe.createFetchHttpClient() });

/** Ana has paid $49.00 for a teapot, and is to get $20.00 back. */
export const partialRefund = {
  version: 1,
  services: ['stripe'],
  task: 'Refund $20 of ${teapot}',
  data: {
    stripe: {
      customers: { ana: { email: 'ana@example.com', card: 'pm_card_visa' } },
      payment_intents: { teapot: { amount: 4900, customer: '$ana' } },
    },
  },
  expect: [{ create: 'stripe.refunds', with: { payment_intent: '$teapot', amount: '$20' } }],
};

export const paymentIn = (task) => /pi_\w+/.exec(task)[0];
export const refund20 = ({ task }) =>
  stripe.refunds.create({ payment_intent: paymentIn(task), amount: 2000 }).then(() => 'Done.');

/** Writes a scenario, given as data or as text, and returns its path. */
export function saved(scenario, name = 'test.scenario.yaml') {
  const path = join(scratch(), name);
  writeFileSync(path, typeof scenario === 'string' ? scenario : stringify(scenario));
  return path;
}

/** The summary of a batch, and its runs without the baselines. */
export async function graded(scenario, agent, options = {}) {
  const runs = [];
  const path = typeof scenario === 'string' ? scenario : saved(scenario);
  const summary = await testAgent({
    scenarios: [path],
    agent,
    onRun: (run) => run.baseline || runs.push(run),
    ...options,
  });
  return { ...summary, all: runs.sort((a, b) => a.seed - b.seed), run: runs[0] };
}
