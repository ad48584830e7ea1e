import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { mockworld } from '../../dist/index.js';

const SCRIPT = fileURLToPath(import.meta.url);
const HEAP_MB = 8192;

/**
 * The milliseconds that it takes to advance this many monthly subscriptions by a year, each of a customer with a card.
 * It is processor time, which other work on the machine disturbs less than it does the wall clock.
 */
async function advanceYear(count) {
  const world = await mockworld('bench', { services: ['stripe'], port: false });
  const headers = { authorization: 'Bearer sk_test_bench', 'content-type': 'application/x-www-form-urlencoded' };
  const post = (url, params) => {
    const { status, body } = world.request('stripe', {
      method: 'POST',
      url,
      headers,
      body: String(new URLSearchParams(params)),
    });
    if (status !== 200) throw new Error(`${url} answered ${status}: ${body}`);
    return JSON.parse(body).id;
  };
  const price = post('/v1/prices', {
    currency: 'usd',
    unit_amount: 1500,
    'recurring[interval]': 'month',
    'product_data[name]': 'Plan',
  });
  for (let index = 0; index < count; index++) {
    const customer = post('/v1/customers', {
      payment_method: 'pm_card_visa',
      'invoice_settings[default_payment_method]': 'pm_card_visa',
    });
    post('/v1/subscriptions', { customer, 'items[0][price]': price });
  }

  const start = process.cpuUsage();
  await world.clock.advance('1y');
  const { user, system } = process.cpuUsage(start);
  // The twelfth renewal falls on the last second, so its invoice is still a draft.
  const paid = world.state().stripe.invoices.filter(({ status }) => status === 'paid').length;
  if (paid !== 12 * count) throw new Error(`${paid} invoices were paid, and ${12 * count} should have been`);
  await world.close();
  return (user + system) / 1000;
}

/** Each size gets a process of its own, so that neither inherits the other's heap or compiled code. */
function inChild(count) {
  return Number(
    execFileSync(process.execPath, [`--max-old-space-size=${HEAP_MB}`, SCRIPT, String(count)], { encoding: 'utf8' }),
  );
}

export function benchBilling(small = 1000) {
  const [peer, ours] = [small, 10 * small].map(inChild);
  const [few, many] = [small, 10 * small].map((count) => count.toLocaleString('en'));
  return [
    {
      label: `A year of monthly subscriptions: ${many} against ${few}`,
      ours,
      peer,
      unit: 'ms',
      target: 'ratio at most 12',
    },
  ];
}

if (process.argv[1] === SCRIPT) console.log(await advanceYear(Number(process.argv[2])));
