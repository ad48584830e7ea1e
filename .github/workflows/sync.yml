name: Spec sync

on:
  schedule:
    - cron: '17 5 * * 1'
  workflow_dispatch:

permissions: {}

concurrency: spec-sync

jobs:
  # This job reads what vendors publish, so it holds no token that can write.
  sync:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.patch.outputs.changed }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/cache@v4
        with:
          path: ~/.cache/twinsmith
          key: twinsmith-specs-${{ github.run_id }}
          restore-keys: twinsmith-specs-
      - run: npm ci
      - name: Sync
        run: node dist/cli/gen.js sync --report "$RUNNER_TEMP/sync/report.md"
      - name: Collect the changes, also when one vendor failed
        id: patch
        if: ${{ !cancelled() }}
        run: |
          cat "$RUNNER_TEMP/sync/report.md" >> "$GITHUB_STEP_SUMMARY"
          git add specs generated connectors
          git diff --cached --binary > "$RUNNER_TEMP/sync/changes.patch"
          if [ -s "$RUNNER_TEMP/sync/changes.patch" ]; then echo changed=true >> "$GITHUB_OUTPUT"; fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: sync
          path: ${{ runner.temp }}/sync

  pull-request:
    needs: sync
    if: ${{ !cancelled() && needs.sync.outputs.changed == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: sync
          path: ${{ runner.temp }}/sync
      - name: Open or update the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: spec-sync
          TITLE: Sync vendor specs
        run: |
          git switch --create "$BRANCH"
          git apply --index "$RUNNER_TEMP/sync/changes.patch"
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "$TITLE"
          git push --force origin "$BRANCH"

          # A pull request's body holds 65,536 characters. The run's summary has the whole report.
          body="$RUNNER_TEMP/body.md"
          LC_ALL=C awk '(size += length($0) + 1) > 60000 { print "\nThe rest is in the summary of the run."; exit } 1' \
            "$RUNNER_TEMP/sync/report.md" > "$body"
          number=$(gh pr list --head "$BRANCH" --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [ -n "$number" ]; then
            gh pr edit "$number" --body-file "$body"
          else
            gh pr create --head "$BRANCH" --title "$TITLE" --body-file "$body"
          fi
