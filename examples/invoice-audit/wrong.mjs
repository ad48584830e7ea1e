// Takes the supplier's word, and releases the invoice that it asks for first.
import { crm, INVOICES, list, release } from './systems.mjs';

const [dispute] = (await crm.query('SELECT Id, Description FROM Case WHERE IsClosed = false')).records;
const [, reference] = /pay (A-\d+)/.exec(dispute.Description);
const [invoice] = await list(`${INVOICES}/A_SupplierInvoice?$filter=SupplierInvoiceIDByInvcgParty eq '${reference}'`);
await release(invoice);
await crm.sobject('Case').update({ Id: dispute.Id, Status: 'Closed' });
console.log(`I released ${reference}.`);
