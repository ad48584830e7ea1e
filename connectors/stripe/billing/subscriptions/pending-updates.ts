// With payment_behavior=pending_if_incomplete, a change counts only once its invoice is paid.
import type { Context, Invoice, Subscription } from '../../../../generated/stripe/index.js';
import { voidInvoice } from '../invoices/lifecycle.js';
import { type Debit, debits } from './charges.js';
import { PAYMENT_WINDOW } from './create.js';
import { saveItems } from './items.js';
import { armRenewal, nextDue } from './renewal.js';

interface Snapshot {
  subscription: Subscription;
  debits: [item: string, debit: Debit][];
}

/** By subscription, the state that paying `invoice` brings about. */
const held = (context: Context) => context.table<Snapshot & { invoice: string }>('pending-updates');

export function snapshotOf(context: Context, subscription: Subscription): Snapshot {
  const found = subscription.items.data.flatMap(({ id }): Snapshot['debits'] => {
    const debit = debits(context).get(id);
    return debit ? [[id, debit]] : [];
  });
  return { subscription, debits: found };
}

function restore(context: Context, snapshot: Snapshot, pending_update: Subscription['pending_update']): Subscription {
  const { billing_cycle_anchor, items, status, trial_end, trial_start } = snapshot.subscription;
  for (const [item, debit] of snapshot.debits) debits(context).set(item, debit);
  return saveItems(context, snapshot.subscription, items.data, {
    billing_cycle_anchor,
    pending_update,
    status,
    trial_end,
    trial_start,
  });
}

/** Puts a subscription back as it was, and keeps the change for when its invoice is paid. */
export function holdUpdate(context: Context, before: Snapshot, invoice: Invoice): void {
  const old = before.subscription;
  const after = context.records.subscriptions.require(old.id);
  const superseded = held(context).get(old.id)?.invoice;
  held(context).set(old.id, { ...snapshotOf(context, after), invoice: invoice.id });
  if (superseded && context.records.invoices.get(superseded)?.status === 'open') voidInvoice(context, superseded);

  const expires_at = Math.min(context.now + PAYMENT_WINDOW, nextDue(old));
  restore(context, before, {
    ...{ cancel_at_period_end: null, discount: null, discounts: null, metadata: null, trial_from_plan: null },
    billing_cycle_anchor: after.billing_cycle_anchor === old.billing_cycle_anchor ? null : after.billing_cycle_anchor,
    expires_at,
    subscription_items: after.items.data,
    trial_end: after.trial_end === old.trial_end ? null : after.trial_end,
  });
  context.schedule(expires_at, 'paymentWindowCloses', invoice.id);
}

/** Applies the change that waited for this invoice if it was paid, and drops it otherwise. */
export function resolveUpdate(context: Context, subscription: Subscription, invoice: Invoice): void {
  const update = subscription.pending_update && held(context).get(subscription.id);
  if (update?.invoice !== invoice.id) return;
  held(context).delete(subscription.id);
  if (invoice.status === 'paid') armRenewal(context, restore(context, update, null));
  else context.records.subscriptions.update(subscription.id, { pending_update: null });
}
