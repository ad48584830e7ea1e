// A capability's id is its name, which accounts share, so it is no record: it is read from the account.
import type { Account, Capability, Context, Handlers } from '../../../generated/stripe/index.js';
import { emit } from '../events/emit.js';
import { invalid } from '../shared/params.js';
import { connectedAccount } from './platform.js';
import { blocksOnlyPayouts, isRecipient } from './requirements.js';
import { review } from './review.js';

type Statuses = Record<string, Capability['status'] | undefined>;

const requestTimes = (context: Context) => context.as(undefined).table<number>('capability-requests');
const statusesOf = (account: Account): Statuses => ({ ...account.capabilities });

function isCapability(context: Context, account: Account, name: string): boolean {
  // `merge` keeps only the names that the schema has, and would note any other.
  return Object.hasOwn(
    context.records.accounts.merge(account, { capabilities: { [name]: 'inactive' } }).capabilities ?? {},
    name,
  );
}

function capabilityOf(context: Context, account: Account, id: string): Capability {
  const status = statusesOf(account)[id] ?? 'unrequested';
  const requested = status !== 'unrequested';
  const { currently_due, eventually_due, pending_verification } = (requested && account.requirements) || {};
  const due = currently_due ?? [];
  const inactive = due.every(blocksOnlyPayouts) ? 'rejected.other' : 'requirements.fields_needed';
  return context.records.capabilities.build({
    id,
    account: account.id,
    future_requirements: { alternatives: [] },
    requested,
    requested_at: requested ? requestTimes(context).get(`${account.id}/${id}`) : null,
    requirements: {
      alternatives: [],
      currently_due: due,
      disabled_reason: status === 'inactive' ? inactive : status === 'pending' ? 'pending.review' : null,
      eventually_due: eventually_due ?? [],
      past_due: due,
      pending_verification: pending_verification ?? [],
    },
    status,
  });
}

export function announceCapabilities(context: Context, before: Account, after: Account): void {
  const was = statusesOf(before);
  for (const [name, status] of Object.entries(statusesOf(after))) {
    if (status === was[name]) continue;
    const details = { account: after.id, before: capabilityOf(context, before, name) };
    emit(context, 'capability.updated', capabilityOf(context, after, name), details);
  }
}

/** The account with capabilities requested or given up. `review` then gives them their status. */
export function withCapabilities(
  context: Context,
  account: Account,
  wishes: Record<string, boolean | undefined>,
  param: string,
): Account {
  const statuses = statusesOf(account);
  for (const [name, wanted] of Object.entries(wishes)) {
    if (!isCapability(context, account, name)) throw invalid(context, `Unknown capability: ${name}.`, param);
    if (wanted === false) delete statuses[name];
    if (!wanted || statuses[name]) continue;
    statuses[name] = 'inactive';
    requestTimes(context).set(`${account.id}/${name}`, context.now);
  }
  if (statuses.card_payments && isRecipient(account)) {
    throw invalid(context, 'An account under the recipient service agreement cannot have card_payments.', param);
  }
  return { ...account, capabilities: statuses as Account['capabilities'] };
}

function accountWith(context: Context, path: { account: string; capability: string }): Account {
  const account = connectedAccount(context, path.account);
  if (isCapability(context, account, path.capability)) return account;
  throw context.refuse('not_found', { noun: 'capability', id: path.capability, param: 'capability' });
}

export const capabilities: Handlers = {
  GetAccountsAccountCapabilities: (call) => {
    const account = connectedAccount(call, call.path.account);
    const data = Object.keys(statusesOf(account)).map((name) => capabilityOf(call, account, name));
    return { object: 'list', data, has_more: false, url: `/v1/accounts/${account.id}/capabilities` };
  },

  GetAccountsAccountCapabilitiesCapability: (call) =>
    capabilityOf(call, accountWith(call, call.path), call.path.capability),

  PostAccountsAccountCapabilitiesCapability: (call) => {
    const { account: id, capability } = call.path;
    const wishes = { [capability]: call.body.requested };
    call.records.accounts.update(id, withCapabilities(call, accountWith(call, call.path), wishes, 'requested'));
    return capabilityOf(call, review(call, id), capability);
  },
};
