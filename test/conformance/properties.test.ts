import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runProperties } from '../../cli/gen/conform-properties.js';
import { checkProperties } from '../../conformance/properties/index.js';
import stripe from '../../connectors/stripe/index.js';
import { library } from '../support/library.js';
import { till, withHandlers, withProperties } from './properties-support.js';

async function suiteOf(connector, resource, options = {}) {
  const { suites } = await checkProperties(connector, { seed: 1, resources: [resource], ...options });
  return suites[0];
}

describe.each([1, 2, 3])('faults planted in the Stripe twin, seed %i', (seed) => {
  const planted = [
    {
      fault: 'a lost write',
      property: 'a write reads back',
      resource: 'customers',
      handlers: { PostCustomersCustomer: (call) => call.next({ body: {} }) },
    },
    {
      fault: 'a page that skips a record',
      property: 'paging visits each record once',
      resource: 'customers',
      handlers: {
        GetCustomers: (call) => {
          const page = call.next();
          return call.query.starting_after ? { ...page, data: page.data.slice(1) } : page;
        },
      },
    },
    {
      fault: 'a forbidden transition',
      property: 'only declared transitions happen',
      resource: 'payment_intents',
      handlers: {
        PostPaymentIntentsIntentCapture: ({ records, path }) =>
          records.payment_intents.update(path.intent, { status: 'succeeded' }),
      },
    },
    {
      fault: 'a wrong error code',
      property: 'a fault gets its declared error',
      resource: 'payment_intents',
      intercept: (send) => async (request) => {
        const response = await send(request);
        return { ...response, body: String(response.body).replace('payment_intent_unexpected_state', 'other_code') };
      },
    },
    {
      fault: 'a doubled idempotent write',
      property: 'an idempotent replay adds nothing',
      resource: 'customers',
      // The replay gets the first answer, so only the store shows the fault.
      intercept: (send) => {
        const seen = new Set();
        return async (request) => {
          const { 'idempotency-key': key, ...headers } = request.headers;
          if (key && seen.has(key)) await send({ ...request, headers });
          seen.add(key);
          return send(request);
        };
      },
    },
  ];

  test.each(planted)('$fault shrinks to five calls or fewer', async ({ property, resource, handlers, intercept }) => {
    let sent = 0;
    const counting = (send) => {
      const faulty = intercept?.(send) ?? send;
      sent = 0;
      return (request) => {
        sent++;
        return faulty(request);
      };
    };
    const { failure } = await suiteOf(withHandlers(stripe, handlers ?? {}), resource, { seed, intercept: counting });
    expect(failure.property).toBe(property);
    expect(failure.calls).toHaveLength(sent);
    expect(sent).toBeLessThanOrEqual(5);
  });
});

test('the resources in which faults are planted pass without them', async () => {
  const report = await checkProperties(stripe, { seed: 1, resources: ['customers', 'payment_intents'] });
  expect(report.suites).toMatchObject([{ outcome: 'passed' }, { outcome: 'passed' }]);
});

test('a sound twin passes, with every property put to the test', async () => {
  const report = await checkProperties(till, { seed: 1 });
  expect(report.suites).toMatchObject([{ outcome: 'passed' }, { outcome: 'passed' }]);
  expect(Math.min(...Object.values(report.checks))).toBeGreaterThan(0);
  expect(await checkProperties(till, { seed: 1 })).toEqual(report);
});

test('envelopes, page links, nested records and singletons are exercised', async () => {
  const { suites } = await checkProperties(library, { seed: 1 });
  expect(suites.map(({ resource, outcome }) => `${resource} ${outcome}`)).toEqual([
    'books passed',
    'notes passed',
    'settings passed',
  ]);
});

test.each([
  ['a delete is final', { deleteCharge: ({ records, path }) => records.charges.require(path.id) }],
  ['responses fit their schemas', { getCharge: (call) => ({ ...call.next(), amount: 'ten' }) }],
  ['no request gets a 500', { voidCharge: (call) => call.nothing() }],
  ['paging visits each record once', { listCharges: (call) => call.next({ query: { limit: call.query.limit } }) }],
  ['paging visits each record once', { listCharges: () => ({ data: [], more: false }) }],
  [
    'only declared transitions happen',
    { updateCharge: (call) => call.records.charges.update(call.next().id, { status: 'open' }) },
  ],
  ['only declared transitions happen', { payCharge: (call) => ({ ...call.next(), status: 'void' }) }],
  [
    'a refused request changes nothing',
    {
      payCharge: (call) => {
        try {
          return call.next();
        } catch (refusal) {
          call.records.charges.create({ amount: 1 });
          return refusal;
        }
      },
    },
  ],
])('catches a break of "%s" (%#)', async (property, handlers) => {
  const { failure } = await suiteOf(withHandlers(till, handlers), 'charges', { runs: 100 });
  expect(failure.property).toBe(property);
  expect(failure.calls.length).toBeLessThanOrEqual(5);
});

describe('business rules', () => {
  const refuse = (call) => call.error('too_much');

  test('side records, and a list that hides a voided record, break nothing', async () => {
    const connector = withHandlers(till, {
      createCharge: (call) => {
        const charge = call.next();
        call.records.charges.create({ amount: 1, note: 'fee' });
        return charge;
      },
      listCharges: ({ records, query }) => {
        const all = records.charges.list().reverse();
        const rest = all.slice(all.findIndex(({ id }) => id === query.after) + 1);
        const shown = rest.filter(({ status }) => status !== 'void');
        return { data: shown.slice(0, query.limit), more: shown.length > query.limit };
      },
    });
    expect(await suiteOf(connector, 'charges', { runs: 100 })).toMatchObject({ outcome: 'passed' });
  });

  test('a resource whose writes are all refused is not exercised, until an example suits its rule', async () => {
    const fussy = withHandlers(till, {
      createCharge: (call) => (call.body.amount === 777 ? call.next() : refuse(call)),
    });
    const report = await checkProperties(fussy, { seed: 1 });
    expect(report.passed).toBe(false);
    expect(report.suites).toMatchObject([
      { outcome: 'not exercised', writes: 0, reason: expect.stringMatching(/POST \/charges .* 400 too_much/) },
      { outcome: 'not exercised', writes: 0 },
    ]);
    const helped = withProperties(fussy, { examples: { createCharge: [{ body: { amount: 777 } }] } });
    expect((await checkProperties(helped, { seed: 1 })).suites).toMatchObject([
      { outcome: 'passed' },
      { outcome: 'passed' },
    ]);
  });

  test('a field may read back otherwise only when the connector says so', async () => {
    const shouting = withHandlers(till, {
      updateCharge: (call) => call.next({ body: { note: `${call.body.note}!` } }),
    });
    expect((await suiteOf(shouting, 'charges')).failure.problem).toMatch(/^note reads/);
    const declared = withProperties(shouting, { normalised: { charges: ['note'] } });
    expect((await suiteOf(declared, 'charges')).outcome).toBe('passed');
  });

  test("a connector's invariant fails without the rule that keeps it", async () => {
    const name = 'refunds never exceed the charge';
    const check = ({ charges, refunds }) =>
      charges.find(({ id, amount }) => {
        const own = refunds.filter(({ charge }) => charge === id);
        return own.reduce((sum, refund) => sum + refund.amount, 0) > amount;
      })?.id;
    const connector = withProperties(till, {
      invariants: [{ name, resources: ['refunds'], check }],
      examples: {
        createCharge: [{ body: { amount: 1000 } }],
        createRefund: [{ body: { charge: { $from: 'createCharge' }, amount: 600 } }],
      },
    });
    expect((await suiteOf(connector, 'refunds')).outcome).toBe('passed');
    const { failure } = await suiteOf({ ...connector, handlers: [] }, 'refunds');
    expect(failure.property).toBe(name);
    expect(failure.calls.map((call) => call.split(' ', 2).join(' '))).toEqual([
      'POST /charges',
      'POST /refunds',
      'POST /refunds',
    ]);
  });
});

test.each([
  [{ examples: { createCharg: [] } }, /no operation "createCharg".*createCharge/s],
  [{ examples: { createRefund: [{ body: { charge: { $from: 'nope' } } }] } }, /no operation "nope"/],
  [{ normalised: { charge: [] } }, /no resource "charge"/],
  [{ examples: { createCharge: [{ body: { amount: 'ten' } }] } }, /examples.createCharge: amount must be an integer/],
])('a mistake in the properties is an input error (%#)', async (properties, message) => {
  await expect(checkProperties(withProperties(till, properties), { seed: 1 })).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

test('a failure is printed as calls, with the command that repeats it', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const broken = withHandlers(till, { updateCharge: (call) => call.next({ body: {} }) });
  expect(await runProperties(broken, { seed: 7, source: './my till' })).toBe(false);
  const [text] = log.mock.lastCall;
  expect(text).toMatch(/FAILED charges: a write reads back\n {2}1\. POST \/charges \{"amount":\d+\} → 200 charge_/);
  expect(text).toContain("gen conform './my till' --seed 7 --resource charges");

  await runProperties(broken, { seed: 7, resource: ['charges'], json: true });
  const { calls } = JSON.parse(log.mock.lastCall[0]).suites[0].failure;
  expect(calls).toHaveLength(3);
  for (const call of calls) expect(text).toContain(call);
});
