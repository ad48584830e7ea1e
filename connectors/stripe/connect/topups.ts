import type { Context, Handlers, Topup } from '../../../generated/stripe/index.js';
import { checkCurrency } from '../shared/money.js';
import { invalid } from '../shared/params.js';
import { settlementCurrency } from './exchange.js';
import { businessDaysAfter, post } from './ledger.js';
import { type BankFailure, bankFailureOf, numberOfToken } from './test-banks.js';
import { checkAmount } from './transfers.js';

const IMMEDIATE_SOURCE = 'tok_bypassPending';

function failureOfSource(context: Context, source: string | undefined): BankFailure | undefined {
  if (!source || source === IMMEDIATE_SOURCE || context.records.sources.get(source)) return undefined;
  const last4 = numberOfToken(source)?.slice(-4) ?? context.records.tokens.get(source)?.bank_account?.last4;
  if (last4) return bankFailureOf(last4);
  throw context.refuse('reference_not_found', { noun: 'source', id: source, param: 'source' });
}

function credit(context: Context, { id, amount, currency, description }: Topup): Topup {
  const transaction = post(context, { type: 'topup', source: id, amount, currency, description });
  return context.records.topups.transition(id, 'settle', { status: 'succeeded', balance_transaction: transaction.id });
}

export function topupArrives(context: Context, { id, ...failure }: { id: string } & Partial<BankFailure>): void {
  const topup = context.records.topups.get(id);
  if (topup?.status !== 'pending') return;
  if (failure.failure_code) context.records.topups.transition(id, 'settle', { status: 'failed', ...failure });
  else credit(context, topup);
}

export const topups: Handlers = {
  PostTopups: (call) => {
    const { amount, currency: code, source, payment_method, payment_method_options, ...rest } = call.body;
    checkAmount(call, amount);
    const currency = checkCurrency(call, code);
    if (settlementCurrency(call, currency) !== currency) {
      throw invalid(call, `This account cannot be topped up in ${currency}.`, 'currency');
    }
    call.noteUnused({ payment_method, payment_method_options });
    const failure = failureOfSource(call, source);

    const { topups } = call.records;
    const arrival = source === IMMEDIATE_SOURCE ? call.now : businessDaysAfter(call.now, 1);
    const built = topups.build({ amount, currency, expected_availability_date: arrival, initiated_by: 'user' });
    const topup = topups.create(topups.merge(built, rest));
    if (source === IMMEDIATE_SOURCE) return credit(call, topup);
    call.schedule(arrival, 'topupArrives', { id: topup.id, ...failure });
    return topup;
  },
};
