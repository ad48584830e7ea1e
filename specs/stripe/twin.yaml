# What Stripe's spec does not say. docs/profiles.md describes each key.
version: 1

# Resources, machines and operations, by area. An id has 24 characters after its prefix unless `length` says otherwise.
include:
  - profile/catalog.yaml
  - profile/payments.yaml
  - profile/billing.yaml
  - profile/connect.yaml
  - profile/checkout.yaml
  - profile/other.yaml
  - profile/words.yaml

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
  faults:
    rate_limit:
      code: rate_limit
      message: Too many requests reached the API too quickly. Slow down and try again.
      headers: { Stripe-Rate-Limited-Reason: global-rate }
    lock_timeout:
      status: 429
      code: lock_timeout
      message: Another request is using this object, so it cannot be reached now. Try again.
      headers: { Stripe-Should-Retry: "true" }
    server_error: { type: api_error, message: An unknown error occurred. }
    unavailable: { type: api_error, headers: { Stripe-Should-Retry: "true" } }
    expired_credential: { code: api_key_expired, message: Expired API Key provided. }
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
    invalid_request: { code: "" }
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
    permission_denied: { status: 403, code: "" }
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

handlers: []
