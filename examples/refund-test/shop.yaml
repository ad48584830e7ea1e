version: 1

stripe:
  customers:
    ana: { name: Ana, email: ana@example.com }
  payment_intents:
    payment: { amount: 7500, customer: $ana }

shopify:
  products:
    teapot: { title: Teapot, variants: [{ price: "75.00" }] }
  orders:
    order:
      name: "#1234"
      email: $ana.email
      line_items: [{ variant_id: $teapot.variants.0.id, quantity: 1 }]
      note_attributes: [{ name: stripe_payment, value: $payment }]
