import type {
  Context,
  Handlers,
  Invoice,
  Invoiceitem,
  PostInvoiceitemsBody,
  PostInvoiceitemsInvoiceitemBody,
  PostPricesBody,
  Price,
} from '../../../../generated/stripe/index.js';
import { amountFor, createInlinePrice, offersCurrency } from '../../catalog/prices.js';
import { requireTaxRates } from '../../catalog/tax-rates.js';
import { bothSpellings, checkCurrency, sumOfProducts } from '../../shared/money.js';
import { exclusive, idOf, invalid, required } from '../../shared/params.js';
import { adoptCurrency } from '../balance.js';
import { checkAmount, checkQuantity, enterCustomer, onItsClock } from '../checks.js';
import { replaceDiscounts } from '../discounts.js';
import { requireDraft, subscriptionOf } from './drafts.js';
import { type Entry, entriesOf, entryFor, itemBehind, pricingOf, saveDraft } from './lines.js';

export type ItemParams = Omit<PostInvoiceitemsInvoiceitemBody, 'price_data'> & { price_data?: PostPricesBody };
type Cost = Pick<Invoiceitem, 'amount' | 'pricing' | 'quantity' | 'quantity_decimal'>;

const MOST_LINES = 250;

export function createInvoiceItem(
  context: Context,
  body: Omit<PostInvoiceitemsBody, keyof ItemParams> & ItemParams,
): Invoiceitem {
  const { customer: customerId, invoice: invoiceId, subscription, currency: askedCurrency, ...params } = body;
  const { invoice_items, subscriptions } = context.records;
  const customer = enterCustomer(context, customerId);
  const invoice = invoiceId ? requireDraft(context, invoiceId, 'invoice') : undefined;
  const parent = subscription ? subscriptions.require(subscription, 'subscription') : undefined;
  for (const [param, owned] of Object.entries({ invoice, subscription: parent })) {
    if (owned && owned.customer !== customer.id)
      throw invalid(context, `This ${param} belongs to another customer.`, param);
  }

  const price = priceIn(context, params);
  if (!price) required(context, params.amount ?? params.unit_amount_decimal, 'amount');
  const usual = invoice?.currency ?? parent?.currency ?? customer.currency ?? undefined;
  const implied = price && !(usual && offersCurrency(price, usual)) ? price.currency : usual;
  const currency = checkCurrency(context, required(context, askedCurrency || implied, 'currency'));
  adoptCurrency(context, customer, currency);

  const blank = invoice_items.build({
    currency,
    customer: customer.id,
    description: price && context.records.products.get(idOf(price.product))?.name,
    parent: parent && { type: 'subscription_details', subscription_details: { subscription: parent.id } },
    period: { start: context.now, end: context.now },
    test_clock: idOf(customer.test_clock),
  });
  const filled = withParams(context, blank, params, price);
  const item = invoice_items.create({ ...filled, discountable: params.discountable ?? filled.amount >= 0 });
  return invoice ? assignItem(context, item, invoice) : item;
}

export function updateInvoiceItem(context: Context, id: string, params: ItemParams): Invoiceitem {
  const { invoice_items } = context.records;
  const before = onItsClock(context, invoice_items.require(id));
  const invoice = before.invoice ? requireDraft(context, idOf(before.invoice)) : undefined;
  if (before.proration && (params.discountable || params.discounts)) {
    throw invalid(context, 'A proration cannot be discounted.', params.discounts ? 'discounts' : 'discountable');
  }
  const item = invoice_items.update(id, withParams(context, before, params, priceIn(context, params)));
  const renewed = (entry: Entry): Entry =>
    itemBehind(entry.line) === id ? entryFor(context, item, entry.line.id) : entry;
  if (invoice) saveDraft(context, invoice, entriesOf(context, invoice).map(renewed));
  return item;
}

export function assignItem(context: Context, item: Invoiceitem, invoice: Invoice): Invoiceitem {
  const entries = entriesOf(context, invoice);
  if (item.currency !== invoice.currency) {
    throw invalid(
      context,
      `An item in ${item.currency} cannot be added to an invoice in ${invoice.currency}.`,
      'currency',
    );
  }
  if (entries.length >= MOST_LINES)
    throw invalid(context, `An invoice can have at most ${MOST_LINES} items.`, 'invoice');
  saveDraft(context, invoice, [...entries, entryFor(context, item)]);
  return context.records.invoice_items.update(item.id, { invoice: invoice.id });
}

export function pendingItems(context: Context, customer: string): Invoiceitem[] {
  return context.records.invoice_items.list({ customer, invoice: null });
}

/** Puts on a new invoice the customer's pending items, but not those that wait for another subscription. */
export function takePending(
  context: Context,
  invoice: Invoice,
  items = pendingItems(context, String(invoice.customer)),
): Entry[] {
  const subscription = subscriptionOf(invoice);
  return items
    .filter((item) => waitsFor(item, invoice.currency, subscription))
    .map((item) => entryFor(context, context.records.invoice_items.update(item.id, { invoice: invoice.id })));
}

export function waitsFor(item: Invoiceitem, currency: string, subscription: string | null): boolean {
  const own = item.parent?.subscription_details?.subscription ?? subscription;
  return item.currency === currency && (subscription === null || own === subscription);
}

function priceIn(
  context: Context,
  { amount, unit_amount_decimal, pricing, price_data }: ItemParams,
): Price | undefined {
  exclusive(context, { amount, unit_amount_decimal, pricing: pricing?.price, price_data });
  if (price_data) return createInlinePrice(context, price_data);
  if (!pricing?.price) return undefined;
  const price = context.records.prices.require(pricing.price, 'pricing[price]');
  if (price.recurring)
    throw invalid(context, 'The price must have type=one_time, and this one is recurring.', 'pricing[price]');
  if (!price.active) throw invalid(context, 'The price specified is inactive.', 'pricing[price]');
  return price;
}

export function unitAmountOf(price: Price, currency: string): string | null {
  return ((currency !== price.currency && price.currency_options?.[currency]) || price).unit_amount_decimal;
}

function withParams(context: Context, item: Invoiceitem, given: ItemParams, price: Price | undefined): Invoiceitem {
  const {
    amount,
    unit_amount_decimal,
    pricing,
    price_data,
    quantity,
    quantity_decimal,
    discounts,
    tax_rates,
    ...params
  } = given;
  if (params.period && params.period.end < params.period.start) {
    throw invalid(context, 'The end of a period cannot be before its start.', 'period[end]');
  }
  const holder = { customer: idOf(item.customer), invoice_item: item.id, currency: item.currency };
  const cost = costOf(context, item, given, price);
  checkAmount(context, cost.amount, 'amount');
  return {
    ...context.records.invoice_items.merge(item, params),
    ...cost,
    discounts: replaceDiscounts(context, item.discounts, discounts, holder),
    tax_rates: tax_rates === undefined ? item.tax_rates : requireTaxRates(context, tax_rates, 'tax_rates'),
  };
}

function costOf(context: Context, item: Invoiceitem, params: ItemParams, newPrice: Price | undefined): Cost {
  const { amount, unit_amount_decimal, quantity_decimal } = params;
  exclusive(context, { quantity: params.quantity, quantity_decimal });
  const [whole] = bothSpellings(context, params.quantity, quantity_decimal, 'quantity_decimal');
  if (whole === null) context.noteUnused({ quantity_decimal });
  const quantity = whole ?? (amount === undefined ? item.quantity : 1);
  checkQuantity(context, quantity, 'quantity');
  if (amount !== undefined && quantity !== 1) exclusive(context, { amount, quantity });
  const counted = { quantity, quantity_decimal: String(quantity) };

  const [, unit] = bothSpellings(
    context,
    amount === undefined ? undefined : checkAmount(context, amount, 'amount'),
    unit_amount_decimal,
    'unit_amount_decimal',
  );
  if (unit === null && !newPrice && quantity === item.quantity)
    return { ...counted, amount: item.amount, pricing: item.pricing };
  const price =
    unit === null
      ? (newPrice ?? context.records.prices.get(idOf(item.pricing?.price_details?.price) ?? ''))
      : undefined;
  if (price) {
    if (!offersCurrency(price, item.currency))
      throw invalid(context, `The price does not support ${item.currency}.`, 'currency');
    return {
      ...counted,
      amount: amountFor(price, quantity, item.currency),
      pricing: pricingOf(price, unitAmountOf(price, item.currency)),
    };
  }
  const each = unit ?? item.pricing?.unit_amount_decimal ?? String(item.amount);
  return {
    ...counted,
    amount: sumOfProducts([[each, quantity]]),
    pricing: { type: 'price_details', unit_amount_decimal: each },
  };
}

export const invoiceItems: Handlers = {
  PostInvoiceitems: (call) => createInvoiceItem(call, call.body),

  PostInvoiceitemsInvoiceitem: (call) => updateInvoiceItem(call, call.path.invoiceitem, call.body),

  DeleteInvoiceitemsInvoiceitem: (call) => {
    const item = call.records.invoice_items.require(call.path.invoiceitem);
    if (item.invoice) {
      const invoice = requireDraft(call, idOf(item.invoice));
      saveDraft(
        call,
        invoice,
        entriesOf(call, invoice).filter(({ line }) => itemBehind(line) !== item.id),
      );
    }
    return call.next();
  },

  GetInvoiceitems: (call) => {
    const { pending, ...query } = call.query;
    return call.next({
      query,
      keep: (item: Invoiceitem) => pending === undefined || pending === (item.invoice === null),
    });
  },
};
