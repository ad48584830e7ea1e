import type { Account, Context, ExternalAccount, Handlers } from '../../../generated/stripe/index.js';
import { exclusive, invalid, required } from '../shared/params.js';
import { type DestinationInput, destinationFrom } from './destinations.js';
import { connectedAccount } from './platform.js';
import { review } from './review.js';
import { GOOD_ACCOUNT, TEST_ROUTING } from './test-banks.js';

function defaultFor(context: Context, account: string, currency: string | null): ExternalAccount | undefined {
  const all = context.records.external_accounts.list({ account });
  return all.find((one) => one.currency === currency && one.default_for_currency);
}

interface Addition {
  readonly param: string;
  /** It becomes the default for its currency, and the old default is deleted. */
  readonly replaces?: boolean;
  readonly default_for_currency?: boolean;
  readonly metadata?: object;
}

/** The first external account in a currency is the default for it. The caller reviews the account afterwards. */
export function addExternalAccount(
  context: Context,
  account: Account,
  input: DestinationInput,
  addition: Addition,
): ExternalAccount {
  const { external_accounts } = context.records;
  const draft = destinationFrom(context, account, input, addition.param);
  const old = defaultFor(context, account.id, draft.currency);
  const default_for_currency = Boolean(!old || addition.replaces || addition.default_for_currency);
  if (old && addition.replaces) external_accounts.delete(old.id);
  else if (old && default_for_currency) external_accounts.update(old.id, { default_for_currency: false });
  return external_accounts.create(
    external_accounts.merge(draft, { default_for_currency, metadata: addition.metadata }),
  );
}

export function addTestBank(context: Context, account: Account): void {
  const { country, default_currency: currency } = account;
  const bank = { account_number: GOOD_ACCOUNT, country, currency, routing_number: TEST_ROUTING };
  addExternalAccount(context, account, bank, { param: 'external_account' });
}

function requireExternal(context: Context, path: { account: string; id: string }): ExternalAccount {
  connectedAccount(context, path.account);
  const found = context.records.external_accounts.get(path.id);
  if (found?.account === path.account) return found;
  throw context.refuse('not_found', { noun: 'external account', id: path.id, param: 'id' });
}

const create: Handlers['PostAccountsAccountExternalAccounts'] = (call) => {
  const account = connectedAccount(call, call.path.account);
  const { external_account, bank_account, default_for_currency, metadata } = call.body;
  exclusive(call, { external_account, bank_account });
  const param = bank_account ? 'bank_account' : 'external_account';
  const input = required(call, external_account || bank_account, param);
  const added = addExternalAccount(call, account, input, { param, default_for_currency, metadata });
  review(call, account.id);
  return added;
};

const read: Handlers['GetAccountsAccountExternalAccountsId'] = (call) => requireExternal(call, call.path);

const update: Handlers['PostAccountsAccountExternalAccountsId'] = (call) => {
  const { id, currency, default_for_currency } = requireExternal(call, call.path);
  const wanted = call.body.default_for_currency;
  if (wanted === false && default_for_currency) {
    throw invalid(call, 'Make another external account the default for this currency instead.', 'default_for_currency');
  }
  const old = defaultFor(call, call.path.account, currency);
  if (wanted && old && old.id !== id) call.records.external_accounts.update(old.id, { default_for_currency: false });
  const updated = call.next();
  review(call, call.path.account);
  return updated;
};

const remove: Handlers['DeleteAccountsAccountExternalAccountsId'] = (call) => {
  const { currency, default_for_currency } = requireExternal(call, call.path);
  const account = connectedAccount(call, call.path.account);
  const alike = call.records.external_accounts.list({ account: account.id }).filter((one) => one.currency === currency);
  if (default_for_currency && (currency === account.default_currency || alike.length > 1)) {
    throw invalid(
      call,
      'You cannot delete the default external account for this currency. Make another the default first.',
    );
  }
  const notice = call.next();
  review(call, account.id);
  return notice;
};

export const externalAccounts: Handlers = {
  GetAccountsAccountExternalAccounts: (call) => {
    connectedAccount(call, call.path.account);
    return call.next();
  },
  PostAccountsAccountExternalAccounts: create,
  PostAccountsAccountBankAccounts: create,
  GetAccountsAccountExternalAccountsId: read,
  GetAccountsAccountBankAccountsId: read,
  PostAccountsAccountExternalAccountsId: update,
  PostAccountsAccountBankAccountsId: update,
  DeleteAccountsAccountExternalAccountsId: remove,
  DeleteAccountsAccountBankAccountsId: remove,
};
