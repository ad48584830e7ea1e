import { expect, test } from 'vitest';
import { compareBatches } from '../../harness/history/compare.js';
import { findRun } from '../../harness/history/find.js';
import { comparisonText } from '../../harness/history/text.js';
import { batchOf, historyOf, runOf, scenarioOf } from './support.js';

const passRateIn = ({ scores }) => scores.find(({ score }) => score === 'pass-rate');

test('a comparison names the seeds that flipped and the causes that came and went, on shared scenarios', async () => {
  const [older, newer] = [batchOf('b1'), batchOf('b2', { scenarios: [scenarioOf(), scenarioOf('extra')] })];
  const history = await historyOf(
    [older, [runOf(1, 'late'), runOf(2, 'twice'), runOf(3), runOf(4, 'late')]],
    [
      newer,
      [runOf(1), runOf(2), runOf(3, 'crashed'), runOf(4, 'late'), runOf(4, undefined, { baseline: true })].concat(
        runOf(1, 'elsewhere', { scenario: 'extra' }),
      ),
    ],
  );
  const comparison = await compareBatches(history, older, newer);
  // Agresti and Min, worked out apart: 1/6 ± 1.96 √(4 - 1/6) / 6.
  expect(passRateIn(comparison)).toMatchObject({
    old: 0.25,
    new: 0.5,
    difference: { value: 0.25, low: expect.closeTo(-0.4729, 3), high: expect.closeTo(0.8062, 3) },
  });
  const text = comparisonText(comparison);
  expect(text).toMatch(/^Left out.*: extra$/m);
  expect(text).toMatch(/^money-wrong +\$56.25 +\$37.50 +-\$18.75$/m);
  expect(text).toMatch(/^recovery +not measured +not measured$/m);
  expect(text.slice(text.indexOf('Seeds that')).split('\n\n')).toEqual([
    'Seeds that no longer pass\n  refund: 3',
    'Seeds that now pass\n  refund: 1, 2',
    'New causes\n  refund: crashed (1 run)',
    'Vanished causes\n  refund: twice (1 run)',
  ]);
});

test("batches with other seeds get Newcombe's interval, here for 9 of 10 against 3 of 10", async () => {
  const runs = (first, passed) =>
    Array.from({ length: 10 }, (_, n) => runOf(first + n, n < passed ? undefined : 'late'));
  const history = await historyOf([batchOf('b1'), runs(1, 3)], [batchOf('b2'), runs(11, 9)]);
  const comparison = await compareBatches(history, batchOf('b1'), batchOf('b2'));
  expect(passRateIn(comparison).difference).toMatchObject({
    low: expect.closeTo(0.1705, 3),
    high: expect.closeTo(0.809, 3),
  });
  expect(comparisonText(comparison)).toMatch(/^pass-rate .*, better$/m);
  await expect(compareBatches(history, batchOf('b1'), batchOf('b3', { scenarios: [scenarioOf('x')] }))).rejects.toThrow(
    'no scenario in common',
  );
});

test.each([
  [{ seed: 1 }, 'Add --scenario: refund, extra.'],
  [{ seed: 1, scenario: 'refnud' }, 'Did you mean "refund"?'],
  [{ seed: 1, batch: 'day' }, '"day" fits 2 batches'],
  [{ seed: 1, batch: 'night' }, 'there is no batch "night"'],
  [{ seed: 9, batch: 'aa' }, 'Its seeds go from 1 to 4.'],
  [{ seed: 2, batch: 'day-1' }, 'the run with seed 2 did not finish'],
  [{ seed: 1, batch: 'day-1', baseline: true }, 'seed 1 was not repeated without faults'],
])('the run %j is explained: %s', async (name, message) => {
  const latest = batchOf('day-2-bb', { scenarios: [scenarioOf(), scenarioOf('extra')] });
  const history = await historyOf([batchOf('day-1-aa'), [runOf(1)]], [latest, []]);
  await expect(findRun(history, name)).rejects.toThrow(message);
});
