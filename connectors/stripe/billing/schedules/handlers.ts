import type {
  Context,
  Handlers,
  PostSubscriptionSchedulesBody,
  PostSubscriptionSchedulesScheduleBody,
  SubscriptionSchedule,
} from '../../../../generated/stripe/index.js';
import { idOf, invalid, required } from '../../shared/params.js';
import { checkAttached, checkTime, enterCustomer, noteAutomaticTax, onItsClock } from '../checks.js';
import { atTime, rehearsal } from '../rehearsal.js';
import { billingModeOf } from '../subscriptions/settings.js';
import { isLive } from '../subscriptions/status.js';
import {
  advanceSchedule,
  applyPhase,
  armSchedule,
  cancelSchedule,
  isPending,
  phaseAt,
  releaseSchedule,
  start,
} from './lifecycle.js';
import { phaseOf, phasesFrom, timeOf } from './phases.js';

type Settings = Pick<
  PostSubscriptionSchedulesScheduleBody,
  'default_settings' | 'end_behavior' | 'expand' | 'metadata' | 'pause_schedules'
>;

function withSettings(
  context: Context,
  schedule: SubscriptionSchedule,
  { pause_schedules, ...params }: Settings,
): SubscriptionSchedule {
  const { automatic_tax, billing_thresholds, default_payment_method } = params.default_settings ?? {};
  checkAttached(context, idOf(schedule.customer), {
    'default_settings[default_payment_method]': default_payment_method,
  });
  noteAutomaticTax(context, automatic_tax);
  context.noteUnused({
    pause_schedules: pause_schedules || undefined,
    billing_thresholds: billing_thresholds || undefined,
  });
  return context.records.subscription_schedules.merge(schedule, params);
}

/** Tries each phase that is still to come, so that one which cannot work is refused now and not when it starts. */
function checkPhases(context: Context, schedule: SubscriptionSchedule): void {
  const coming = schedule.phases.filter(({ end_date }) => end_date > context.now);
  if (coming.length === 0 && schedule.status === 'not_started')
    throw invalid(context, 'The last phase must end in the future.', 'phases');
  if (new Set(schedule.phases.map(({ currency }) => currency)).size > 1)
    throw invalid(context, 'All phases must have the same currency.', 'phases');
  for (const phase of coming)
    start(atTime(rehearsal(context), Math.max(context.now, phase.start_date)), schedule, phase);
}

export function createSchedule(context: Context, body: PostSubscriptionSchedulesBody): SubscriptionSchedule {
  const { billing_mode, customer: customerId, from_subscription, phases, start_date, ...settings } = body;
  const { subscription_schedules: schedules } = context.records;
  if (from_subscription) return fromSubscription(context, from_subscription, body);
  const customer = enterCustomer(context, customerId);
  const first = timeOf(context, required(context, start_date, 'start_date'));
  checkTime(context, first, 'start_date');
  const blank = schedules.build({
    billing_mode: billingModeOf(context, billing_mode),
    customer: customer.id,
    test_clock: idOf(customer.test_clock),
  });
  const schedule = schedules.create({
    ...withSettings(context, blank, settings),
    phases: phasesFrom(context, blank, required(context, phases, 'phases'), first),
  });
  checkPhases(context, schedule);
  if (first > context.now) armSchedule(context, schedule);
  return advanceSchedule(context, schedule.id);
}

function fromSubscription(context: Context, id: string, body: PostSubscriptionSchedulesBody): SubscriptionSchedule {
  const { subscriptions, subscription_schedules: schedules } = context.records;
  const param = 'from_subscription';
  const [other] =
    Object.entries(body).find(([name, value]) => value !== undefined && name !== param && name !== 'expand') ?? [];
  if (other) throw invalid(context, `You cannot set ${other} together with ${param}.`, other);
  const subscription = onItsClock(context, subscriptions.require(id, param));
  if (subscription.schedule) throw invalid(context, 'This subscription is already attached to a schedule.', param);
  if (!isLive(subscription) || subscription.status === 'incomplete' || subscription.status === 'paused') {
    throw invalid(context, `A subscription with the status ${subscription.status} cannot be given a schedule.`, param);
  }

  const {
    application_fee_percent,
    billing_mode,
    collection_method,
    customer,
    days_until_due,
    default_payment_method,
    description,
    on_behalf_of,
    test_clock,
    transfer_data,
  } = subscription;
  const phase = phaseOf(subscription);
  const schedule = schedules.create({
    ...{ billing_mode, customer, test_clock },
    current_phase: { start_date: phase.start_date, end_date: phase.end_date },
    default_settings: {
      application_fee_percent,
      collection_method,
      default_payment_method,
      description,
      invoice_settings: { days_until_due },
      on_behalf_of,
      transfer_data,
    },
    end_behavior: subscription.cancel_at === phase.end_date ? 'cancel' : 'release',
    phases: [phase],
    status: 'active',
    subscription: id,
  });
  subscriptions.update(id, { schedule: schedule.id });
  armSchedule(context, schedule);
  return schedule;
}

export function updateSchedule(
  context: Context,
  id: string,
  body: PostSubscriptionSchedulesScheduleBody,
): SubscriptionSchedule {
  const { phases: given, proration_behavior, ...settings } = body;
  const { subscription_schedules: schedules } = context.records;
  const before = onItsClock(context, schedules.require(id));
  if (!isPending(before)) throw invalid(context, `A schedule with the status ${before.status} cannot be updated.`);
  const param = 'phases[0][start_date]';
  const first = given && timeOf(context, required(context, given[0]?.start_date, param));
  checkTime(context, first, param);
  const phases = given && first !== undefined ? phasesFrom(context, before, given, first) : before.phases;
  const schedule = schedules.update(id, { ...withSettings(context, before, settings), phases });
  checkPhases(context, schedule);

  if (before.current_phase) {
    const { start_date } = before.current_phase;
    const running = phases.find((phase) => phase.start_date === start_date);
    if (!running) throw invalid(context, 'The start date of the current phase cannot be changed.', param);
    schedules.update(id, { current_phase: { start_date, end_date: running.end_date } });
    const changed = given ?? settings.default_settings ?? settings.end_behavior;
    if (changed && running === phaseAt(schedule, context.now))
      applyPhase(context, schedule, running, proration_behavior, false);
  }
  armSchedule(context, schedules.require(id));
  return advanceSchedule(context, id);
}

function entered(context: Context, id: string): string {
  return onItsClock(context, context.records.subscription_schedules.require(id)).id;
}

export const schedules: Handlers = {
  PostSubscriptionSchedules: (call) => createSchedule(call, call.body),
  PostSubscriptionSchedulesSchedule: (call) => updateSchedule(call, call.path.schedule, call.body),
  PostSubscriptionSchedulesScheduleCancel: (call) => cancelSchedule(call, entered(call, call.path.schedule), call.body),
  PostSubscriptionSchedulesScheduleRelease: (call) =>
    releaseSchedule(call, entered(call, call.path.schedule), call.body.preserve_cancel_date),

  GetSubscriptionSchedules: (call) => {
    const { scheduled, ...query } = call.query;
    return call.next({ query, keep: ({ status }: SubscriptionSchedule) => !scheduled || status === 'not_started' });
  },
};
