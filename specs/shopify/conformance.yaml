version: 1

replay:
  hosts: ['*.myshopify.com']
