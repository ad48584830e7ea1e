// What a customer owes (above zero) or has in credit (below), which the next invoice settles.
import type { Context, Customer, CustomerBalanceTransaction, Handlers } from '../../../generated/stripe/index.js';
import { checkCurrency } from '../shared/money.js';
import { checkAmount, onItsClock } from './checks.js';

type Movement = Pick<CustomerBalanceTransaction, 'amount' | 'currency' | 'type'> &
  Partial<Pick<CustomerBalanceTransaction, 'credit_note' | 'invoice'>>;

/** `customer.balance` is in the customer's own currency. Balances in others are kept here. */
const otherBalances = (context: Context) => context.table<Record<string, number>>('customer-balances');

export function balanceOf(context: Context, customer: Customer, currency: string): number {
  if ((customer.currency ?? currency) === currency) return customer.balance;
  return otherBalances(context).get(customer.id)?.[currency] ?? 0;
}

/** The first thing that a customer is billed for sets their currency. */
export function adoptCurrency(context: Context, customer: Customer, currency: string): void {
  if (!customer.currency) context.records.customers.update(customer.id, { currency });
}

export function moveBalance(context: Context, id: string, movement: Movement): CustomerBalanceTransaction {
  const { customers, customer_balance_transactions } = context.records;
  const { amount, currency } = movement;
  const customer = customers.require(id, 'customer');
  const balance = balanceOf(context, customer, currency) + amount;
  if ((customer.currency ?? currency) === currency) customers.update(id, { balance, currency });
  else otherBalances(context).set(id, { ...otherBalances(context).get(id), [currency]: balance });
  return customer_balance_transactions.create({ ...movement, customer: id, ending_balance: balance });
}

/** By currency, with credit above zero. */
export function creditBalances(customer: Customer, context: Context): Record<string, number> {
  const balances = {
    ...otherBalances(context).get(customer.id),
    ...(customer.currency && { [customer.currency]: customer.balance }),
  };
  return Object.fromEntries(Object.entries(balances).map(([currency, balance]) => [currency, 0 - balance]));
}

export const balanceTransactions: Handlers = {
  PostCustomersCustomerBalanceTransactions: (call) => {
    const { amount, currency, ...params } = call.body;
    const { customers, customer_balance_transactions: transactions } = call.records;
    const customer = onItsClock(call, customers.require(call.path.customer));
    const transaction = moveBalance(call, customer.id, {
      amount: checkAmount(call, amount, 'amount'),
      currency: checkCurrency(call, currency),
      type: 'adjustment',
    });
    return transactions.update(transaction.id, transactions.merge(transaction, params));
  },
};
