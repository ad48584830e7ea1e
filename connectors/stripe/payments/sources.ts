// The cards and bank accounts that a customer holds outside the Payment Methods API.
import type {
  BankAccount,
  Call,
  Card,
  Context,
  Customer,
  Handlers,
  PaymentSource,
  PostCustomersCustomerSourcesIdBody,
} from '../../../generated/stripe/index.js';
import { enterTestClock } from '../shared/clock.js';
import { type List, type PageQuery, pageOf } from '../shared/lists.js';
import { exclusive, invalid, required } from '../shared/params.js';
import { type BankParams, buildBankAccount, checkMicrodeposits } from './banks.js';
import { buildCard, type CardParams, checkExpiry, checked, checksOf, declineOf, methodOfCard } from './cards.js';
import { withoutBlanks } from './common.js';
import { savingError } from './declines.js';
import { remember } from './methods.js';
import { forgetDefault } from './saved-methods.js';
import { useToken } from './tokens.js';

export interface SourceParams {
  source?: string;
  card?: string | CardParams;
  bank_account?: string | BankParams;
}

type SourceCall = Context & { path: { customer: string; id: string } };

/** The card or bank account that one of these parameters gives, as a token or in full. It is not yet stored. */
export function sourceFrom(context: Context, params: SourceParams): Card | BankAccount | undefined {
  const { source, card, bank_account } = withoutBlanks(params);
  exclusive(context, { source, card, bank_account });
  if (typeof card === 'object') return buildCard(context, card);
  if (typeof bank_account === 'object') return buildBankAccount(context, bank_account);
  const id = source ?? card ?? bank_account;
  if (id === undefined) return undefined;
  const param = source ? 'source' : card ? 'card' : 'bank_account';
  const token = useToken(context, id, param);
  const held = token.card ?? token.bank_account;
  if (!held) throw invalid(context, `The token ${id} holds neither a card nor a bank account.`, param);
  return held;
}

/** Saves a source to a customer, as its default if it has none. */
export function addSource(
  context: Context,
  customer: string,
  given: Card | BankAccount,
  validate = true,
): PaymentSource {
  const { customers, payment_sources } = context.records;
  const method = given.object === 'card' && validate ? checked(methodOfCard(context, given, given.id)) : undefined;
  const decline = method && declineOf(method, 'save');
  if (decline) throw savingError(context, decline);
  if (given.status === 'verified') remember(context, given.id, { setUp: true });
  const source = payment_sources.create({ ...given, ...(method && checksOf(method)), customer });
  if (!customers.require(customer).default_source) customers.update(customer, { default_source: source.id });
  return source;
}

export function removeSource(context: Context, customer: string, id: string): void {
  context.records.payment_sources.delete(id);
  forgetDefault(context, customer, id);
}

export function sourcesOf(context: Context, customer: Customer, object?: string): PaymentSource[] {
  const all = context.records.payment_sources.list({ customer: customer.id }).reverse();
  // The default comes first.
  return all
    .filter((source) => source.object === (object || source.object))
    .sort((a, b) => Number(b.id === customer.default_source) - Number(a.id === customer.default_source));
}

function list<T extends PaymentSource>(
  call: Context & { path: { customer: string }; query: PageQuery },
  segment: string,
  object: string | undefined,
): List<T> {
  const customer = call.records.customers.require(call.path.customer);
  const found = sourcesOf(call, customer, object) as T[];
  return pageOf(call, found, `/v1/customers/${customer.id}/${segment}`, call.query);
}

function create(call: Context & Pick<Call<'PostCustomersCustomerSources'>, 'path' | 'body'>): PaymentSource {
  const { customers, payment_sources } = call.records;
  const { metadata, validate, alipay_account } = call.body;
  const customer = customers.require(call.path.customer);
  enterTestClock(call, customer.test_clock);
  call.noteUnused({ alipay_account });
  const given = required(call, sourceFrom(call, call.body), 'source');
  return addSource(call, customer.id, payment_sources.merge(given, { metadata }) as typeof given, validate);
}

function sourceInPath(call: SourceCall): PaymentSource {
  const customer = call.records.customers.require(call.path.customer);
  enterTestClock(call, customer.test_clock);
  const source = sourcesOf(call, customer).find(({ id }) => id === call.path.id);
  if (!source) throw call.refuse('not_found', { noun: 'source', id: call.path.id, param: 'id' });
  return source;
}

function update(call: SourceCall & { body: PostCustomersCustomerSourcesIdBody }): Card | BankAccount {
  const { payment_sources } = call.records;
  const source = sourceInPath(call);
  const { exp_month, exp_year } = call.body;
  const expiry =
    source.object === 'card' && (exp_month || exp_year)
      ? checkExpiry(call, exp_month || source.exp_month, exp_year || source.exp_year)
      : {};
  return payment_sources.update(source.id, payment_sources.merge(source, { ...call.body, ...expiry })) as Card;
}

function remove(call: SourceCall): { id: string; object: 'card'; deleted: true } {
  const { id, object } = sourceInPath(call);
  removeSource(call, call.path.customer, id);
  return { id, object: object as 'card', deleted: true };
}

function verify(call: SourceCall & { body: { amounts?: number[] } }): BankAccount {
  const source = sourceInPath(call);
  if (source.object !== 'bank_account') throw invalid(call, 'Only a bank account can be verified.');
  if (source.status === 'verified') throw invalid(call, 'This bank account has already been verified.');
  checkMicrodeposits(call, call.body);
  remember(call, source.id, { setUp: true });
  return call.records.payment_sources.update(source.id, { status: 'verified' }) as BankAccount;
}

export const sources: Handlers = {
  GetCustomersCustomerSources: (call) => list<Card>(call, 'sources', call.query.object),
  GetCustomersCustomerCards: (call) => list<Card>(call, 'cards', 'card'),
  GetCustomersCustomerBankAccounts: (call) => list<BankAccount>(call, 'bank_accounts', 'bank_account'),
  PostCustomersCustomerSources: create,
  PostCustomersCustomerCards: create,
  PostCustomersCustomerBankAccounts: create,
  PostCustomersCustomerSourcesId: update,
  PostCustomersCustomerCardsId: update,
  PostCustomersCustomerBankAccountsId: update,
  DeleteCustomersCustomerSourcesId: remove,
  DeleteCustomersCustomerCardsId: remove,
  DeleteCustomersCustomerBankAccountsId: remove,
  PostCustomersCustomerSourcesIdVerify: verify,
  PostCustomersCustomerBankAccountsIdVerify: verify,
};
