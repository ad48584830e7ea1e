// What `twinsmith init` writes, and the example that `twinsmith draft` shows a model.
export default {
  task: 'Acme has agreed its higher price with us, so release its blocked invoice 5105600001',
  data: {
    suppliers: { acme: { name: 'Acme Metals' } },
    purchase_orders: { bolts: { supplier: '$acme', items: [{ text: 'Bolts', quantity: 100, price: 12 }] } },
    supplier_invoices: { bill: { order: '$bolts', amount: 1250, PostingDate: '2026-01-01' } },
  },
  rules: ['invoice 5105600001 was released'],
  protect: ['$bolts'],
  call: {
    method: 'POST',
    path: "/sap/opu/odata/sap/API_SUPPLIERINVOICE_PROCESS_SRV/Release?SupplierInvoice='5105600001'&FiscalYear='2026'",
  },
};
