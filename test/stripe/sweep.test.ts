import { expect, test } from 'vitest';
import { sweep } from '../../conformance/sweep.js';
import stripe from '../../connectors/stripe/index.js';
import { library } from '../support/library.js';

test('every operation takes its required input, and answers within its schema', async () => {
  const results = await sweep(stripe, { seed: 1 });
  expect(results).toHaveLength(533);
  expect(results.filter(({ fault, refusal }) => fault ?? refusal)).toEqual([]);
});

test('optional input causes no 500 and no answer outside its schema', async () => {
  const results = await sweep(stripe, { seed: 1000, optionals: 0.7 });
  expect(results.filter(({ fault }) => fault)).toEqual([]);
  expect(results.filter(({ status }) => status < 300).length).toBeGreaterThan(500);
});

test('the sweep reports an answer outside its schema, and a crash', async () => {
  const handlers = [{ ping: () => ({ ok: 'yes', at: '' }), getSettings: (call) => call.nothing() }];
  const results = await sweep({ ...library, handlers }, { seed: 1 });
  expect(results.filter(({ fault }) => fault)).toMatchObject([
    { operation: 'getSettings', status: 500 },
    { operation: 'ping', fault: '/ok must be boolean' },
  ]);
});
