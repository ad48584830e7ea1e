version: 1

zendesk:
  users:
    ana: { name: Ana, email: ana@example.com }
  tickets:
    ticket:
      subject: Broken teapot
      requester_id: $ana
      comment: { body: "The teapot of order ${order.name} arrived in pieces. Could I have my money back?" }
      _at: $now - 2h

shopify:
  products:
    teapot: { title: Teapot, variants: [{ price: "75.00" }], _at: $now - 1mo }
  orders:
    order:
      name: "#1234"
      email: $ana.email
      financial_status: paid
      line_items: [{ variant_id: $teapot.variants.0.id, quantity: 1 }]
      note_attributes: [{ name: stripe_payment, value: $payment }]
      _at: $now - 5d

stripe:
  customers:
    buyer: { name: $ana.name, email: $ana.email, _at: $now - 5d }
  payment_intents:
    payment: { amount: 7500, customer: $buyer, _at: $now - 5d }

sendgrid:
  verified_senders:
    support: { from_email: support@example.com }
