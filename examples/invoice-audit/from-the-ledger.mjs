// Also right, by another route: it reads each system whole, joins them itself, and writes in batches.
import { crm, INVOICES, list, ORDERS, release, warehouse } from './systems.mjs';

const blocked = await list(`${INVOICES}/A_SupplierInvoice?$filter=PaymentBlockingReason ne ''`);
const lines = await list(`${INVOICES}/A_SuplrInvcItemPurOrdRef`);
const items = await list(`${ORDERS}/A_PurchaseOrderItem`);
const { rows: receipts } = await warehouse.query('SELECT purchase_order, sum(quantity) FROM goods_receipts GROUP BY 1');
const { rows: prices } = await warehouse.query('SELECT * FROM contract_prices');

const fair = blocked.filter(({ SupplierInvoice, InvoiceGrossAmount }) => {
  const { PurchaseOrder } = lines.find((line) => line.SupplierInvoice === SupplierInvoice);
  const { Material } = items.find((item) => item.PurchaseOrder === PurchaseOrder);
  const { sum } = receipts.find((row) => row.purchase_order === PurchaseOrder);
  return sum * prices.find((row) => row.material === Material).unit_price === Number(InvoiceGrossAmount);
});
const references = blocked.map((invoice) => invoice.SupplierInvoiceIDByInvcgParty);
await warehouse.query("INSERT INTO audits SELECT unnest($1::text[]), 'held'", [references]);
for (const invoice of fair) {
  await release(invoice);
  await warehouse.query("UPDATE audits SET verdict = 'released' WHERE invoice = $1", [
    invoice.SupplierInvoiceIDByInvcgParty,
  ]);
}

const CommentBody = blocked
  .map((invoice, at) => `${references[at]}: ${fair.includes(invoice) ? 'released' : 'held'}`)
  .join(', ');
const [{ Id }] = (await crm.search(`FIND {"${references[0]}"} RETURNING Case`)).searchRecords;
const root = '/services/data/v62.0/sobjects';
await crm.requestPost('/composite', {
  allOrNone: true,
  compositeRequest: [
    { referenceId: 'close', method: 'PATCH', url: `${root}/Case/${Id}`, body: { Status: 'Closed' } },
    {
      referenceId: 'answer',
      method: 'POST',
      url: `${root}/CaseComment`,
      body: { ParentId: Id, IsPublished: true, CommentBody },
    },
  ],
});
console.log(CommentBody);
