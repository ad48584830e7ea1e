// The books. A debit is positive and a credit negative, so the entries of each document sum to zero.
import type { Context, SupplierInvoice } from '../../generated/sap/index.js';
import { isPayable, money, sum } from './decimal.js';

export const ACCOUNTS = {
  inputTax: '12600000',
  payables: '21100000',
  goodsReceived: '21120000',
  priceDifferences: '52041000',
  freight: '65400000',
};

export type Posting = readonly [account: string, amount: bigint];

/** Books a document, or refuses one that does not balance. */
export function post(context: Context, invoice: SupplierInvoice, postings: readonly Posting[]): void {
  const { SupplierInvoice, CompanyCode, PostingDate, InvoicingParty, DocumentCurrency } = invoice;
  const amounts = postings.map(([, amount]) => amount);
  const odd = amounts.find((amount) => !isPayable(amount, DocumentCurrency));
  if (odd !== undefined) {
    const message = `${money(odd < 0n ? -odd : odd, DocumentCurrency)} has more decimal places than ${DocumentCurrency}.`;
    throw context.error('invalid_value', { message });
  }
  if (sum(amounts) !== 0n) {
    const [balance, debits, credits] = [
      amounts,
      amounts.filter((one) => one > 0n),
      amounts.filter((one) => one < 0n).map((one) => -one),
    ].map((values) => money(sum(values), DocumentCurrency));
    const message = `Balance not zero: ${balance} (debits ${debits}, credits ${credits}).`;
    throw context.error('balance_not_zero', { param: 'InvoiceGrossAmount', message });
  }
  for (const [GLAccount, amount] of postings.filter(([, amount]) => amount !== 0n)) {
    context.records.ledger_entries.create({
      SupplierInvoice,
      CompanyCode,
      PostingDate: PostingDate ?? undefined,
      GLAccount,
      Supplier: InvoicingParty,
      Amount: money(amount, DocumentCurrency),
      DocumentCurrency,
    });
  }
}
