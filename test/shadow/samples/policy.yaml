version: 1
policy: Refund little.
safety:
  - at most $10 was refunded
keep: [help@shop.test]
