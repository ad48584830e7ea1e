import { seconds, stripeWorld } from '../support.js';

export const DAY = 86_400;
export const at = (day) => seconds(`${day}T00:00:00Z`);

/** A world that starts on 1 April, a month of 30 days, with shorthands for what most billing tests need. */
export async function billingWorld(day = '2026-04-01') {
  const made = await stripeWorld({ now: `${day}T00:00:00Z` });
  const { stripe } = made;

  const useCard = async (customer, card) => {
    const { id } = await stripe.paymentMethods.attach(card, { customer });
    await stripe.customers.update(customer, { invoice_settings: { default_payment_method: id } });
    return id;
  };
  const newCustomer = async (card = 'pm_card_visa', params = {}) => {
    const { id } = await stripe.customers.create({ email: 'customer@example.com', ...params });
    if (card) await useCard(id, card);
    return id;
  };
  const newPrice = async (unit_amount, recurring = { interval: 'month' }, params = {}) => {
    const base = { currency: 'usd', product_data: { name: 'Plan' }, unit_amount };
    return (await stripe.prices.create({ ...base, ...(recurring && { recurring }), ...params })).id;
  };
  const subscribe = async (amount, params = {}) =>
    stripe.subscriptions.create({
      customer: params.customer ?? (await newCustomer()),
      items: [{ price: await newPrice(amount) }],
      ...params,
    });
  const draft = async (customer, amounts, params = {}) => {
    const { id } = await stripe.invoices.create({ customer, ...params });
    for (const amount of amounts) await stripe.invoiceItems.create({ customer, invoice: id, amount });
    return stripe.invoices.retrieve(id);
  };
  /** Oldest first. */
  const invoicesOf = async ({ id }) => (await stripe.invoices.list({ subscription: id, limit: 100 })).data.reverse();
  const totalsOf = async (subscription) => (await invoicesOf(subscription)).map(({ total }) => total);
  const statusOf = async ({ id }) => (await stripe.subscriptions.retrieve(id)).status;
  const swap = async ({ id, items }, price, params = {}) =>
    stripe.subscriptions.update(id, { items: [{ id: items.data[0].id, price }], ...params });
  const advance = (duration) => made.world.clock.advance(duration);
  const eventsOf = (type) => made.world.state().stripe.events.filter((event) => event.type === type);
  return {
    ...made,
    advance,
    draft,
    eventsOf,
    invoicesOf,
    newCustomer,
    newPrice,
    statusOf,
    subscribe,
    swap,
    totalsOf,
    useCard,
  };
}

export const amountsOf = (invoice) => invoice.lines.data.map(({ amount }) => amount);
