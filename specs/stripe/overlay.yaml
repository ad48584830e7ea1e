overlay: 1.0.0
info: { title: What Stripe accepts or answers and no longer documents, version: "1" }
actions:
  - target: $.paths['/v1/customers'].post.requestBody.content.*.schema.properties
    description: The older name of `source`.
    update:
      card: { type: string }
  - target: $.paths['/v1/subscriptions','/v1/subscriptions/{subscription_exposed_id}'].post.requestBody.content.*.schema.properties
    description: The price and quantity of a subscription's only item.
    update:
      plan: { type: string }
      quantity: { type: integer }
  - target: $.paths['/v1/accounts'].post.requestBody.content.*.schema.properties
    description: The older form of `capabilities`.
    update:
      requested_capabilities: { type: array, items: { type: string } }
  - target: $.paths['/v1/accounts','/v1/accounts/{account}'].post.requestBody.content.*.schema.properties.individual.properties
    description: As on a person.
    update:
      nationality: { type: string }
  - target: $.paths['/v1/accounts/{account}'].post.requestBody.content.*.schema.properties
    description: The older name of `external_account`, as on a create.
    update:
      bank_account: { $ref: "#/paths/~1v1~1accounts/post/requestBody/content/application~1x-www-form-urlencoded/schema/properties/bank_account" }
  - target: $.paths['/v1/payment_intents','/v1/payment_intents/{intent}','/v1/payment_intents/{intent}/confirm','/v1/setup_intents','/v1/setup_intents/{intent}','/v1/setup_intents/{intent}/confirm'].post.requestBody.content.*.schema.properties.payment_method_data.properties
    description: A card in place, as when a payment method is created.
    update:
      type: { enum: [card] }
      card: { $ref: "#/paths/~1v1~1payment_methods/post/requestBody/content/application~1x-www-form-urlencoded/schema/properties/card" }
  - target: $.paths['/v1/checkout/sessions'].post.requestBody.content.*.schema.properties.ui_mode
    description: What basil and clover call `elements`.
    update:
      enum: [custom]
  - target: $.components.schemas.subscription.properties
    description: The plan of a subscription's only item, whose product clients expand.
    update:
      plan: { anyOf: [{ $ref: "#/components/schemas/plan" }], nullable: true }
