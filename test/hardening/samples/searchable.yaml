stripe:
  customers: { ana: { name: Ana, email: ana@example.com, metadata: { k: v } } }
github:
  repositories: { shop: { name: shop } }
  issues: { bug: { repository: $shop, title: a bug, labels: [c] } }
slack:
  channels: { help: { name: help } }
  messages: { hello: { channel: $help, text: hello a b } }
zendesk:
  tickets: { ticket: { subject: help a b, description: Help, tags: [b] } }
gmail:
  messages: { mail: { from: ana@example.com, subject: a b, text: Hello } }
shopify:
  products: { teapot: { title: Teapot, variants: [{ price: "75.00" }] } }
sendgrid:
  contacts: { contact: { email: ana@example.com } }
salesforce:
  accounts: { account: { Name: Ana } }
s3:
  buckets: { files: { name: files } }
dynamodb:
  tables: { parts: { name: parts, partition_key: id } }
  items: { item: { table: $parts, attributes: { id: a, tags: [a], box: { row1: [1], row2: [1, 2] } } } }
sap:
  suppliers: { acme: { name: Acme Metals, number: "77" } }
