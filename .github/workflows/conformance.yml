name: Test-mode conformance

on:
  schedule:
    - cron: '43 5 * * 2'
  workflow_dispatch:

permissions:
  contents: read

# Two runs would share one test account.
concurrency: test-mode-conformance

jobs:
  stripe:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - name: Compare the twin with the test mode
        env:
          TWINSMITH_STRIPE_KEY: ${{ secrets.TWINSMITH_STRIPE_KEY }}
        run: |
          if [ -z "$TWINSMITH_STRIPE_KEY" ]; then
            echo '::warning::Nothing was compared: the secret TWINSMITH_STRIPE_KEY is not set.'
            exit 0
          fi
          node dist/cli/gen.js conform stripe --target https://api.stripe.com \
            --record "$RUNNER_TEMP/cassettes" --seed "$GITHUB_RUN_NUMBER"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: stripe-cassettes
          path: ${{ runner.temp }}/cassettes
          if-no-files-found: ignore
          retention-days: 30
