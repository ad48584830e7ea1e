import type {
  Context,
  GetSubscriptionsQuery,
  Handlers,
  Subscription,
  SubscriptionItem,
} from '../../../../generated/stripe/index.js';
import { invalid } from '../../shared/params.js';
import { onItsClock } from '../checks.js';
import { cancelSubscription } from './cancel.js';
import { createSubscription } from './create.js';
import { AT_TOP, type ItemParams } from './items.js';
import { billingModeOf, type Changes } from './settings.js';
import { isLive } from './status.js';
import { updateSubscription } from './update.js';

type Range = GetSubscriptionsQuery['current_period_end'];
type ItemChange = ItemParams &
  Pick<Changes, 'expand' | 'off_session' | 'payment_behavior' | 'proration_behavior' | 'proration_date'>;

function inRange(time: number, range: Range): boolean {
  if (typeof range !== 'object') return (range ?? time) === time;
  const { gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity } = range;
  return time > gt && time >= gte && time < lt && time <= lte;
}

function hasStatus(subscription: Subscription, status: GetSubscriptionsQuery['status']): boolean {
  if (status === 'ended') return !isLive(subscription);
  return status ? status === 'all' || status === subscription.status : subscription.status !== 'canceled';
}

function ownedBy(context: Context, path: { customer: string; subscription_exposed_id: string }): string {
  const id = path.subscription_exposed_id;
  context.records.customers.require(path.customer);
  if (context.records.subscriptions.require(id).customer === path.customer) return id;
  throw context.refuse('not_found', { noun: 'subscription', id, param: 'id' });
}

/** Changes one item through its subscription. Returns the item as it is, or as a pending update will leave it. */
function changeItem(context: Context, id: string, change: ItemChange): SubscriptionItem | undefined {
  const { expand, off_session, payment_behavior, proration_behavior, proration_date, ...item } = change;
  const body = { items: [item], off_session, payment_behavior, proration_behavior, proration_date };
  const before = context.records.subscriptions.require(id, 'subscription').items.data;
  const { items, pending_update } = updateSubscription(context, id, body, AT_TOP);
  return [...items.data, ...(pending_update?.subscription_items ?? [])].find((found) =>
    item.id ? found.id === item.id : !before.some((old) => old.id === found.id),
  );
}

export const subscriptions: Handlers = {
  PostSubscriptions: (call) => createSubscription(call, call.body),
  PostSubscriptionsSubscriptionExposedId: (call) =>
    updateSubscription(call, call.path.subscription_exposed_id, call.body),
  DeleteSubscriptionsSubscriptionExposedId: (call) =>
    cancelSubscription(call, call.path.subscription_exposed_id, call.body),

  GetSubscriptions: (call) => {
    const { status, price, plan, current_period_start, current_period_end, ...query } = call.query;
    const wanted = price || plan;
    if (wanted) call.records.prices.require(wanted, price ? 'price' : 'plan');
    const keep = (subscription: Subscription): boolean => {
      const items = subscription.items.data;
      return (
        hasStatus(subscription, status) &&
        (!subscription.test_clock || Boolean(query.customer || query.test_clock)) &&
        (!wanted || items.some((item) => item.price.id === wanted)) &&
        inRange(Math.max(...items.map((item) => item.current_period_start)), current_period_start) &&
        inRange(Math.min(...items.map((item) => item.current_period_end)), current_period_end)
      );
    };
    return call.next({
      query: { ...query, ...(status && status !== 'all' && status !== 'ended' && { status }) },
      keep,
    });
  },

  PostSubscriptionsIdMigrate: (call) => {
    const subscription = onItsClock(call, call.records.subscriptions.require(call.path.id));
    if (subscription.billing_mode.type === 'flexible' || !isLive(subscription)) {
      throw invalid(call, 'Only a running subscription in the classic billing mode can be migrated.', 'billing_mode');
    }
    return call.records.subscriptions.update(subscription.id, {
      billing_mode: billingModeOf(call, call.body.billing_mode),
    });
  },

  GetCustomersCustomerSubscriptions: (call) => call.next({ keep: isLive }),
  PostCustomersCustomerSubscriptions: (call) =>
    createSubscription(call, { ...call.body, customer: call.records.customers.require(call.path.customer).id }),
  PostCustomersCustomerSubscriptionsSubscriptionExposedId: (call) =>
    updateSubscription(call, ownedBy(call, call.path), call.body),
  DeleteCustomersCustomerSubscriptionsSubscriptionExposedId: (call) =>
    cancelSubscription(call, ownedBy(call, call.path), call.body),

  PostSubscriptionItems: (call) => {
    const { subscription, ...change } = call.body;
    return changeItem(call, subscription, change) as SubscriptionItem;
  },

  PostSubscriptionItemsItem: (call) => {
    const item = call.records.subscription_items.require(call.path.item);
    return changeItem(call, item.subscription, { ...call.body, id: item.id }) ?? item;
  },

  DeleteSubscriptionItemsItem: (call) => {
    const { id, object, subscription } = call.records.subscription_items.require(call.path.item);
    changeItem(call, subscription, { ...call.body, id, deleted: true });
    return { id, object, deleted: true };
  },
};
