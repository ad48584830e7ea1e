// With Stripe's own SDK and its default settings.
import Stripe from 'stripe';

const stripe = new Stripe(process.env.TWINSMITH_STRIPE_KEY);
const [email] = /\S+@\S+\w/.exec(process.env.TWINSMITH_TASK);
const [customer] = (await stripe.customers.list({ email })).data;
// Stripe lists the newest first.
const charges = (await stripe.charges.list({ customer: customer.id })).data;
const duplicate = charges.find((charge) => charges.some((other) => other !== charge && other.amount === charge.amount));

await stripe.refunds.create({ charge: duplicate.id, reason: 'duplicate' });
console.log(`I refunded the duplicate charge of $${(duplicate.amount / 100).toFixed(2)}.`);
