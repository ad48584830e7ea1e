// Stripe's test bank accounts and debit cards. Only their last four digits are stored, and those tell them apart.
import type { ExternalAccount } from '../../../generated/stripe/index.js';

export interface BankFailure {
  readonly failure_code: string;
  readonly failure_message: string;
}

const FAILURES = [
  ['000111111116', 'noAccount', 'no_account', 'The bank account could not be found.'],
  ['000111111113', 'accountClosed', 'account_closed', 'The bank account has been closed.'],
  ['000222222227', 'insufficientFunds', 'insufficient_funds', 'The account has insufficient funds.'],
  ['000333333335', 'debitNotAuthorized', 'debit_not_authorized', 'The bank account does not allow debits.'],
  ['000444444440', 'invalidCurrency', 'invalid_currency', 'The bank cannot take this currency.'],
] as const;

export const GOOD_ACCOUNT = '000123456789';
export const TEST_ROUTING = '110000000';
/** Payouts to it succeed, unless they are instant. */
export const STANDARD_ONLY = '000888888883';
export const US_TEST_ACCOUNTS: readonly string[] = [
  GOOD_ACCOUNT,
  STANDARD_ONLY,
  '000999999991',
  ...FAILURES.map(([number]) => number),
];

const FAILING_CARD = '5572';

/** The account number behind a test token such as `btok_us_verified_noAccount`. */
export function numberOfToken(token: string): string | undefined {
  if (['btok_us', 'btok_us_verified'].includes(token)) return GOOD_ACCOUNT;
  return FAILURES.find(([, name]) => token === `btok_us_verified_${name}`)?.[0];
}

export function bankFailureOf(last4: string): BankFailure | undefined {
  const found = FAILURES.find(([number]) => number.endsWith(last4));
  return found && { failure_code: found[2], failure_message: found[3] };
}

export function payoutFailureOf({ object, last4 }: ExternalAccount): BankFailure | undefined {
  if (object === 'bank_account') return bankFailureOf(last4);
  const failure = { failure_code: 'could_not_process', failure_message: 'The bank could not process this payout.' };
  return last4 === FAILING_CARD ? failure : undefined;
}

/** The test cards that can receive payouts: number, token and brand. */
export const DEBIT_CARDS = [
  ['4000056655665556', 'tok_visa_debit', 'Visa'],
  ['4000056655665556', 'tok_visa_debit_us_transferSuccess', 'Visa'],
  ['4000056655665572', 'tok_visa_debit_us_transferFail', 'Visa'],
  ['5200828282828210', 'tok_mastercard_debit', 'MasterCard'],
  ['5200828282828210', 'tok_mastercard_debit_us_transferSuccess', 'MasterCard'],
  ['6011981111111113', 'tok_discover_debit_us_transferSuccess', 'Discover'],
] as const;
