import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stripeWorld } from './support.js';

const FIRST = 1_700_000_000;
const HOLDS = { gt: (a, b) => a > b, gte: (a, b) => a >= b, lt: (a, b) => a < b, lte: (a, b) => a <= b };

test('a list by time pages through exactly the records in its range, in whatever order they were made', async () => {
  const { stripe, world } = await stripeWorld();
  // Mostly in order, with strays.
  const seeded = Array.from({ length: 700 }, (_, index) => ({
    id: `cus_${index}`,
    created: FIRST + (index % 230 === 5 ? 700 - index : index),
  }));
  world.seed({ stripe: { customers: seeded } });
  const gone = ['cus_127', 'cus_128', 'cus_235'];
  for (const id of gone) await stripe.customers.del(id);
  const newestFirst = seeded.filter(({ id }) => !gone.includes(id)).reverse();

  const bound = fc.integer({ min: FIRST - 5, max: FIRST + 705 });
  const range = fc.dictionary(fc.constantFrom(...Object.keys(HOLDS)), bound, { minKeys: 1, maxKeys: 2 });
  await fc.assert(
    fc.asyncProperty(range, async (created) => {
      const idsOf = async (cursor) =>
        (await stripe.customers.list({ created, limit: 90, ...cursor }).autoPagingToArray({ limit: 1000 })).map(
          ({ id }) => id,
        );
      const expected = newestFirst
        .filter((one) => Object.entries(created).every(([name, time]) => HOLDS[name](one.created, time)))
        .map(({ id }) => id);
      expect(await idsOf({})).toEqual(expected);
      if (expected.length > 0)
        expect(await idsOf({ ending_before: expected.at(-1) })).toEqual(expected.slice(0, -1).reverse());
    }),
    { seed: 1, numRuns: 25 },
  );
  expect((await stripe.customers.list({ created: FIRST + 695 })).data.map(({ id }) => id)).toEqual(['cus_5']);
});
