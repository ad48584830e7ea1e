version: 1
stripe:
  customers:
    ana: { email: ana@example.com }
  payment_intents:
    payment: { amount: 7500, customer: $ana }
