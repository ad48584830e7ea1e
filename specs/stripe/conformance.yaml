version: 1

replay:
  # A request without it ran on the account's default version, which the response names.
  headersFromResponse: [Stripe-Version]
  known:
    - cause: "recorded 429 .*lock_timeout"
      reason: Stripe refuses a request while another holds the same object, which depends on timing.

target:
  keyVariable: STRIPE_TEST_KEY
  testKey: "^(sk|rk)_test_"
  liveKey: "^(sk|rk|pk)_live_"
