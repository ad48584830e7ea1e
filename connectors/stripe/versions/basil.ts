import type { VersionChange } from 'twinsmith/runtime';
import type { Api, Context } from '../../../generated/stripe/index.js';
import { exclusive } from '../shared/params.js';
import { lowerToAcacia } from './basil-objects.js';

interface Offers {
  coupon?: string;
  promotion_code?: string;
  discounts?: unknown;
}

/** `coupon` and `promotion_code` were short for a list of one discount. An empty one removes it. */
export function withDiscounts<T extends Offers>(context: Context, body: T): T {
  const { coupon, promotion_code, discounts } = body;
  if (coupon === undefined && promotion_code === undefined) return body;
  exclusive(context, { coupon, promotion_code, discounts });
  const offer = coupon ? [{ coupon }] : promotion_code ? [{ promotion_code }] : '';
  return { ...body, coupon: undefined, promotion_code: undefined, discounts: offer || (discounts ?? '') };
}

interface Priced {
  price?: string;
  unit_amount?: number;
}

function withPricing<T extends Priced>(body: T): T {
  const { price, unit_amount } = body;
  const decimal = unit_amount === undefined ? {} : { unit_amount_decimal: String(unit_amount) };
  return { ...body, price: undefined, unit_amount: undefined, ...decimal, ...(price && { pricing: { price } }) };
}

function withRefunds<T extends { refund?: string }>({ refund, ...params }: T): Omit<T, 'refund'> {
  return { ...params, ...(refund && { refunds: [{ refund }] }) };
}

const OFFERS = ['coupon', 'promotion_code'];

/**
 * Periods moved to subscription items, payments off the invoice, and prices under `pricing`. The single `coupon`, the
 * upcoming invoice and usage records went.
 */
export const basil: VersionChange<Api> = {
  version: '2025-03-31.basil',
  removes: {
    GetCreditNotesPreview: ['refund'],
    GetCreditNotesPreviewLines: ['refund'],
    GetInvoicesUpcoming: true,
    GetInvoicesUpcomingLines: true,
    GetSubscriptionItemsSubscriptionItemUsageRecordSummaries: true,
    PostCreditNotes: ['refund'],
    PostCustomers: OFFERS,
    PostCustomersCustomer: OFFERS,
    PostCustomersCustomerSubscriptions: OFFERS,
    PostCustomersCustomerSubscriptionsSubscriptionExposedId: OFFERS,
    PostInvoiceitems: ['price', 'unit_amount'],
    PostInvoiceitemsInvoiceitem: ['price', 'unit_amount'],
    PostInvoicesCreatePreview: ['coupon', 'schedule_details.phases.coupon'],
    PostInvoicesInvoiceLinesLineItemId: ['price'],
    PostPlans: ['aggregate_usage'],
    PostPrices: ['recurring.aggregate_usage'],
    PostSubscriptionItemsSubscriptionItemUsageRecords: true,
    PostSubscriptionSchedules: ['phases.coupon'],
    PostSubscriptionSchedulesSchedule: ['phases.coupon'],
    PostSubscriptions: OFFERS,
    PostSubscriptionsSubscriptionExposedId: OFFERS,
  },
  lift: {
    GetCreditNotesPreview: (call) => call.next({ query: withRefunds(call.query) }),
    GetCreditNotesPreviewLines: (call) => call.next({ query: withRefunds(call.query) }),
    PostCreditNotes: (call) => call.next({ body: withRefunds(call.body) }),
    PostCustomersCustomerSubscriptions: (call) => call.next({ body: withDiscounts(call, call.body) }),
    PostCustomersCustomerSubscriptionsSubscriptionExposedId: (call) =>
      call.next({ body: withDiscounts(call, call.body) }),
    PostInvoiceitems: (call) => call.next({ body: withPricing(call.body) }),
    PostInvoiceitemsInvoiceitem: (call) => call.next({ body: withPricing(call.body) }),
    PostInvoicesCreatePreview: (call) => call.next({ body: withDiscounts(call, call.body) }),
    PostInvoicesInvoiceLinesLineItemId: (call) => call.next({ body: withPricing(call.body) }),
    PostSubscriptionSchedules: (call) =>
      call.next({ body: { ...call.body, phases: call.body.phases?.map((phase) => withDiscounts(call, phase)) } }),
    PostSubscriptionSchedulesSchedule: (call) =>
      call.next({ body: { ...call.body, phases: call.body.phases?.map((phase) => withDiscounts(call, phase)) } }),
    PostSubscriptions: (call) => call.next({ body: withDiscounts(call, call.body) }),
    PostSubscriptionsSubscriptionExposedId: (call) => call.next({ body: withDiscounts(call, call.body) }),
  },
  lower: lowerToAcacia,
};
