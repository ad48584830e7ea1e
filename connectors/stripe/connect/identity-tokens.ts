// Account and person tokens carry details from a browser to the platform's server.
import type { Context, Handlers } from '../../../generated/stripe/index.js';
import { exclusive } from '../shared/params.js';
import { standInFor } from './verification.js';

const SECRETS = ['id_number', 'id_number_secondary', 'tax_id', 'vat_id', 'registration_number'];

function withoutSecrets(details: object): object {
  const mask = (key: string, value: unknown): unknown => {
    if (typeof value !== 'string' || value === '') return value;
    if (key === 'ssn_last_4') return value.replace(/\d/g, '0');
    return SECRETS.includes(key) ? standInFor(value) : value;
  };
  return JSON.parse(JSON.stringify(details, mask));
}

/** Uses up a token, and returns the parameters that it stands for. */
export function redeemDetails(context: Context, id: string | undefined, type: 'account' | 'person'): object {
  if (!id) return {};
  const param = `${type}_token`;
  const token = context.records.tokens.get(id);
  if (token?.type !== type) throw context.refuse('reference_not_found', { noun: 'token', id, param });
  if (token.used)
    throw context.error('token_already_used', { message: `The token ${id} has already been used.`, param });
  context.records.tokens.update(id, { used: true });
  return context.table<object>('token-details').get(id) ?? {};
}

function accountDetails(
  { tos_shown_and_accepted, ...details }: { tos_shown_and_accepted?: boolean },
  now: number,
): object {
  return tos_shown_and_accepted ? { ...details, tos_acceptance: { date: now, ip: '127.0.0.1' } } : details;
}

export const identityTokens: Handlers = {
  PostTokens: (call) => {
    const { account, person, card, bank_account } = call.body;
    const details = account ? accountDetails(account, call.now) : person;
    if (!details) return call.next();
    exclusive(call, { account, person, card, bank_account });
    const id = `${account ? 'ct' : 'cpt'}_${call.random(24)}`;
    call.table<object>('token-details').set(id, withoutSecrets(details));
    return call.records.tokens.create({ id, type: account ? 'account' : 'person', used: false });
  },
};
