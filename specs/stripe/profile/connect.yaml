version: 1

resources:
  accounts:
    id: { prefix: acct_, length: 16 }
    undocumented: { external_accounts.total_count: 0 }
    defaults:
      charges_enabled: false
      country: US
      default_currency: usd
      details_submitted: false
      external_accounts: { url: "/v1/accounts/{{id}}/external_accounts" }
      payouts_enabled: false
      type: standard
  application_fees:
    id: { prefix: fee_ }
    undocumented: { refunds.total_count: 0 }
    defaults: { currency: usd, refunds.url: "/v1/application_fees/{{id}}/refunds" }
  balance_transactions: { id: { prefix: txn_ }, indexes: [available_on], defaults: { balance_type: payments } }
  external_accounts: { id: { prefix: ba_ }, variant: bank_account, defaults: { country: US, currency: usd } }
  fee_refunds: { id: { prefix: fr_ }, defaults: { currency: usd } }
  payouts:
    id: { prefix: po_ }
    defaults: { method: standard, reconciliation_status: not_applicable, source_type: card, trace_id: { status: pending }, type: bank_account }
  persons: { id: { prefix: person_ } }
  topups: { id: { prefix: tu_ } }
  transfer_reversals: { id: { prefix: trr_ }, defaults: { currency: usd } }
  transfers:
    id: { prefix: tr_ }
    undocumented: { reversals.total_count: 0 }
    defaults: { reversals.url: "/v1/transfers/{{id}}/reversals", source_type: card }

machines:
  payouts:
    states: [pending, in_transit, paid, failed, canceled]
    transitions:
      cancel: { from: [pending], to: [canceled] }
      send: { from: [pending], to: [in_transit], internal: true }
      settle: { from: [pending, in_transit], to: [paid, failed], internal: true }
  topups:
    initial: pending
    transitions:
      settle: { from: [pending], to: [succeeded, failed], internal: true }
      cancel: { from: [pending], to: [canceled] }

operations:
  # Its `amount` is the refund's, and must not be written to the fee.
  POST /v1/application_fees/{id}/refund: { kind: touch }

errors:
  codes:
    country_unsupported: {}
    instant_payouts_unsupported: {}
    invalid_card_type: {}
    payouts_not_allowed: {}
    routing_number_invalid: {}
    insufficient_capabilities_for_transfer: {}
