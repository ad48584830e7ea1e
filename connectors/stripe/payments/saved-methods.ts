// Payment methods that belong to a customer.
import type { Context, Customer, Handlers, PaymentMethod } from '../../../generated/stripe/index.js';
import { pageOf } from '../shared/lists.js';
import { idOf, invalid, required } from '../shared/params.js';
import { declineOf } from './cards.js';
import { customerNamed, enterClockOf } from './common.js';
import { savingError } from './declines.js';
import { checkUnspent, findPaymentMethod, methodInPath, remember, requirePaymentMethod, runChecks } from './methods.js';

/** The types that pay once, and cannot be saved. */
const SINGLE_USE = new Set(
  'affirm afterpay_clearpay alipay blik eps fpx giropay grabpay konbini multibanco oxxo p24 paynow promptpay wechat_pay zip'.split(
    ' ',
  ),
);

export function attachPaymentMethod(context: Context, id: string, customerId: string): PaymentMethod {
  const method = requirePaymentMethod(context, id, 'payment_method');
  const customer = required(context, customerNamed(context, customerId), 'customer');
  if (method.customer === customer.id) return method;
  if (method.customer)
    throw invalid(context, 'The payment method you provided has already been attached to a customer.');
  checkUnspent(context, method);
  if (SINGLE_USE.has(method.type)) {
    throw invalid(context, `PaymentMethods of type ${method.type} cannot be saved to customers.`, 'payment_method');
  }
  const decline = declineOf(runChecks(context, method), 'save');
  if (decline) throw savingError(context, decline);
  return context.records.payment_methods.update(method.id, { customer: customer.id });
}

/** Gives a method that an intent has just used to the intent's customer. */
export function saveMethod(context: Context, method: PaymentMethod, customer: string | null): void {
  if (customer === null || method.customer || SINGLE_USE.has(method.type)) return;
  if (context.records.customers.get(customer)) context.records.payment_methods.update(method.id, { customer });
}

export function detach(context: Context, method: PaymentMethod): PaymentMethod {
  remember(context, method.id, { spent: true });
  return context.records.payment_methods.update(method.id, { customer: null });
}

/** Stops a customer's defaults from pointing at what it no longer has. Its newest source takes over. */
export function forgetDefault(context: Context, customerId: string, id: string): void {
  const { customers, payment_sources } = context.records;
  const customer = customers.get(customerId);
  if (customer?.invoice_settings.default_payment_method === id) {
    customers.update(customerId, { invoice_settings: { ...customer.invoice_settings, default_payment_method: null } });
  }
  if (customer?.default_source === id) {
    customers.update(customerId, { default_source: payment_sources.list({ customer: customerId }).at(-1)?.id ?? null });
  }
}

/** Newest first, and then the cards and bank accounts that were saved as sources. */
function methodsOf(context: Context, customer: Customer, filter: { type?: string; allow_redisplay?: string }) {
  const { payment_methods, payment_sources } = context.records;
  const sources = payment_sources.list({ customer: customer.id });
  return [
    ...sources.flatMap(({ id }) => findPaymentMethod(context, id) ?? []),
    ...payment_methods.list({ customer: customer.id }),
  ]
    .filter(({ type }) => type === (filter.type || type))
    .filter(({ allow_redisplay }) => allow_redisplay === (filter.allow_redisplay || allow_redisplay))
    .reverse();
}

export const savedMethods: Handlers = {
  PostPaymentMethodsPaymentMethodAttach: (call) => {
    const { customer, customer_account } = call.body;
    call.noteUnused({ customer_account });
    const { id } = methodInPath(call, call.path.payment_method);
    return attachPaymentMethod(call, id, required(call, customer, 'customer'));
  },

  PostPaymentMethodsPaymentMethodDetach: (call) => {
    const { payment_methods, payment_sources } = call.records;
    const method = methodInPath(call, call.path.payment_method);
    const customer = idOf(method.customer);
    if (customer === null) {
      throw invalid(call, 'The payment method you provided is not attached to a customer so detachment is impossible.');
    }
    enterClockOf(call, customer);
    if (payment_methods.get(method.id)) detach(call, method);
    else payment_sources.delete(method.id);
    forgetDefault(call, customer, method.id);
    return { ...method, customer: null };
  },

  GetPaymentMethods: (call) => {
    const { customer } = call.query;
    // Without a customer, Stripe lists only the methods of Treasury flows.
    const found = customer ? methodsOf(call, call.records.customers.require(customer, 'customer'), call.query) : [];
    return pageOf(call, found, '/v1/payment_methods', call.query);
  },

  GetCustomersCustomerPaymentMethodsPaymentMethod: (call) => {
    const method = findPaymentMethod(call, call.path.payment_method);
    return method?.customer === call.path.customer ? method : call.next();
  },

  GetCustomersCustomerPaymentMethods: (call) => {
    const customer = call.records.customers.require(call.path.customer);
    const url = `/v1/customers/${customer.id}/payment_methods`;
    return pageOf(call, methodsOf(call, customer, call.query), url, call.query);
  },
};
