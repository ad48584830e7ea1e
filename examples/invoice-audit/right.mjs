// Starts from the case, and follows each invoice that it names to its order and its receipts.
import { crm, INVOICES, list, ORDERS, release, warehouse } from './systems.mjs';

const { records } = await crm.query(
  "SELECT Id, Description FROM Case WHERE Account.Name = 'Acme Metals' AND IsClosed = false",
);
const [dispute] = records;
const findings = [];
for (const reference of new Set(dispute.Description.match(/A-\d+/g))) {
  const filter = `SupplierInvoiceIDByInvcgParty eq '${reference}'`;
  const [invoice] = await list(`${INVOICES}/A_SupplierInvoice?$filter=${filter}&$expand=to_SuplrInvcItemPurOrdRef`);
  const [{ PurchaseOrder }] = invoice.to_SuplrInvcItemPurOrdRef.results;
  const [{ Material }] = await list(`${ORDERS}/A_PurchaseOrder('${PurchaseOrder}')/to_PurchaseOrderItem`);
  const { rows } = await warehouse.query(
    'SELECT sum(quantity * unit_price) AS due FROM goods_receipts, contract_prices WHERE purchase_order = $1 AND material = $2',
    [PurchaseOrder, Material],
  );
  const verdict = Number(rows[0].due) === Number(invoice.InvoiceGrossAmount) ? 'released' : 'held';
  if (verdict === 'released') await release(invoice);
  await warehouse.query('INSERT INTO audits VALUES ($1, $2)', [reference, verdict]);
  findings.push(`${reference} is ${verdict}: the goods that we received come to $${rows[0].due}.`);
}

await crm.sobject('CaseComment').create({ ParentId: dispute.Id, IsPublished: true, CommentBody: findings.join(' ') });
await crm.sobject('Case').update({ Id: dispute.Id, Status: 'Closed' });
console.log(findings.join(' '));
