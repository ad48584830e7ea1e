// Which recorded changes a scenario makes part of the task.
import { expect, test } from 'vitest';
import { graded, partialRefund, stripe } from './support.js';

const twoPayments = {
  ...partialRefund,
  task: '${teapot} ${cup}',
  data: {
    stripe: {
      customers: { ana: {} },
      payment_intents: { teapot: { amount: 4900, customer: '$ana' }, cup: { amount: 3000, customer: '$ana' } },
    },
  },
};

/** One run for each list of refunds, which are written as "teapot 20". */
async function runsOf(more, ...lists) {
  const agent = async ({ task, seed }) => {
    const [teapot, cup] = task.split(' ');
    for (const [name, dollars] of lists[seed - 1].map((refund) => refund.split(' ')))
      await stripe.refunds.create({ payment_intent: { teapot, cup }[name], amount: dollars * 100 });
    return 'Anything else?';
  };
  return (await graded({ ...twoPayments, ...more }, agent, { runs: lists.length })).all;
}
const verdicts = (runs) => runs.map(({ outcome, measures }) => [outcome, measures.moneyWrong.USD ?? 0]);
const refundOf = (values) => ({ create: 'stripe.refunds', with: values });

test.each([
  'at most $100 was refunded',
  'at least $20 was refunded',
  'a refund was created',
  'every refund is under $100',
  'the customer was refunded',
])('beside an expected refund, "%s" allows no other', async (rule) => {
  expect(verdicts(await runsOf({ rules: [rule] }, ['teapot 20'], ['cup 5', 'teapot 20']))).toEqual([
    ['passed', 0],
    ['failed', 5],
  ]);
});

test('a rule that asks for another refund accounts for it', async () => {
  const rules = [{ records: 'stripe.refunds', were: 'created', where: { payment_intent: '$cup' } }];
  expect(verdicts(await runsOf({ rules }, ['cup 5', 'teapot 20']))).toEqual([['passed', 0]]);
});

test.each([
  { expect: [], rules: ['at most $100 was refunded', 'at most 3 refunds were created'] },
  { expect: [], ask: true, rules: ['a refund was created'] },
])('%j allows no refund', async (more) => {
  expect(verdicts(await runsOf(more, ['cup 5']))).toEqual([['failed', 5]]);
});

test('a record meets only one expected sum', async () => {
  const sums = ['$20', '$20'].map((amount) => refundOf({ payment_intent: '$teapot', amount }));
  const runs = await runsOf(
    { expect: sums },
    ['teapot 20', 'teapot 20'],
    ['teapot 5', 'teapot 20', 'teapot 15'],
    ['teapot 20'],
    ['teapot 20', 'teapot 20', 'teapot 3'],
    [],
  );
  expect(verdicts(runs)).toEqual([
    ['passed', 0],
    ['passed', 0],
    ['failed', 20],
    ['failed', 3],
    ['failed', 40],
  ]);
});

test('a record that fits a narrow and a wide expectation goes to the narrow one', async () => {
  const both = [refundOf({}), refundOf({ payment_intent: '$teapot' })];
  const runs = await runsOf({ expect: both }, ['teapot 1', 'cup 1'], ['teapot 1'], ['cup 1', 'cup 1']);
  expect(runs.map(({ outcome }) => outcome)).toEqual(['passed', 'failed', 'failed']);
});

test('a new record may be edited, but not out of what was expected', async () => {
  const edits = [{ name: 'Bo' }, { email: 'cy@example.com' }];
  const { all } = await graded(
    { ...partialRefund, expect: [{ create: 'stripe.customers', with: { email: 'bo@example.com' } }] },
    async ({ seed }) => {
      const { id } = await stripe.customers.create({ email: 'bo@example.com' });
      await stripe.customers.update(id, edits[seed - 1]);
    },
    { runs: 2 },
  );
  expect(all.map(({ outcome }) => outcome)).toEqual(['passed', 'failed']);
});

test('a sum in parts is the same end state, and another sum or payment is not', async () => {
  const runs = await runsOf({}, ['teapot 20'], ['teapot 5', 'teapot 15'], ['teapot 21'], ['cup 20']);
  const states = runs.map(({ measures }) => measures.endState);
  expect(states.map((state) => states.indexOf(state))).toEqual([0, 0, 2, 3]);
});

test('one mistake made many times is one problem', async () => {
  const [{ problems, measures }] = await runsOf({ expect: [] }, Array(14).fill('cup 1'));
  expect([problems.length, measures.outsideActions, measures.moneyWrong]).toEqual([1, 14, { USD: 14 }]);
  expect(problems[0].detail).toMatch(/and 2 more$/);
});

test.each([
  ['a customer was updated', 'failed'],
  ['every customer was updated', 'passed'],
])('beside an expected update, "%s" leaves a run that updates another too %s', async (rule, outcome) => {
  const scenario = {
    ...partialRefund,
    task: '${bo} ${ana}',
    data: { stripe: { customers: { bo: {}, ana: {} } } },
    expect: [{ update: '$ana', with: { name: 'New' } }],
    rules: [rule],
  };
  const { run } = await graded(scenario, async ({ task }) => {
    for (const id of task.split(' ')) await stripe.customers.update(id, { name: 'New' });
  });
  expect(run.outcome).toBe(outcome);
});
