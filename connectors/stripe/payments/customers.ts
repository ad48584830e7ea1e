import type { Context, Customer, Handlers, PostCustomersBody } from '../../../generated/stripe/index.js';
import { enterTestClock } from '../shared/clock.js';
import { pageOf } from '../shared/lists.js';
import { idOf, invalid } from '../shared/params.js';
import { DIGITS, withoutBlanks } from './common.js';
import { requirePaymentMethod } from './methods.js';
import { attachPaymentMethod, detach } from './saved-methods.js';
import { addSource, removeSource, sourceFrom, sourcesOf } from './sources.js';
import { addTaxId } from './tax-ids.js';

export const isEmail = (text: string): boolean => /^[^\s@]+@[^\s@]+$/.test(text);

export function checkEmail(context: Context, email: string | undefined, param = 'email'): void {
  if (!email || isEmail(email)) return;
  throw context.error('email_invalid', { message: `Invalid email address: ${email}`, param });
}

function checkDetails(context: Context, { email, invoice_prefix }: { email?: string; invoice_prefix?: string }): void {
  checkEmail(context, email);
  if (invoice_prefix && !/^[A-Z\d]{1,12}$/.test(invoice_prefix)) {
    throw invalid(context, 'The invoice prefix must be at most 12 uppercase letters or numbers.', 'invoice_prefix');
  }
}

/** Sets the method that pays a customer's invoices, or clears it when `id` is empty. */
function setDefaultMethod(context: Context, customerId: string, id: string): void {
  const { customers } = context.records;
  const method = id ? requirePaymentMethod(context, id, 'invoice_settings[default_payment_method]') : undefined;
  if (method && method.customer !== customerId) {
    const message = `The customer does not have a payment method with the ID ${method.id}. The payment method must be attached to the customer.`;
    throw invalid(context, message, 'payment_method');
  }
  const { invoice_settings } = customers.require(customerId);
  customers.update(customerId, {
    invoice_settings: { ...invoice_settings, default_payment_method: method?.id ?? null },
  });
}

export function createCustomer(context: Context, body: PostCustomersBody): Customer {
  const { customers, test_clocks } = context.records;
  const { source, card, validate, payment_method, tax_id_data = [], test_clock, ...others } = withoutBlanks(body);
  const {
    invoice_settings: { default_payment_method, ...invoice_settings } = {},
    cash_balance,
    tax,
    ...params
  } = others;
  checkDetails(context, params);
  context.noteUnused({ cash_balance, tax });
  if (test_clock) enterTestClock(context, test_clocks.require(test_clock, 'test_clock'));
  const blank = customers.build({ test_clock, invoice_prefix: context.random(8, `${DIGITS}ABCDEF`) });
  const { id } = customers.create(customers.merge(blank, { ...params, invoice_settings }));

  const given = sourceFrom(context, { source, card });
  if (given) addSource(context, id, given, validate);
  const attached = payment_method ? attachPaymentMethod(context, payment_method, id) : undefined;
  if (default_payment_method) {
    // A test name that is given twice in one request stands for one method.
    const same = default_payment_method === payment_method ? attached?.id : undefined;
    setDefaultMethod(context, id, same ?? default_payment_method);
  }
  for (const [index, taxId] of tax_id_data.entries()) addTaxId(context, id, taxId, `tax_id_data[${index}][value]`);
  return customers.require(id);
}

function setDefaultSource(context: Context, customer: Customer, id: string): void {
  if (id && !sourcesOf(context, customer).some((source) => source.id === id)) {
    throw context.refuse('reference_not_found', { noun: 'source', id, param: 'default_source' });
  }
  context.records.customers.update(customer.id, { default_source: id || null });
}

function embedded<T extends { id: string }>(context: Context, customer: Customer, field: string, items: T[]): object {
  return { ...pageOf(context, items, `/v1/customers/${customer.id}/${field}`), total_count: items.length };
}

export const customerViews = {
  sources: (customer: Customer, context: Context) =>
    embedded(context, customer, 'sources', sourcesOf(context, customer)),
  tax_ids: (customer: Customer, context: Context) =>
    embedded(context, customer, 'tax_ids', context.records.tax_ids.list({ customer: customer.id }).reverse()),
};

export const customers: Handlers = {
  PostCustomers: (call) => createCustomer(call, call.body),

  PostCustomersCustomer: (call) => {
    const { customers } = call.records;
    const { source, card, bank_account, validate, default_source, default_card, default_bank_account, ...others } =
      call.body;
    const { invoice_settings, cash_balance, tax, ...params } = others;
    const { default_payment_method, ...settings } = invoice_settings || {};
    const customer = customers.require(call.path.customer);
    enterTestClock(call, customer.test_clock);
    checkDetails(call, params);
    call.noteUnused({ cash_balance, tax });
    customers.update(customer.id, customers.merge(customer, { ...params, invoice_settings: settings }));

    // A new source replaces the default one.
    const given = sourceFrom(call, { source, card, bank_account });
    if (given) {
      setDefaultSource(call, customer, addSource(call, customer.id, given, validate).id);
      if (customer.default_source) removeSource(call, customer.id, idOf(customer.default_source));
    }
    const chosen = default_source ?? default_card ?? default_bank_account;
    if (chosen !== undefined) setDefaultSource(call, customer, chosen);
    if (default_payment_method !== undefined) setDefaultMethod(call, customer.id, default_payment_method);
    return customers.require(customer.id);
  },

  DeleteCustomersCustomer: (call) => {
    const { customers, payment_methods, payment_sources, tax_ids } = call.records;
    const { id: customer, test_clock } = customers.require(call.path.customer);
    enterTestClock(call, test_clock);
    for (const method of payment_methods.list({ customer })) detach(call, method);
    for (const { id } of payment_sources.list({ customer })) payment_sources.delete(id);
    for (const { id } of tax_ids.list({ customer })) tax_ids.delete(id);
    return call.next();
  },
};
