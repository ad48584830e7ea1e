// What happens when a customer submits the Checkout page, and when the payment behind it succeeds.
import type { Reply } from 'twinsmith/runtime';
import type {
  CheckoutSession,
  Context,
  PaymentIntent,
  PaymentMethod,
  SetupIntent,
  Subscription,
} from '../../../generated/stripe/index.js';
import {
  attachPaidIntent,
  createInvoice,
  createInvoiceItem,
  createSubscription,
  finalizeInvoice,
} from '../billing/api.js';
import { countRedemption, findOffer } from '../catalog/coupons.js';
import { attachPaymentMethod, attemptPayment, attemptSetup, createCustomer, createIntent } from '../payments/api.js';
import type { StripeChange } from '../shared/area.js';
import { pageLink } from '../shared/pages.js';
import { idOf } from '../shared/params.js';
import { priceOf, whileOnSale } from './basket.js';
import { countCompletion } from './payment-links.js';
import { type Order, orderOf, orders, waiting } from './sessions.js';

export function needsCard(session: CheckoutSession): boolean {
  return (
    session.mode === 'setup' ||
    session.amount_total !== 0 ||
    (session.mode === 'subscription' && session.payment_method_collection === 'always')
  );
}

/** The intent that the session's last attempt went through. */
export function intentOf(context: Context, session: CheckoutSession): PaymentIntent | SetupIntent | undefined {
  const { payment_intents, setup_intents, subscriptions, invoice_payments } = context.records;
  if (session.mode === 'setup') return setup_intents.get(idOf(session.setup_intent) ?? '');
  const invoice = idOf(subscriptions.get(orderOf(context, session).subscription ?? '')?.latest_invoice);
  const intent = invoice ? invoice_payments.list({ invoice }).at(-1)?.payment.payment_intent : session.payment_intent;
  return payment_intents.get(idOf(intent) ?? '');
}

/** One attempt. A decline stays on the intent, and success is noticed by `completeWhenPaid`. */
export function pay(
  context: Context,
  session: CheckoutSession,
  details: NonNullable<Order['details']>,
  card: PaymentMethod | undefined,
): void {
  const order = { ...orderOf(context, session), details };
  order.customer ??= customerFor(context, session, order);
  orders(context).set(session.id, order);
  const attempt = { paymentMethod: card?.id, returnUrl: pageLink(context, 'checkout', session.id) };

  if (session.mode === 'setup') {
    const id = idOf(session.setup_intent) ?? '';
    context.records.setup_intents.update(id, { customer: order.customer });
    attemptSetup(context, id, attempt);
    return;
  }
  const ready =
    session.mode === 'payment'
      ? withIntent(context, session, order)
      : whileOnSale(context, order.basket, () => withSubscription(context, session, order, card));
  const intent = intentOf(context, ready);
  if (!intent?.status.startsWith('requires_')) complete(context, ready);
  else if (session.mode === 'payment') attemptPayment(context, intent.id, attempt);
  // Billing follows an invoice's intent as a client confirms it, which is a step after the one that made it.
  else
    context.schedule(context.now, 'confirmFirstInvoice', {
      intent: intent.id,
      paymentMethod: card?.id ?? '',
      returnUrl: attempt.returnUrl,
    });
}

export function confirmFirstInvoice(
  context: Context,
  { intent, ...attempt }: { intent: string; paymentMethod: string; returnUrl: string },
): void {
  attemptPayment(context, intent, attempt);
}

function customerFor(
  context: Context,
  session: CheckoutSession,
  { details, customer_update, payment_intent_data }: Order,
): string | undefined {
  const known = session.customer ? context.records.customers.require(idOf(session.customer), 'customer') : undefined;
  if (known) {
    const name = (customer_update?.name === 'auto' && details?.name) || known.name;
    return context.records.customers.update(known.id, { email: known.email ?? details?.email, name }).id;
  }
  const needed =
    session.mode === 'subscription' ||
    session.customer_creation === 'always' ||
    session.invoice_creation?.enabled ||
    payment_intent_data?.setup_future_usage;
  return needed ? createCustomer(context, { email: details?.email, name: details?.name || undefined }).id : undefined;
}

function withIntent(context: Context, session: CheckoutSession, order: Order): CheckoutSession {
  const { checkout_sessions, payment_intents } = context.records;
  const amount = session.amount_total ?? 0;
  if (session.payment_intent) {
    // A promotion code may have changed the amount since the last attempt.
    payment_intents.update(idOf(session.payment_intent), { amount });
    return session;
  }
  if (amount === 0) return session;
  const { currency } = order.basket;
  const intent = createIntent(context, {
    ...order.payment_intent_data,
    amount,
    currency,
    customer: order.customer,
    payment_method_types: ['card'],
  });
  waiting(context).set(intent.id, session.id);
  return checkout_sessions.update(session.id, { payment_intent: intent.id });
}

function withSubscription(
  context: Context,
  session: CheckoutSession,
  order: Order,
  card: PaymentMethod | undefined,
): CheckoutSession {
  const { basket, customer = '' } = order;
  if (card) attachPaymentMethod(context, card.id, customer);
  if (order.subscription) {
    context.records.subscriptions.update(order.subscription, { default_payment_method: card?.id });
    return session;
  }

  const linesThat = (recur: boolean) =>
    basket.lines
      .filter((line) => Boolean(priceOf(context, line).recurring) === recur)
      .map(({ price, quantity, taxRates }) => ({
        price,
        quantity: quantity || undefined,
        tax_rates: taxRates.length > 0 ? taxRates : undefined,
      }));
  const created: Subscription | Reply = createSubscription(context, {
    ...order.subscription_data,
    add_invoice_items: linesThat(false),
    currency: basket.currency,
    customer,
    default_payment_method: card?.id,
    discounts: basket.offer && [basket.offer],
    items: linesThat(true),
    payment_behavior: 'default_incomplete',
  });
  if (!('object' in created)) throw created;
  orders(context).set(session.id, { ...order, subscription: created.id });
  waiting(context).set(created.id, session.id);
  return session;
}

/** Completes a session when what it waits for has succeeded, whether at once or after 3D Secure. */
export function completeWhenPaid(context: Context, change: StripeChange): void {
  if (
    change.resource !== 'payment_intents' &&
    change.resource !== 'setup_intents' &&
    change.resource !== 'subscriptions'
  )
    return;
  if (!['succeeded', 'requires_capture', 'active', 'trialing'].includes(change.after?.status ?? '')) return;
  const session = context.records.checkout_sessions.get(waiting(context).get(change.id) ?? '');
  if (session?.status === 'open') complete(context, session);
}

function complete(context: Context, session: CheckoutSession): void {
  const { checkout_sessions, subscriptions, invoices } = context.records;
  const order = orderOf(context, session);
  const subscription = subscriptions.get(order.subscription ?? '');
  const invoice = invoices.get(
    idOf(subscription?.latest_invoice) ??
      whileOnSale(context, order.basket, () => issueInvoice(context, session, order)) ??
      '',
  );
  // An invoice has counted its discount already.
  if (order.basket.offer && !invoice)
    countRedemption(context, findOffer(context, order.basket.offer, order.customer ?? null, 'discounts[0]'));
  if (session.payment_link) countCompletion(context, idOf(session.payment_link));

  const held = intentOf(context, session)?.status === 'requires_capture';
  const free = session.mode === 'setup' || (session.mode === 'subscription' && !invoice);
  const { email = null, name } = order.details ?? {};
  checkout_sessions.transition(session.id, 'complete', {
    amount_total: subscription ? (invoice?.total ?? 0) : session.amount_total,
    customer: order.customer ?? null,
    customer_details: {
      address: null,
      business_name: null,
      email,
      individual_name: null,
      name: name || null,
      phone: null,
      tax_exempt: 'none',
      tax_ids: [],
    },
    invoice: invoice?.id,
    payment_status: free ? 'no_payment_required' : held ? 'unpaid' : 'paid',
    subscription: subscription?.id,
    url: null,
  });
}

/** The invoice of a one-time payment that asked for one. */
function issueInvoice(context: Context, session: CheckoutSession, { basket, customer }: Order): string | undefined {
  const data = session.invoice_creation?.enabled ? session.invoice_creation.invoice_data : undefined;
  if (!data || !customer) return undefined;
  const { id } = createInvoice(context, {
    currency: basket.currency,
    custom_fields: data.custom_fields ?? undefined,
    customer,
    description: data.description ?? undefined,
    discounts: basket.offer ? [basket.offer] : '',
    footer: data.footer ?? undefined,
    metadata: data.metadata ?? undefined,
  });
  for (const { price, quantity, taxRates } of basket.lines) {
    createInvoiceItem(context, {
      currency: basket.currency,
      customer,
      invoice: id,
      pricing: { price },
      quantity,
      tax_rates: taxRates,
    });
  }
  const { status } = finalizeInvoice(context, id);
  if (status === 'open' && session.payment_intent) attachPaidIntent(context, id, idOf(session.payment_intent));
  return id;
}
