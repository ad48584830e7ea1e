# What SAP's metadata does not say. docs/profiles.md describes each key.
version: 1
include: [words.yaml]

auth:
  pattern: ^\S+$
  example: API_USER
  schemes: [{ type: basic }, { type: bearer }, { type: header, name: APIKey }]

names:
  suplr_invc_item_pur_ord_refs: supplier_invoice_items
  supplier_invoice_item_gl_accts: supplier_invoice_gl_items
  sales_order_item_pr_elements: sales_order_item_prices

byHand:
  records:
    # One line of an accounting document. A debit is positive, and a credit negative.
    ledger_entries:
      id: integer
      SupplierInvoice: string
      CompanyCode: string
      PostingDate: time
      GLAccount: string
      Supplier: string
      Amount: string
      DocumentCurrency: string

resources:
  business_partners:
    createdAt: CreationDate
  purchase_orders:
    createdAt: CreationDate
    updatedAt: LastChangeDateTime
    references: { Supplier: { to: [suppliers] } }
    defaults: { CompanyCode: "1710", PurchaseOrderType: NB, PurchasingOrganization: "1710", PurchasingGroup: "001" }
  sales_orders:
    createdAt: CreationDate
    references: { SoldToParty: { to: [customers] } }
    defaults: { SalesOrderType: OR, SalesOrganization: "1710", DistributionChannel: "10", OverallSDProcessStatus: A }
  supplier_invoices:
    # The twin never gives a number twice, so it names an invoice without its fiscal year.
    id: { field: SupplierInvoice, format: digits }
    references: { InvoicingParty: { to: [suppliers] } }
    # For tests alone: posted, blocked, released, cancelled or reversal. No answer shows it.
    undocumented: { State: posted }
    defaults: { SupplierInvoiceStatus: "5", AccountingDocumentType: RE }
  supplier_invoice_items:
    references: { SupplierInvoice: { to: [supplier_invoices] }, PurchaseOrder: { to: [purchase_orders] } }
  supplier_invoice_gl_items:
    references: { SupplierInvoice: { to: [supplier_invoices] } }
  supplier_invoice_taxes:
    references: { SupplierInvoice: { to: [supplier_invoices] } }
  ledger_entries:
    references: { SupplierInvoice: { to: [supplier_invoices] } }

operations:
  # A posted invoice is a debt in the books, and a released one is paid by the next payment run.
  createSupplierInvoice: { risk: destructive }
  Release: { kind: action, resource: supplier_invoices, id: SupplierInvoice, risk: destructive }
  Cancel: { kind: action, resource: supplier_invoices, id: SupplierInvoice, risk: destructive }
  releaseApprovalRequest: { kind: action, resource: sales_orders, id: SalesOrder, risk: write }
  rejectApprovalRequest: { kind: action, resource: sales_orders, id: SalesOrder, risk: destructive }

errors:
  envelope:
    error:
      code: "{{kind}}"
      message: { lang: en, value: "{{message}}" }
      innererror:
        errordetails: [{ code: "{{kind}}", message: "{{message}}", severity: error, target: "{{param}}" }]
  kinds:
    unknown_route: { status: 404, message: "No service found for the path {{path}}." }
    missing_credential: { status: 401, message: Logon failed. }
    invalid_credential: { status: 401, message: Logon failed. }
    missing_parameter: { status: 400, message: "Property {{param}} is required." }
    not_found: { status: 404, message: "Resource not found for {{noun}} {{id}}." }
    already_exists: { status: 400 }
  faults:
    rate_limit: { message: Too many requests. }
    server_error: { message: An exception was raised. }
    unavailable: { message: The service is not available. }
    lock_timeout: { status: 400, message: The document is currently being processed by another user. }
    expired_credential: { message: Logon failed. }
  codes:
    invalid_value: { status: 400 }
    partner_blocked: { status: 400 }
    balance_not_zero: { status: 400 }
    not_blocked: { status: 400 }
    already_reversed: { status: 400 }
    already_posted: { status: 400 }
    already_invoiced: { status: 400 }
    not_in_approval: { status: 400 }

handlers: []
