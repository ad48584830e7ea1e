version: 1

resources:
  billing_portal_configurations: { id: { prefix: bpc_ } }
  billing_portal_sessions:
    id: { prefix: bps_ }
    defaults: { url: "https://billing.stripe.com/p/session/test_{{random:48}}" }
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
      ui_mode: hosted_page
      url: "https://checkout.stripe.com/c/pay/{{id}}"
  items: { id: { prefix: li_ }, noun: line item }
  payment_links:
    id: { prefix: plink_ }
    includable: [line_items]
    defaults: { currency: usd, customer_creation: if_required, url: "https://buy.stripe.com/test_{{random:18}}" }

machines:
  checkout_sessions:
    transitions:
      expire: { from: [open], to: [expired] }
      complete: { from: [open], to: [complete], internal: true }
