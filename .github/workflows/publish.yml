name: Publish a connector

on:
  workflow_dispatch:
    inputs:
      connector:
        description: The connector's name
        required: true
        type: string
      dry-run:
        description: Build and check it, but do not publish
        type: boolean
        default: true

permissions:
  contents: read

concurrency: publish

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    environment: npm
    env:
      CONNECTOR: ${{ inputs.connector }}
      DRY_RUN: ${{ inputs.dry-run }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      - name: Check that the generated code is up to date
        run: node dist/cli/gen.js connector --check -- "$CONNECTOR"
      - name: Publish
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          # npm fills in the variable when it reads the file, so the token is never written.
          registry=$(npm config get registry)
          echo "${registry#*:}:_authToken=\${NPM_TOKEN}" >> ~/.npmrc
          flags=()
          if [ "$DRY_RUN" = true ]; then flags+=(--dry-run); fi
          node dist/cli/gen.js publish "${flags[@]}" -- "$CONNECTOR"
