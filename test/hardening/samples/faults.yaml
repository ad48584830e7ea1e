version: 1
seed: 7
faults:
  - { kind: fail_after_commit, rate: 15% }
  - { kind: rate_limit, service: stripe, nth: [2, 3], retryAfter: 2 }
  - { kind: schema_drift, operation: GET /v1/charges, rename: { data.amount: total } }
  - { kind: webhook_delay, delay: 10m, times: 1 }
