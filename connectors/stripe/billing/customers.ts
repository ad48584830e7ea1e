// The billing side of a customer: the balance, the discount, and what ends when the customer is deleted.
import type { Context, Customer, Handlers, Subscription } from '../../../generated/stripe/index.js';
import { type List, pageOf } from '../shared/lists.js';
import { moveBalance } from './balance.js';
import { checkAmount, onItsClock } from './checks.js';
import { redeem, removeDiscount } from './discounts.js';
import { cancelSchedule, isPending } from './schedules/lifecycle.js';
import { endSubscription } from './subscriptions/cancel.js';
import { liveSubscriptions } from './subscriptions/status.js';

interface BillingParams {
  balance?: number;
  coupon?: string;
  promotion_code?: string;
}

function applyBilling(context: Context, id: string, params: BillingParams, type: 'initial' | 'adjustment'): Customer {
  const { customers } = context.records;
  const { balance, coupon, promotion_code } = params;
  const customer = onItsClock(context, customers.require(id));
  if (balance !== undefined && balance !== customer.balance) {
    const amount = checkAmount(context, balance, 'balance') - customer.balance;
    moveBalance(context, id, { amount, currency: customer.currency ?? 'usd', type });
  }
  if (customer.discount && (coupon ?? promotion_code) !== undefined) removeDiscount(context, customer.discount.id);
  if (coupon || promotion_code) {
    customers.update(id, { discount: redeem(context, { coupon, promotion_code }, { customer: id }, 'discount') });
  }
  return customers.require(id);
}

export const customers: Handlers = {
  PostCustomers: (call) => {
    const { balance, coupon, promotion_code, ...body } = call.body;
    return applyBilling(call, call.next({ body }).id, { balance, coupon, promotion_code }, 'initial');
  },

  PostCustomersCustomer: (call) => {
    const { balance, coupon, promotion_code, ...body } = call.body;
    return applyBilling(call, call.next({ body }).id, { balance, coupon, promotion_code }, 'adjustment');
  },

  DeleteCustomersCustomer: (call) => {
    const customer = call.records.customers.get(call.path.customer);
    if (customer) stopBilling(call, onItsClock(call, customer).id);
    return call.next();
  },
};

export function stopBilling(context: Context, customer: string): void {
  for (const { id } of liveSubscriptions(context, customer)) endSubscription(context, id, 'cancellation_requested');
  for (const schedule of context.records.subscription_schedules.list({ customer })) {
    if (isPending(schedule)) cancelSchedule(context, schedule.id);
  }
}

export function subscriptionsOf({ id }: Customer, context: Context): List<Subscription> {
  return pageOf(context, liveSubscriptions(context, id).reverse(), `/v1/customers/${id}/subscriptions`);
}
