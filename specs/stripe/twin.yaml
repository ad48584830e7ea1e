# What Stripe's spec does not say. docs/profiles.md describes each key.
version: 1

names:
  people: persons
  test_helpers_test_clocks: test_clocks

auth:
  pattern: ^(sk|rk|pk)_test_\S+$
  example: sk_test_123

conventions:
  newestFirst: true
  expand: { param: expand, maxDepth: 4 }
  maps:
    metadata: { maxKeys: 50, maxKeyLength: 40, maxValueLength: 500 }
  idempotency:
    header: Idempotency-Key
    methods: [POST]
    maxLength: 255
    keepSeconds: 86400
    replayHeader: Idempotent-Replayed
  requestId: { header: Request-Id, prefix: req_ }

paging: { defaultLimit: 10, maxLimit: 100 }

errors:
  envelope:
    error: { code: "{{code}}", message: "{{message}}", param: "{{param}}", type: "{{type}}" }
  type: invalid_request_error
  kinds:
    unknown_route: { status: 404, message: "Unrecognized request URL ({{method}}: {{path}})." }
    missing_credential: { status: 401, message: You did not provide an API key. }
    invalid_credential: { status: 401, message: Invalid API Key provided. }
    malformed_request: { status: 400, message: "Invalid request: {{reason}}." }
    request_too_large: { status: 400, message: "Invalid request: {{reason}}." }
    missing_parameter: { status: 400, code: parameter_missing, message: "Missing required param: {{param}}." }
    unknown_parameter: { status: 400, code: parameter_unknown, message: "Received unknown parameter: {{param}}" }
    empty_parameter:
      status: 400
      code: parameter_invalid_empty
      message: "You passed an empty string for '{{param}}', which cannot be unset."
    invalid_integer: { status: 400, code: parameter_invalid_integer, message: "Invalid integer: {{value}}" }
    invalid_parameter: { status: 400, message: "Invalid {{param}}: {{reason}}" }
    not_found: { status: 404, code: resource_missing, message: "No such {{noun}}: '{{id}}'" }
    reference_not_found: { status: 400, code: resource_missing, message: "No such {{noun}}: '{{id}}'" }
    already_exists: { status: 400, code: resource_already_exists, message: "This {{noun}} already exists: '{{id}}'" }
    forbidden_transition:
      status: 400
      message: "You cannot {{verb}} this {{noun}} because it has a status of {{state}}. Its status must be one of: {{from}}."
    not_expandable: { status: 400, message: "This property cannot be expanded ({{value}})." }
    idempotency_conflict:
      status: 400
      type: idempotency_error
      message: "The idempotency key '{{key}}' was first used with other parameters."
    internal: { status: 500, type: api_error }
  codes:
    account_invalid: { status: 403 }
    account_number_invalid: {}
    amount_too_large: {}
    amount_too_small: {}
    authentication_required: { status: 402, type: card_error, message: Your card requires authentication. }
    balance_insufficient: {}
    card_declined: { status: 402, type: card_error, message: Your card was declined. }
    charge_already_captured: {}
    charge_already_refunded: {}
    charge_disputed: {}
    charge_expired_for_capture: {}
    coupon_expired: {}
    customer_max_subscriptions: {}
    email_invalid: {}
    expired_card: { status: 402, type: card_error, message: Your card has expired. }
    idempotency_key_in_use: { status: 409 }
    incorrect_cvc: { status: 402, type: card_error, message: Your card's security code is incorrect. }
    incorrect_number: { status: 402, type: card_error, message: Your card number is incorrect. }
    incorrect_zip: { status: 402, type: card_error, message: Your card's postal code is incorrect. }
    invalid_cvc: { status: 402, type: card_error }
    invalid_expiry_month: { status: 402, type: card_error }
    invalid_expiry_year: { status: 402, type: card_error }
    invoice_no_customer_line_items: {}
    invoice_not_editable: {}
    invoice_upcoming_none: { status: 404 }
    lock_timeout: { status: 429 }
    parameter_invalid_empty: {}
    parameter_invalid_integer: {}
    parameter_missing: {}
    parameter_unknown: {}
    parameters_exclusive: {}
    payment_intent_authentication_failure: {}
    payment_intent_unexpected_state: {}
    payment_method_unexpected_state: {}
    processing_error: { status: 402, type: card_error, message: An error occurred while processing your card. }
    rate_limit: { status: 429 }
    resource_already_exists: {}
    resource_missing: { status: 404 }
    setup_intent_authentication_failure: {}
    setup_intent_unexpected_state: {}
    status_transition_invalid: {}
    tax_id_invalid: {}
    token_already_used: {}
    url_invalid: {}

defaults:
  metadata: {}
  active: true

# An id has 24 characters after its prefix unless `length` says otherwise.
resources:
  accounts:
    id: { prefix: acct_, length: 16 }
    defaults:
      charges_enabled: false
      country: US
      default_currency: usd
      details_submitted: false
      external_accounts: { url: "/v1/accounts/{{id}}/external_accounts" }
      payouts_enabled: false
      type: standard
  apple_pay_domains: { id: { prefix: apwc_ } }
  application_fees:
    id: { prefix: fee_ }
    defaults: { currency: usd, refunds.url: "/v1/application_fees/{{id}}/refunds" }
  apps_secrets: { id: { prefix: appsecret_, length: 30 } }
  balance:
    defaults:
      available: [{ amount: 0, currency: usd, source_types: { card: 0 } }]
      pending: [{ amount: 0, currency: usd, source_types: { card: 0 } }]
  balance_transactions: { id: { prefix: txn_ } }
  billing_meter_event_summaries: { id: { prefix: mtrusg_ } }
  billing_meters: { id: { prefix: mtr_ } }
  billing_portal_configurations: { id: { prefix: bpc_ } }
  billing_portal_sessions:
    id: { prefix: bps_ }
    defaults: { url: "https://billing.stripe.com/p/session/test_{{random:48}}" }
  charges:
    id: { prefix: ch_ }
    includable: [refunds]
    defaults:
      billing_details.address: {}
      captured: true
      currency: usd
      fraud_details: {}
      paid: true
      receipt_url: "https://pay.stripe.com/receipts/payment/{{random:48}}"
      refunds: { url: "/v1/charges/{{id}}/refunds" }
  checkout_sessions:
    id: { prefix: cs_test_, length: 58 }
    includable: [line_items]
    defaults:
      mode: payment
      payment_method_options: {}
      payment_method_types: [card]
      payment_status: unpaid
      phone_number_collection: { enabled: false }
      total_details: { amount_discount: 0, amount_shipping: 0, amount_tax: 0 }
      ui_mode: hosted
      url: "https://checkout.stripe.com/c/pay/{{id}}"
  climate_orders: { id: { prefix: climorder_ } }
  climate_products: { id: { prefix: climsku_ } }
  climate_suppliers: { id: { prefix: climsup_ } }
  confirmation_tokens: { id: { prefix: ctoken_ } }
  coupons:
    id: { namedBy: either, length: 8 }
    includable: [applies_to, currency_options]
    defaults: { duration: once, valid: true }
  credit_note_line_items: { id: { prefix: cnli_ } }
  credit_notes:
    id: { prefix: cn_ }
    defaults:
      currency: usd
      effective_at: "{{now}}"
      lines.url: "/v1/credit_notes/{{id}}/lines"
      pdf: "https://pay.stripe.com/credit_notes/test_{{random:48}}/pdf"
      type: pre_payment
  customer_balance_transactions: { id: { prefix: cbtxn_ }, defaults: { type: adjustment } }
  customer_cash_balance_transactions: { id: { prefix: ccsbtxn_ }, defaults: { type: funded } }
  customers:
    id: { prefix: cus_, length: 14 }
    tombstone: true
    includable: [cash_balance, invoice_credit_balance, sources, subscriptions, tax, tax_ids]
    defaults:
      balance: 0
      delinquent: false
      invoice_credit_balance: {}
      invoice_prefix: "{{hex:8}}"
      invoice_settings: {}
      next_invoice_sequence: 1
      preferred_locales: []
      sources: { url: "/v1/customers/{{id}}/sources" }
      subscriptions: { url: "/v1/customers/{{id}}/subscriptions" }
      tax: { automatic_tax: unrecognized_location }
      tax_exempt: none
      tax_ids: { url: "/v1/customers/{{id}}/tax_ids" }
  discounts: { id: { prefix: di_ }, createdAt: start }
  disputes: { id: { prefix: dp_ }, defaults: { currency: usd, reason: general } }
  entitlements_active_entitlements: { id: { prefix: ent_ } }
  entitlements_features: { id: { prefix: feat_ } }
  ephemeral_keys: { id: { prefix: ephkey_ }, defaults: { secret: "ek_test_{{random:48}}" } }
  events: { id: { prefix: evt_ } }
  external_accounts: { id: { prefix: ba_ }, variant: bank_account, defaults: { country: US, currency: usd } }
  fee_refunds: { id: { prefix: fr_ }, defaults: { currency: usd } }
  file_links: { id: { prefix: link_ }, defaults: { url: "https://files.stripe.com/links/{{random:48}}" } }
  files:
    id: { prefix: file_ }
    defaults:
      links: { url: "/v1/file_links?file={{id}}" }
      url: "https://files.stripe.com/v1/files/{{id}}/contents"
  financial_connections_account_owners: { id: { prefix: fcaown_ } }
  financial_connections_accounts: { id: { prefix: fca_ } }
  financial_connections_sessions:
    id: { prefix: fcsess_ }
    defaults:
      accounts.url: /v1/financial_connections/accounts
      client_secret: "fcsess_client_secret_{{random:24}}"
  financial_connections_transactions: { id: { prefix: fctxn_ } }
  forwarding_requests: { id: { prefix: fwdreq_ } }
  identity_verification_reports: { id: { prefix: vr_ } }
  identity_verification_sessions:
    id: { prefix: vs_ }
    includable: [verified_outputs]
    defaults: { client_secret: "{{id}}_secret_{{random:25}}" }
  invoice_items:
    id: { prefix: ii_ }
    createdAt: date
    defaults: { currency: usd, discountable: true, discounts: [], quantity: 1, tax_rates: [] }
  invoices:
    id: { prefix: in_ }
    references: { default_payment_method: &any-payment-method { to: [payment_methods] } }
    defaults:
      account_country: US
      auto_advance: false
      billing_reason: manual
      collection_method: charge_automatically
      currency: usd
      customer_tax_exempt: none
      customer_tax_ids: []
      issuer: { type: self }
      lines.url: "/v1/invoices/{{id}}/lines"
      subtotal_excluding_tax: 0
      total_discount_amounts: []
      total_excluding_tax: 0
  issuing_authorizations: { id: { prefix: iauth_ }, defaults: { currency: usd, merchant_currency: usd } }
  issuing_cardholders: { id: { prefix: ich_ }, defaults: { type: individual } }
  issuing_cards: { id: { prefix: ic_ }, includable: [cvc, number], defaults: { brand: Visa } }
  issuing_disputes: { id: { prefix: idp_ }, defaults: { currency: usd } }
  issuing_personalization_designs: { id: { prefix: ipcd_, length: 14 } }
  issuing_physical_bundles: { id: { prefix: ics_, length: 14 } }
  issuing_settlements: { id: { prefix: ise_ } }
  issuing_tokens: { id: { prefix: intok_ } }
  issuing_transactions: { id: { prefix: ipi_ }, defaults: { currency: usd, merchant_currency: usd } }
  items: { id: { prefix: li_ }, noun: line item }
  line_items: { id: { prefix: il_ } }
  mandates: { id: { prefix: mandate_ } }
  payment_intents:
    id: { prefix: pi_ }
    # Unchecked, because test tokens such as pm_card_visa name no stored record.
    references: { payment_method: *any-payment-method }
    defaults:
      amount_capturable: 0
      amount_details: { tip: {} }
      amount_received: 0
      capture_method: automatic_async
      client_secret: "{{id}}_secret_{{random:25}}"
      confirmation_method: automatic
      payment_method_options: &card-options { card: { request_three_d_secure: automatic } }
      payment_method_types: [card]
  payment_links:
    id: { prefix: plink_ }
    includable: [line_items]
    defaults: { currency: usd, customer_creation: if_required, url: "https://buy.stripe.com/test_{{random:18}}" }
  payment_method_configurations: { id: { prefix: pmc_ } }
  payment_method_domains: { id: { prefix: pmd_ }, defaults: { enabled: true } }
  payment_methods: { id: { prefix: pm_ }, defaults: { allow_redisplay: unspecified, type: card } }
  payment_sources: { id: { prefix: card_ }, noun: source, variant: card }
  payouts:
    id: { prefix: po_ }
    defaults: { method: standard, reconciliation_status: not_applicable, source_type: card, type: bank_account }
  persons: { id: { prefix: person_ } }
  plans:
    id: { namedBy: either, prefix: plan_, length: 14 }
    includable: [tiers]
    defaults: { billing_scheme: per_unit, interval_count: 1, usage_type: licensed }
  prices:
    id: { prefix: price_ }
    includable: [currency_options, tiers]
    defaults:
      billing_scheme: per_unit
      recurring.interval_count: 1
      recurring.usage_type: licensed
      tax_behavior: unspecified
      type: one_time
  product_features: { id: { prefix: prodft_ } }
  products: { id: { namedBy: either, prefix: prod_, length: 14 } }
  promotion_codes: { id: { prefix: promo_ }, defaults: { code: "{{hex:8}}" } }
  quotes:
    id: { prefix: qt_ }
    includable: [line_items]
    defaults: { collection_method: charge_automatically }
  radar_early_fraud_warnings: { id: { prefix: issfr_ } }
  radar_value_list_items: { id: { prefix: rsli_ }, defaults: { created_by: API } }
  radar_value_lists:
    id: { prefix: rsl_ }
    defaults: { created_by: API, item_type: string, list_items.url: "/v1/radar/value_list_items?value_list={{id}}" }
  refunds: { id: { prefix: re_ }, defaults: { currency: usd } }
  reporting_report_runs: { id: { prefix: frr_ }, defaults: { status: pending } }
  reviews: { id: { prefix: prv_ }, defaults: { open: true } }
  scheduled_query_runs: { id: { prefix: sqr_ } }
  setup_attempts: { id: { prefix: setatt_ } }
  setup_intents:
    id: { prefix: seti_ }
    references: { payment_method: *any-payment-method }
    defaults:
      client_secret: "{{id}}_secret_{{random:31}}"
      payment_method_options: *card-options
      payment_method_types: [card]
      usage: off_session
  shipping_rates: { id: { prefix: shr_ }, defaults: { tax_behavior: unspecified } }
  source_mandate_notifications: { id: { prefix: srcmn_ } }
  source_transactions: { id: { prefix: srctxn_ } }
  sources:
    id: { prefix: src_ }
    defaults: { client_secret: "src_client_secret_{{random:24}}", flow: none, status: chargeable }
  subscription_items: { id: { prefix: si_, length: 14 }, defaults: { quantity: 1, tax_rates: [] } }
  subscription_schedules: { id: { prefix: sub_sched_ }, defaults: { end_behavior: release } }
  subscriptions:
    id: { prefix: sub_ }
    references: { default_payment_method: *any-payment-method }
    defaults:
      cancellation_details: {}
      collection_method: charge_automatically
      currency: usd
      default_tax_rates: []
      items.url: "/v1/subscription_items?subscription={{id}}"
      payment_settings: { save_default_payment_method: "off" }
      trial_settings: { end_behavior: { missing_payment_method: create_invoice } }
  tax_calculation_line_items: { id: { prefix: tax_li_, length: 14 } }
  tax_calculations: { id: { prefix: taxcalc_ }, includable: [line_items] }
  tax_codes: { id: { prefix: txcd_, length: 8 } }
  tax_ids: { id: { prefix: txi_ } }
  tax_rates: { id: { prefix: txr_ } }
  tax_registrations: { id: { prefix: taxreg_, length: 14 } }
  tax_transaction_line_items: { id: { prefix: tax_li_, length: 14 } }
  tax_transactions: { id: { prefix: tax_ }, includable: [line_items], defaults: { currency: usd, type: transaction } }
  terminal_configurations: { id: { prefix: tmc_, length: 14 }, defaults: { is_account_default: false } }
  terminal_locations: { id: { prefix: tml_ } }
  terminal_readers: { id: { prefix: tmr_ }, defaults: { device_type: simulated_wisepos_e } }
  test_clocks: { id: { prefix: clock_ } }
  tokens: { id: { prefix: tok_ }, defaults: { type: card } }
  topups: { id: { prefix: tu_ } }
  transfer_reversals: { id: { prefix: trr_ }, defaults: { currency: usd } }
  transfers:
    id: { prefix: tr_ }
    defaults: { reversals.url: "/v1/transfers/{{id}}/reversals", source_type: card }
  treasury_credit_reversals: { id: { prefix: credrev_ }, defaults: { currency: usd } }
  treasury_debit_reversals: { id: { prefix: debrev_ }, defaults: { currency: usd } }
  treasury_financial_accounts: { id: { prefix: fa_ }, defaults: { country: US } }
  treasury_inbound_transfers: { id: { prefix: ibt_ }, defaults: { cancelable: true, returned: false } }
  treasury_outbound_payments: { id: { prefix: obp_ }, defaults: { cancelable: true } }
  treasury_outbound_transfers: { id: { prefix: obt_ }, defaults: { cancelable: true } }
  treasury_received_credits: { id: { prefix: rc_ } }
  treasury_received_debits: { id: { prefix: rd_ } }
  treasury_transaction_entries: { id: { prefix: trxne_ } }
  treasury_transactions: { id: { prefix: trxn_ }, includable: [entries] }
  usage_record_summaries: { id: { prefix: sis_ } }
  usage_records: { id: { prefix: mbur_ } }
  webhook_endpoints: { id: { prefix: we_ }, defaults: { secret: "whsec_{{random:32}}" } }

machines:
  charges: { initial: succeeded }
  checkout_sessions:
    transitions:
      expire: { from: [open], to: [expired] }
      complete: { from: [open], to: [complete], internal: true }
  climate_orders:
    initial: confirmed
    transitions:
      cancel: { from: [awaiting_funds, confirmed, open], to: [canceled] }
  credit_notes:
    initial: issued
    transitions:
      void: { from: [issued], to: [void] }
  disputes:
    initial: needs_response
    transitions:
      close: { from: [needs_response, warning_needs_response], to: [lost, warning_closed] }
      submit: { from: [needs_response, warning_needs_response], to: [under_review, warning_under_review], internal: true }
      decide: { from: [under_review, warning_under_review], to: [won, lost, warning_closed], internal: true }
  identity_verification_sessions:
    initial: requires_input
    transitions:
      cancel: { from: [requires_input], to: [canceled] }
  invoices:
    initial: draft
    transitions:
      finalize: { from: [draft], to: [open, paid] }
      send: { from: [draft, open], to: [open] }
      pay: { from: [draft, open, uncollectible], to: [paid] }
      void: { from: [open, uncollectible], to: [void] }
      mark_uncollectible: { from: [open], to: [uncollectible] }
      delete: { from: [draft], to: [draft] }
  issuing_authorizations:
    transitions:
      approve: { from: [pending], to: [pending] }
      decline: { from: [pending], to: [closed] }
      capture: { from: [pending], to: [closed, pending] }
      expire: { from: [pending], to: [reversed] }
      reverse: { from: [pending], to: [reversed] }
  issuing_cards: { initial: inactive }
  issuing_disputes:
    transitions:
      submit: { from: [unsubmitted], to: [submitted] }
  issuing_personalization_designs: { initial: review }
  payment_intents:
    initial: requires_payment_method
    error: payment_intent_unexpected_state
    transitions:
      confirm:
        from: [requires_payment_method, requires_confirmation, requires_action]
        to: [succeeded, requires_action, requires_capture, processing, requires_payment_method, canceled]
      capture: { from: [requires_capture], to: [succeeded, requires_capture] }
      cancel:
        from: [requires_payment_method, requires_confirmation, requires_action, requires_capture, processing]
        to: [canceled]
      increment_authorization: { from: [requires_capture], to: [requires_capture] }
      verify_microdeposits: { from: [requires_action], to: [processing, succeeded, requires_payment_method] }
  payouts:
    states: [pending, in_transit, paid, failed, canceled]
    transitions:
      cancel: { from: [pending], to: [canceled] }
      settle: { from: [pending, in_transit], to: [paid, failed], internal: true }
  quotes:
    initial: draft
    transitions:
      finalize: { from: [draft], to: [open] }
      accept: { from: [open], to: [accepted] }
      cancel: { from: [draft, open], to: [canceled] }
  refunds:
    states: [pending, requires_action, succeeded, failed, canceled]
    initial: succeeded
    transitions:
      cancel: { from: [requires_action], to: [canceled] }
      expire: { from: [requires_action], to: [failed] }
      settle: { from: [pending], to: [succeeded, failed], internal: true }
  setup_intents:
    initial: requires_payment_method
    error: setup_intent_unexpected_state
    transitions:
      confirm:
        from: [requires_payment_method, requires_confirmation, requires_action]
        to: [succeeded, requires_action, processing, requires_payment_method]
      cancel: { from: [requires_payment_method, requires_confirmation, requires_action], to: [canceled] }
      verify_microdeposits: { from: [requires_action], to: [succeeded, requires_payment_method] }
  subscription_schedules:
    initial: not_started
    transitions:
      cancel: { from: [not_started, active], to: [canceled] }
      release: { from: [not_started, active], to: [released] }
  subscriptions:
    initial: active
    transitions:
      cancel: { from: [active, incomplete, past_due, paused, trialing, unpaid], to: [canceled, incomplete_expired] }
      resume: { from: [paused], to: [active, past_due] }
  terminal_readers: { initial: online }
  test_clocks:
    initial: ready
  topups:
    transitions:
      cancel: { from: [pending], to: [canceled] }
  treasury_inbound_transfers:
    transitions:
      return: { from: [succeeded], to: [succeeded] }
  webhook_endpoints: { states: [enabled, disabled] }

operations:
  # A canceled subscription stays readable.
  DELETE /v1/subscriptions/{id}: &cancel-subscription
    transition: cancel
    set: { canceled_at: "{{now}}", ended_at: "{{now}}" }
  DELETE /v1/customers/{customer}/subscriptions/{id}: *cancel-subscription
  DELETE /v1/subscriptions/{id}/discount: { kind: delete, resource: discounts, id: subscription_exposed_id, by: subscription }

  DELETE /v1/invoices/{invoice}: { kind: delete, transition: delete }
  POST /v1/invoices/{invoice}/finalize: { set: { effective_at: "{{now}}" } }
  POST /v1/invoices/{invoice}/pay: { set: { attempted: true } }
  POST /v1/invoices/{invoice}/send: { risk: destructive }

  POST /v1/payment_methods/{payment_method}/attach: { kind: update }
  POST /v1/payment_methods/{payment_method}/detach: { set: { customer: null }, risk: destructive }
  POST /v1/reviews/{review}/approve: { set: { open: false, closed_reason: approved, reason: approved } }
  POST /v1/issuing/authorizations/{authorization}/decline: { set: { approved: false } }
  POST /v1/test_helpers/issuing/transactions/create_unlinked_refund: { set: { type: refund } }
  POST /v1/tax/transactions/create_reversal: { set: { type: reversal } }

  # The `amount` of these is the refund's, and must not be written to the record that they refund.
  POST /v1/charges/{charge}/refund: { kind: touch }
  POST /v1/application_fees/{id}/refund: { kind: touch }

  # An intent moves no money until it is confirmed, but these can confirm it.
  POST /v1/payment_intents: { risk: destructive }
  POST /v1/subscriptions: { risk: destructive }
  POST /v1/customers/{customer}/subscriptions: { risk: destructive }

handlers: []
