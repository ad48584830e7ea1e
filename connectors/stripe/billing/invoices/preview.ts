// The next invoice as it would be. The real rules run on a rehearsal, so a preview cannot drift from what is billed.
import type {
  Context,
  Invoice,
  PostInvoicesCreatePreviewBody,
  PostSubscriptionSchedulesBody,
  Subscription,
} from '../../../../generated/stripe/index.js';
import { emit } from '../../events/emit.js';
import { exclusive, idOf, invalid } from '../../shared/params.js';
import { enterCustomer, noteAutomaticTax } from '../checks.js';
import { atTime, rehearsal } from '../rehearsal.js';
import { createSchedule, updateSchedule } from '../schedules/handlers.js';
import { advanceSchedule } from '../schedules/lifecycle.js';
import { cancelNow } from '../subscriptions/cancel.js';
import { startSubscription } from '../subscriptions/create.js';
import { restart } from '../subscriptions/pause.js';
import { nextDue, renewIfDue } from '../subscriptions/renewal.js';
import { isLive, liveSubscriptions } from '../subscriptions/status.js';
import { revise } from '../subscriptions/update.js';
import { createInvoice } from './drafts.js';
import { createInvoiceItem, pendingItems, updateInvoiceItem } from './items.js';
import { linesOf } from './lines.js';

type Body = PostInvoicesCreatePreviewBody;

/** All the lines are embedded, since no later request can page through them. */
export function previewInvoice(context: Context, body: Body): Invoice {
  const { subscriptions, subscription_schedules } = context.records;
  const { automatic_tax, customer_account, customer_details, issuer, on_behalf_of, preview_mode } = body;
  exclusive(context, { subscription_details: body.subscription_details, schedule_details: body.schedule_details });
  context.noteUnused({
    customer_account,
    customer_details,
    issuer,
    on_behalf_of,
    preview_mode: preview_mode === 'recurring' || undefined,
  });
  noteAutomaticTax(context, automatic_tax);
  const named = body.subscription ? subscriptions.require(body.subscription, 'subscription') : undefined;
  const owner = named ?? (body.schedule ? subscription_schedules.require(body.schedule, 'schedule') : undefined);
  if (owner && body.customer && owner.customer !== body.customer)
    throw invalid(context, 'This belongs to another customer.', 'customer');

  const known = body.customer || (idOf(owner?.customer) ?? undefined);
  const anonymous = !known && (body.subscription_details ?? body.schedule_details ?? body.invoice_items) !== undefined;
  const rehearsed = rehearsal(context);
  const customer = anonymous ? rehearsed.records.customers.create().id : enterCustomer(context, known).id;
  for (const { invoiceitem, price, unit_amount, currency, ...item } of body.invoice_items ?? []) {
    const params = {
      ...item,
      pricing: { price },
      unit_amount_decimal: item.unit_amount_decimal ?? unit_amount?.toString(),
    };
    if (invoiceitem) updateInvoiceItem(rehearsed, invoiceitem, params);
    else createInvoiceItem(rehearsed, { ...params, customer, currency: currency ?? body.currency });
  }

  const draft =
    body.schedule || body.schedule_details
      ? ofSchedule(rehearsed, customer, body)
      : ofCustomer(rehearsed, customer, named, body);
  if (!draft)
    throw context.error('invoice_upcoming_none', { message: `No upcoming invoices for customer: ${customer}` });
  return {
    ...asPreview(rehearsed, draft, body.subscription_details?.proration_date),
    customer: anonymous ? null : customer,
  };
}

function ofCustomer(
  rehearsed: Context,
  customer: string,
  named: Subscription | undefined,
  body: Body,
): Invoice | undefined {
  const { subscription_details: details, discounts, currency } = body;
  if (named) return ofChange(rehearsed, named, body);
  if (details?.items) {
    const {
      billing_cycle_anchor: anchor,
      cancel_at,
      cancel_now,
      pause,
      proration_date,
      resume_at,
      start_date,
      billing_schedules,
      ...params
    } = details;
    rehearsed.noteUnused({ cancel_now, pause, proration_date, resume_at, billing_schedules });
    const billing_cycle_anchor =
      typeof anchor === 'object' ? anchor.timestamp : typeof anchor === 'number' ? anchor : undefined;
    const starting = atTime(rehearsed, Math.max(rehearsed.now, start_date ?? 0));
    const items = details.items.map((item) => ({ ...item, metadata: item.metadata || undefined }));
    const backdate_start_date = (start_date ?? Infinity) < rehearsed.now ? start_date : undefined;
    const created = {
      ...params,
      customer,
      currency,
      discounts,
      items,
      billing_cycle_anchor,
      backdate_start_date,
      cancel_at: cancel_at || undefined,
    };
    const { subscription, draft } = startSubscription(starting, created);
    return draft ?? nextInvoice(rehearsed, subscription.id);
  }
  const [soonest] = liveSubscriptions(rehearsed, customer).sort((a, b) => nextDue(a) - nextDue(b));
  const renewal = soonest && ofChange(rehearsed, soonest, body);
  if (renewal || pendingItems(rehearsed, customer).length === 0) return renewal;
  return createInvoice(rehearsed, { customer, currency, discounts, pending_invoice_items_behavior: 'include' });
}

function ofChange(
  rehearsed: Context,
  subscription: Subscription,
  { subscription_details: details = {}, discounts }: Body,
): Invoice | undefined {
  const { billing_cycle_anchor: anchor, billing_mode, cancel_now, pause, resume_at, start_date, ...params } = details;
  if (!isLive(subscription)) return undefined;
  rehearsed.noteUnused({ billing_mode, pause, start_date });
  if (cancel_now)
    return cancelNow(rehearsed, subscription, { invoice_now: true, prorate: params.proration_behavior !== 'none' });

  const type = typeof anchor === 'object' ? anchor.type : anchor;
  const billing_cycle_anchor = type === 'now' || type === 'unchanged' ? type : undefined;
  if (!billing_cycle_anchor) rehearsed.noteUnused({ billing_cycle_anchor: anchor });
  const draft = resume_at
    ? restart(rehearsed, subscription, { ...params, billing_cycle_anchor })
    : revise(rehearsed, subscription, { ...params, billing_cycle_anchor, discounts }).draft;
  return draft ?? nextInvoice(rehearsed, subscription.id);
}

function ofSchedule(
  rehearsed: Context,
  customer: string,
  { schedule: id, schedule_details: details = {}, subscription, discounts }: Body,
): Invoice | undefined {
  const { subscriptions, invoices } = rehearsed.records;
  const { billing_mode, proration_behavior, ...params } = details;
  rehearsed.noteUnused({ discounts });
  const existing = id || (subscription && createSchedule(rehearsed, { from_subscription: subscription }).id);
  const current = idOf(rehearsed.records.subscription_schedules.get(existing ?? '')?.subscription) ?? '';
  const billed = subscriptions.get(current)?.latest_invoice;
  const start_date = params.phases?.[0]?.start_date;
  const schedule = existing
    ? updateSchedule(rehearsed, existing, { ...params, proration_behavior })
    : createSchedule(rehearsed, {
        ...params,
        billing_mode,
        customer,
        start_date: start_date ?? 'now',
      } as PostSubscriptionSchedulesBody);

  const started = advanceSchedule(
    atTime(rehearsed, Math.max(rehearsed.now, schedule.phases[0]?.start_date ?? 0)),
    schedule.id,
  );
  const managed = subscriptions.get(idOf(started.subscription) ?? '');
  if (!managed) return undefined;
  return managed.latest_invoice && managed.latest_invoice !== billed
    ? invoices.get(idOf(managed.latest_invoice))
    : nextInvoice(rehearsed, managed.id);
}

/** Runs a subscription on to its next invoice. At most the end of a pause and of a phase come before it. */
function nextInvoice(rehearsed: Context, id: string): Invoice | undefined {
  const { subscriptions, invoices } = rehearsed.records;
  const billed = subscriptions.require(id).latest_invoice;
  for (let step = 0; step < 3; step++) {
    const due = nextDue(subscriptions.require(id));
    if (due === Infinity) return undefined;
    renewIfDue(atTime(rehearsed, Math.max(due, rehearsed.now)), id);
    const latest = idOf(subscriptions.require(id).latest_invoice);
    if (latest && latest !== billed) return invoices.get(latest);
  }
  return undefined;
}

function asPreview(rehearsed: Context, draft: Invoice, prorationDate?: number): Invoice {
  const id = `upcoming_${draft.id}`;
  const data = linesOf(rehearsed, draft).map((line) => ({
    ...line,
    id: line.id.replace('il_', 'il_tmp_'),
    invoice: id,
  }));
  const { parent } = draft;
  const dated = parent?.subscription_details &&
    prorationDate !== undefined && { ...parent.subscription_details, subscription_proration_date: prorationDate };
  return {
    ...draft,
    id,
    auto_advance: false,
    automatically_finalizes_at: null,
    billing_reason: 'upcoming',
    ending_balance: Math.min(0, draft.total + draft.starting_balance),
    lines: { ...draft.lines, data, has_more: false, url: `/v1/invoices/${id}/lines` },
    parent: dated ? { ...parent, subscription_details: dated } : parent,
  };
}

export function renewalNears(context: Context, { id, due }: { id: string; due: number }): void {
  const subscription = context.records.subscriptions.get(id);
  const announced = context.table<number>('announced-renewals');
  if (!subscription || nextDue(subscription) !== due || announced.get(id) === due) return;
  announced.set(id, due);
  const rehearsed = rehearsal(context);
  const draft = nextInvoice(rehearsed, id);
  if (draft) emit(context, 'invoice.upcoming', asPreview(rehearsed, draft));
}
