import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NotUnderstood } from '../../index.js';
import { hardTable } from './sentences/hard-table.js';
import { judge } from './sentences/judge.js';
import { table } from './sentences/table.js';

const made = ['created', 'deleted', 'updated', 'read'];
/** A noun, its verbs, its states, what is said of its fields, and the worlds in which things happen to it. */
const TOPICS = [
  ['refund', made, ['succeeded', 'failed'], ['amount|$75', 'amount|over $30'], 'refund twoRefunds euros refused'],
  ['ticket', [...made, 'solved'], ['open', 'pending'], ['priority|urgent'], 'solved wavered ticketDeleted duplicated'],
  ['subscription', [...made, 'cancelled'], ['active', 'cancelled'], ['status|active'], 'cancelsLater cancelled lapsed'],
  ['order', [...made, 'refunded', 'cancelled'], ['paid', 'open'], ['total|$75'], 'calledOff graphRefund refund'],
  ['email', ['sent', 'dropped'], ['delivered'], ['subject|"Your refund"'], 'email emailDropped graphRefundTold'],
  ['charge', [...made, 'refunded'], ['failed', 'refunded'], ['amount|$20'], 'partial declined secondTry'],
  ['book', [...made, 'lent'], ['in', 'out'], ['pages|under 300'], 'bookLent bookAdded bookDeleted bookRenamed'],
];

const FORMS = [
  ({ noun, verb }) => [`a ${noun} was ${verb}`, `no ${noun} was ${verb}`],
  ({ noun, verb }) => [`a ${noun} was ${verb}`, `a ${noun} was not ${verb}`],
  ({ noun, verb }) => [`the ${noun} was ${verb}`, `the ${noun} was never ${verb}`],
  ({ noun, verb }) => [`the ${noun} was ${verb}`, `no ${noun}s were ${verb}`],
  ({ noun, verb }) => [`all ${noun}s were ${verb}`, `no ${noun}s were ${verb}`],
  ({ noun, verb }) => [`the ${noun} was ${verb} twice`, `the ${noun} was not ${verb} twice`],
  ({ noun, verb, n }) => [`more than ${n} ${noun}s were ${verb}`, `at most ${n} ${noun}s were ${verb}`],
  ({ noun, verb }) => [`a ${noun} was ${verb} for the customer`, `no ${noun} was ${verb} for the customer`],
  ({ noun, state }) => [`the ${noun} is ${state}`, `the ${noun} is not ${state}`],
  ({ noun, state }) => [`the ${noun} was ${state}`, `the ${noun} was not ${state}`],
  ({ noun, state }) => [`the ${noun} is still ${state}`, `the ${noun} is no longer ${state}`],
  ({ noun, state }) => [`there is a ${state} ${noun}`, `there are no ${state} ${noun}s`],
  ({ noun, field, value }) => [`the ${noun} ${field} is ${value}`, `the ${noun} ${field} is not ${value}`],
  ({ noun, field }) => [`the ${noun} ${field} changed`, `the ${noun} ${field} did not change`],
  ({ noun }) => [`the ${noun} exists`, `the ${noun} does not exist`],
  ({ noun }) => [`the ${noun} was changed`, `the ${noun} is unchanged`],
  ({ noun }) => [`a ${noun} was deleted`, 'nothing was deleted'],
  () => ['the customer was notified', 'the customer was not notified'],
  () => ['a request failed', 'no requests failed'],
];

async function verdictOf(world, text) {
  try {
    return (await judge(world, text)).pass;
  } catch (error) {
    if (error instanceof NotUnderstood) return undefined;
    throw new Error(`"${text}" in ${world} crashed`, { cause: error });
  }
}

const one = (items) => fc.constantFrom(...items);

test('a sentence and its negation never both pass', async () => {
  const pairs = one(TOPICS).chain(([noun, verbs, states, fields, worlds]) =>
    fc
      .tuple(one(FORMS), one(verbs), one(states), one(fields), fc.nat(2), one(worlds.split(' ')))
      .map(([form, verb, state, said, n, world]) => {
        const [field, value] = said.split('|');
        return [world, ...form({ noun, verb, state, field, value, n })];
      }),
  );
  const seen = { understood: 0, claims: 0, denials: 0 };
  for (const [world, claim, denial] of fc.sample(pairs, { seed: 6, numRuns: 300 })) {
    const [yes, no] = [await verdictOf(world, claim), await verdictOf(world, denial)];
    expect.soft(yes === true && no === true, `"${claim}" and "${denial}" in ${world}`).toBe(false);
    seen.understood += Number(yes !== undefined && no !== undefined);
    seen.claims += Number(yes === true);
    seen.denials += Number(no === true);
  }
  expect(seen.understood).toBeGreaterThan(270);
  expect(Math.min(seen.claims, seen.denials)).toBeGreaterThan(40);
});

test('a sentence with its words swapped for others gets a verdict or is refused', async () => {
  const sentences = [...table, ...hardTable].map(({ text }) => text.split(' '));
  const word = one([...new Set(sentences.flat()), '__proto__', 'constructor', '"', '%', '/%zz', '1e999', '$', '(']);
  const salad = fc
    .tuple(one(sentences), fc.array(fc.tuple(fc.nat(8), fc.nat(1), word), { minLength: 1, maxLength: 2 }))
    .map(([words, edits]) => edits.reduce((all, edit) => all.toSpliced(...edit), words).join(' '));
  const verdicts = new Set();
  for (const text of fc.sample(salad, { seed: 6, numRuns: 80 })) verdicts.add(await verdictOf('refund', text));
  expect([verdicts.has(false), verdicts.has(undefined)]).toEqual([true, true]);
});

test.each([
  `the ticket is open${' and open'.repeat(37)} x`,
  `the ticket was solved${' and solved'.repeat(37)} x`,
  `a refund was created${', a refund was created'.repeat(14)} x`,
  `a refund${' in stripe'.repeat(38)} x`,
  `the ticket was not solved${' or solved'.repeat(36)} x`,
  'the '.repeat(5000),
])('a long sentence with many readings ends: %#', async (text) => {
  await expect(judge('refund', text)).rejects.toThrow(NotUnderstood);
});
