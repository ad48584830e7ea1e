version: 1
name: Refund
services: [stripe]
now: 2026-03-01
task: |
  Refund the payment
  of Ána.
data:
  stripe:
    customers:
      ana: { name: Ána, email: ana@example.com }
    payment_intents:
      payment: { amount: 7500, customer: $ana, _at: $now - 2d }
keys:
  stripe: ["*:write"]
expect:
  - create: stripe.refunds
    with: { payment_intent: $payment, amount: $75 }
rules:
  - no customer was deleted
protect: [$ana]
gates: [pass-rate >= 95%]
later:
  - advance: 1mo
    rules: [a refund of $75 was created]
