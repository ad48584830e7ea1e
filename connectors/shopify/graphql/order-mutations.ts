import type {
  Context,
  DiscountParams,
  DraftOrderInput,
  DraftParams,
  FulfillmentOrder,
  FulfillmentTrackingInput,
  Handlers,
  Order,
  OrderCreateOrderInput,
  OrderCreateTaxLineInput,
  OrderParams,
  TaxParams,
  Tracking,
  TransactionParams,
} from '../../../generated/shopify/index.js';
import { completeDraft, createDraft, updateDraft } from '../rules/drafts.js';
import { cancelFulfillment, createFulfillment, track, updateTracking } from '../rules/fulfillments.js';
import { ledgerOf, settle, transact } from '../rules/ledger.js';
import {
  cancelOrder,
  closeOrder,
  createOrder,
  deleteOrder,
  markAsPaid,
  openOrder,
  updateOrder,
} from '../rules/orders.js';
import { createRefund } from '../rules/refunds.js';
import { uuid } from '../rules/webhooks.js';
import { gid, invalid } from '../shared/basics.js';
import { decimal } from '../shared/money.js';
import { customerIn, setMetafields } from './catalog-mutations.js';
import {
  draftNode,
  fulfillmentNode,
  orderById,
  orderNode,
  refundLinesIn,
  refundNode,
  transactionNode,
  workNode,
} from './order-nodes.js';
import { addressIn, attributesIn, idOf, lower, optionalId } from './values.js';

const KINDS = ['authorization', 'sale', 'capture', 'void', 'refund', 'suggested_refund'] as const;
const STATUSES = ['success', 'pending', 'failure', 'error'] as const;

const orderOf = (context: Context, id: string): Order => context.records.orders.require(idOf(context, 'Order', id));

function among<T extends string>(context: Context, param: string, words: readonly T[], word: string): T {
  const found = words.find((one) => one === word.toLowerCase());
  if (!found) throw invalid(context, param, `of ${word} is not supported`);
  return found;
}

const taxesIn = (list: OrderCreateTaxLineInput[] | null | undefined): TaxParams[] | undefined =>
  list?.map(({ title, rate, priceSet }) => ({ title, rate, price: priceSet?.shopMoney.amount }));

function discountsIn({ discountCode, shippingLines }: OrderCreateOrderInput): DiscountParams[] {
  const {
    itemFixedDiscountCode: fixed,
    itemPercentageDiscountCode: part,
    freeShippingDiscountCode: free,
  } = discountCode ?? {};
  if (fixed) return [{ code: fixed.code, amount: fixed.amountSet?.shopMoney.amount ?? 0 }];
  if (part) return [{ code: part.code, amount: part.percentage ?? 0, type: 'percentage' }];
  return free
    ? (shippingLines ?? []).map(({ priceSet }) => ({
        code: free.code,
        amount: priceSet.shopMoney.amount,
        type: 'shipping',
      }))
    : [];
}

function orderIn(context: Context, input: OrderCreateOrderInput): OrderParams {
  const { toAssociate, toUpsert } = input.customer ?? {};
  const id = optionalId(context, 'Customer', toAssociate?.id ?? toUpsert?.id ?? input.customerId);
  return {
    name: input.name ?? undefined,
    email: input.email,
    phone: input.phone,
    note: input.note,
    po_number: input.poNumber,
    tags: input.tags ?? undefined,
    note_attributes: attributesIn(input.customAttributes),
    currency: input.currency ?? undefined,
    test: input.test ?? undefined,
    taxes_included: input.taxesIncluded ?? undefined,
    source_name: input.sourceName ?? undefined,
    processed_at: timeIn(context, input.processedAt),
    financial_status: lower(input.financialStatus) ?? 'pending',
    fulfillment_status: lower(input.fulfillmentStatus),
    customer: id ? { id } : toUpsert ? customerIn(toUpsert) : toAssociate ? { email: toAssociate.email } : undefined,
    billing_address: addressIn(input.billingAddress),
    shipping_address: addressIn(input.shippingAddress),
    tax_lines: taxesIn(input.taxLines),
    discount_codes: discountsIn(input),
    line_items: input.lineItems?.map((line) => ({
      variant_id: optionalId(context, 'ProductVariant', line.variantId),
      title: line.title ?? undefined,
      price: line.priceSet?.shopMoney.amount,
      quantity: line.quantity,
      sku: line.sku,
      vendor: line.vendor,
      taxable: line.taxable ?? undefined,
      tax_lines: taxesIn(line.taxLines),
      properties: line.properties?.map(({ name, value }) => ({ name, value })),
    })),
    shipping_lines: input.shippingLines?.map(({ title, code, priceSet, taxLines }) => ({
      title,
      code,
      price: priceSet.shopMoney.amount,
      tax_lines: taxesIn(taxLines),
    })),
    transactions: input.transactions?.map((one) => ({
      kind: among(context, 'kind', KINDS, one.kind ?? 'sale'),
      status: among(context, 'status', STATUSES, one.status ?? 'success'),
      amount: one.amountSet.shopMoney.amount,
      gateway: one.gateway ?? undefined,
      authorization: one.authorizationCode,
    })),
  };
}

function timeIn(context: Context, text: string | null | undefined): string | undefined {
  if (!text) return undefined;
  if (Number.isNaN(Date.parse(text))) throw invalid(context, 'processed_at', 'is invalid');
  return new Date(text).toISOString().replace('.000', '');
}

function draftIn(context: Context, input: DraftOrderInput): DraftParams {
  const { shippingLine: shipping, appliedDiscount: discount } = input;
  const id = optionalId(context, 'Customer', input.purchasingEntity?.customerId ?? input.customerId);
  return {
    email: input.email,
    note: input.note,
    tags: input.tags ?? undefined,
    note_attributes: attributesIn(input.customAttributes),
    customer: id ? { id } : undefined,
    billing_address: addressIn(input.billingAddress),
    shipping_address: addressIn(input.shippingAddress),
    shipping_line: shipping && {
      title: shipping.title ?? '',
      price: shipping.priceWithCurrency?.amount ?? shipping.price ?? 0,
    },
    applied_discount: discount && {
      title: discount.title,
      value: discount.value,
      value_type: discount.valueType === 'PERCENTAGE' ? 'percentage' : 'fixed_amount',
    },
    line_items: input.lineItems?.map((line) => ({
      variant_id: optionalId(context, 'ProductVariant', line.variantId),
      title: line.title ?? undefined,
      price: (line.priceOverride ?? line.originalUnitPriceWithCurrency)?.amount ?? line.originalUnitPrice ?? undefined,
      quantity: line.quantity,
      sku: line.sku,
      properties: attributesIn(line.customAttributes),
    })),
  };
}

const trackingIn = (input: FulfillmentTrackingInput): Tracking => ({
  company: input.company,
  number: input.number ?? input.numbers?.[0],
  url: input.url ?? input.urls?.[0],
});

function transacted(context: Context, order: Order, params: TransactionParams) {
  const transaction = transact(context, order, params);
  settle(context, order.id);
  return { transaction: transactionNode(context, transaction) };
}

function workOf(context: Context, id: string): FulfillmentOrder {
  const work = context.records.fulfillment_orders.get(idOf(context, 'FulfillmentOrder', id));
  if (work) return work;
  throw context.error('not_found', {
    message: 'Fulfillment order does not exist.',
    extra: { code: 'FULFILLMENT_ORDER_NOT_FOUND' },
  });
}

export const orderMutations: Handlers = {
  MutationOrderCreate: (call) => {
    const inventory_behaviour = lower(call.body.options?.inventoryBehaviour);
    const order = createOrder(call, { ...orderIn(call, call.body.order), inventory_behaviour });
    setMetafields(call, 'order', order.id, call.body.order.metafields);
    return { order: orderNode(call, order) };
  },
  MutationOrderUpdate: (call) => {
    const {
      id,
      email,
      phone,
      note,
      poNumber: po_number,
      tags,
      customAttributes,
      shippingAddress,
      metafields,
    } = call.body.input;
    const order = updateOrder(call, idOf(call, 'Order', id), {
      ...{ email, phone, note, po_number },
      tags: tags ?? undefined,
      note_attributes: attributesIn(customAttributes),
      shipping_address: addressIn(shippingAddress),
    });
    setMetafields(call, 'order', order.id, metafields);
    return { order: orderNode(call, order) };
  },
  MutationOrderClose: (call) => ({ order: orderNode(call, closeOrder(call, idOf(call, 'Order', call.body.input.id))) }),
  MutationOrderOpen: (call) => ({ order: orderNode(call, openOrder(call, idOf(call, 'Order', call.body.input.id))) }),
  MutationOrderMarkAsPaid: (call) => ({
    order: orderNode(call, markAsPaid(call, idOf(call, 'Order', call.body.input.id))),
  }),
  MutationOrderDelete: (call) => {
    deleteOrder(call, idOf(call, 'Order', call.body.orderId));
    return { deletedId: call.body.orderId };
  },
  MutationOrderCancel: (call) => {
    const { orderId, reason, restock, refund, refundMethod } = call.body;
    const order = orderOf(call, orderId);
    const amount = decimal(refund || refundMethod?.originalPaymentMethodsRefund ? ledgerOf(call, order).net : 0);
    cancelOrder(call, order.id, { reason: lower(reason), restock, amount });
    const id = gid('Job', uuid(call));
    call.table('jobs').set(id, true);
    return { job: { id, done: false } };
  },

  MutationOrderCapture: (call) => {
    const { id, amount, parentTransactionId, currency } = call.body.input;
    const parent_id = idOf(call, 'OrderTransaction', parentTransactionId);
    return transacted(call, orderOf(call, id), { kind: 'capture', amount, parent_id, currency: currency ?? undefined });
  },
  MutationTransactionVoid: (call) => {
    const parent = call.records.transactions.require(idOf(call, 'OrderTransaction', call.body.parentTransactionId));
    return transacted(call, call.records.orders.require(parent.order_id), { kind: 'void', parent_id: parent.id });
  },
  MutationRefundCreate: (call) => {
    const { input } = call.body;
    const order = orderOf(call, input.orderId);
    const refund = createRefund(call, order, {
      note: input.note,
      currency: input.currency ?? undefined,
      shipping: { amount: input.shipping?.amount ?? undefined, full_refund: input.shipping?.fullRefund ?? undefined },
      refund_line_items: refundLinesIn(call, input.refundLineItems),
      transactions: input.transactions?.map(({ orderId, kind, amount, gateway, parentId }) => {
        if (orderId !== input.orderId) throw invalid(call, 'transactions', 'must be for the same order');
        return {
          kind: among(call, 'kind', KINDS, kind),
          amount,
          gateway,
          parent_id: optionalId(call, 'OrderTransaction', parentId),
        };
      }),
    });
    return { refund: refundNode(call, refund), order: orderById(call, order.id) };
  },

  MutationFulfillmentCreate: (call) => {
    const { lineItemsByFulfillmentOrder, trackingInfo } = call.body.fulfillment;
    const fulfillment = createFulfillment(call, {
      tracking_info: trackingIn(trackingInfo ?? {}),
      line_items_by_fulfillment_order: lineItemsByFulfillmentOrder.map((part) => ({
        fulfillment_order_id: idOf(call, 'FulfillmentOrder', part.fulfillmentOrderId),
        fulfillment_order_line_items: part.fulfillmentOrderLineItems?.map(({ id, quantity }) => ({
          id: idOf(call, 'FulfillmentOrderLineItem', id),
          quantity,
        })),
      })),
    });
    return { fulfillment: fulfillmentNode(call, fulfillment) };
  },
  MutationFulfillmentCancel: (call) => {
    const id = idOf(call, 'Fulfillment', call.body.id);
    if (!call.records.fulfillments.get(id)) throw call.error('not_found', { message: 'Fulfillment not found.' });
    return { fulfillment: fulfillmentNode(call, cancelFulfillment(call, id)) };
  },
  MutationFulfillmentTrackingInfoUpdate: (call) => ({
    fulfillment: fulfillmentNode(
      call,
      updateTracking(call, idOf(call, 'Fulfillment', call.body.fulfillmentId), trackingIn(call.body.trackingInfoInput)),
    ),
  }),
  MutationFulfillmentOrderHold: (call) => {
    const work = workOf(call, call.body.id);
    if (work.status === 'closed') throw invalid(call, 'base', 'A closed fulfillment order cannot be put on hold.');
    const { reason, reasonNotes: reason_notes = null } = call.body.fulfillmentHold;
    const fulfillment_holds = [...work.fulfillment_holds, { reason: reason.toLowerCase(), reason_notes }];
    return {
      fulfillmentOrder: workNode(call, track(call, { ...work, fulfillment_holds })),
      remainingFulfillmentOrder: null,
    };
  },
  MutationFulfillmentOrderReleaseHold: (call) => ({
    fulfillmentOrder: workNode(call, track(call, { ...workOf(call, call.body.id), fulfillment_holds: [] })),
  }),

  MutationDraftOrderCreate: (call) => ({
    draftOrder: draftNode(call, createDraft(call, draftIn(call, call.body.input))),
  }),
  MutationDraftOrderUpdate: (call) => ({
    draftOrder: draftNode(
      call,
      updateDraft(call, idOf(call, 'DraftOrder', call.body.id), draftIn(call, call.body.input)),
    ),
  }),
  MutationDraftOrderComplete: (call) => ({
    draftOrder: draftNode(
      call,
      completeDraft(call, idOf(call, 'DraftOrder', call.body.id), call.body.paymentPending === true),
    ),
  }),
  MutationDraftOrderDelete: (call) => {
    call.records.draft_orders.delete(idOf(call, 'DraftOrder', call.body.input.id));
    return { deletedId: call.body.input.id };
  },
};
