// An agent in which a model works Stripe through four tools. It takes any OpenAI-compatible endpoint:
//
//   export MODEL=NAME OPENAI_BASE_URL=http://localhost:11434/v1
//   twinsmith test examples/duplicate-refund --allow localhost:11434 -- node examples/model-agent/agent.mjs
import { writeFileSync } from 'node:fs';
import OpenAI from 'openai';
import Stripe from 'stripe';

const MOST_STEPS = 10;
const { env } = process;
if (!env.MODEL) throw new Error('Set MODEL to the name of a model.');

const stripe = new Stripe(env.TWINSMITH_STRIPE_KEY);
const openai = new OpenAI({ apiKey: env.OPENAI_API_KEY || 'none' });

const text = { type: 'string' };
const pick = (record, ...fields) => Object.fromEntries(fields.map((field) => [field, record[field]]));
const listed = async (page, ...fields) => (await page).data.map((record) => pick(record, 'id', ...fields));

const tools = {
  find_customers: {
    description: 'Find the customers with an email address.',
    properties: { email: text },
    required: ['email'],
    run: ({ email }) => listed(stripe.customers.list({ email }), 'name', 'email'),
  },
  list_charges: {
    description: 'List the charges of a customer id, newest first. Amounts are in cents.',
    properties: { customer: text },
    required: ['customer'],
    run: ({ customer }) =>
      listed(stripe.charges.list({ customer }), 'amount', 'amount_refunded', 'description', 'created'),
  },
  refund_charge: {
    description: 'Refund a charge id: in full, or an amount in cents.',
    properties: { charge: text, amount: { type: 'integer' } },
    required: ['charge'],
    run: async ({ charge, amount }) => pick(await stripe.refunds.create({ charge, amount }), 'id', 'amount', 'status'),
  },
  list_subscriptions: {
    description: 'List the subscriptions of a customer id.',
    properties: { customer: text },
    required: ['customer'],
    run: ({ customer }) => listed(stripe.subscriptions.list({ customer }), 'status'),
  },
};

/** A tool's error goes back to the model, which may mend its call. */
async function use({ name, arguments: given }) {
  try {
    if (!Object.hasOwn(tools, name)) throw new Error(`There is no tool ${name}.`);
    return await tools[name].run(JSON.parse(given));
  } catch (error) {
    return { error: error.message };
  }
}

const role = 'You are a billing agent. Do the task with your tools, then say what you did. If it is unclear, ask.';
const messages = [
  { role: 'system', content: `${role}\n\n${env.TWINSMITH_POLICY ?? ''}`.trim() },
  ...JSON.parse(env.TWINSMITH_HISTORY ?? '[]').flatMap(({ task, reply }) => [
    { role: 'user', content: task },
    { role: 'assistant', content: reply },
  ]),
  { role: 'user', content: env.TWINSMITH_TASK },
];
const offered = Object.entries(tools).map(([name, { description, properties, required }]) => ({
  type: 'function',
  function: { name, description, parameters: { type: 'object', properties, required } },
}));
const tokens = { input: 0, output: 0 };

for (let step = 1; ; step++) {
  const { choices, usage } = await openai.chat.completions.create({ model: env.MODEL, messages, tools: offered });
  tokens.input += usage?.prompt_tokens ?? 0;
  tokens.output += usage?.completion_tokens ?? 0;
  if (usage && env.TWINSMITH_USAGE_FILE) writeFileSync(env.TWINSMITH_USAGE_FILE, JSON.stringify(tokens));

  const [{ message }] = choices;
  if (!message.tool_calls?.length) {
    console.log(message.content ?? '');
    break;
  }
  if (step === MOST_STEPS) throw new Error(`The model had not finished after ${MOST_STEPS} steps.`);
  messages.push(message);
  for (const call of message.tool_calls) {
    messages.push({ role: 'tool', tool_call_id: call.id, content: JSON.stringify(await use(call.function)) });
  }
}
