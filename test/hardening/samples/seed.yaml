version: 1
stripe:
  customers:
    ana:
      name: Ána Peña
      email: ana@example.com
      _at: 2025-12-01
  payment_intents:
    payment: { amount: 7500, customer: $ana, _at: $now - 2d }
