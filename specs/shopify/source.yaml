version: 1
apiVersion: 2026-10
sources:
  # Shopify's own schema of the Admin GraphQL API.
  - from: npm:@shopify/dev-mcp@1.16.0/dist/data/admin_2026-10.json.gz
    sha256: 6be93b48f31eaa37b1d1d32a753ce605d4036892271d213c7852fa06b409e9d3
    track: npm:@shopify/dev-mcp@latest/dist/data/admin_2026-10.json.gz
  - from: rest.yaml
