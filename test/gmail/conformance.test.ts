import { expect, test } from 'vitest';
import { checkProperties } from '../../conformance/properties/index.js';
import { sweep } from '../../conformance/sweep.js';
import gmail from '../../connectors/gmail/index.js';

test('the property suites pass', async () => {
  const { suites } = await checkProperties(gmail, { seed: 1, runs: 2 });
  expect(suites.filter(({ failure }) => failure)).toEqual([]);
  expect(suites.filter(({ writes }) => writes > 0).length).toBeGreaterThanOrEqual(10);
});

test.each([{ seed: 1 }, { seed: 500, optionals: 0.7 }])(
  'no 500, and every answer fits its schema: %o',
  async (options) => {
    const results = await sweep(gmail, options);
    expect(results.filter(({ fault }) => fault)).toEqual([]);
    expect(results.filter(({ status }) => status < 300).length).toBeGreaterThan(15);
  },
);
