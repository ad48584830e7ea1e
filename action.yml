name: Twinsmith
description: Run an agent on scenarios, fail when a gate does, and keep the report.

inputs:
  agent:
    description: The agent's command. Quotes group its words, and no shell runs it.
    required: true
  scenarios:
    description: Files or folders, one a line.
    default: .
  runs:
    description: Runs of each scenario.
    default: '1'
  seed:
    description: The first run's seed.
    default: '1'
  gates:
    description: Bars such as "pass-rate >= 95%", one a line.
    default: ''
  allow:
    description: Hosts that the agent may reach, such as its model's, one a line.
    default: ''
  working-directory:
    description: The project in which Twinsmith is installed.
    default: .
  artifact:
    description: The name under which the results are kept. Each job of a matrix needs its own.
    default: twinsmith-results

outputs:
  results:
    description: The folder with report.html, junit.xml and history.db.
    value: ${{ inputs.working-directory }}/twinsmith-results

runs:
  using: composite
  steps:
    - name: Run the gates
      shell: sh
      working-directory: ${{ inputs.working-directory }}
      env:
        TWINSMITH_AGENT: ${{ inputs.agent }}
        TWINSMITH_SCENARIOS: ${{ inputs.scenarios }}
        TWINSMITH_RUNS: ${{ inputs.runs }}
        TWINSMITH_FIRST_SEED: ${{ inputs.seed }}
        TWINSMITH_GATES: ${{ inputs.gates }}
        TWINSMITH_ALLOW: ${{ inputs.allow }}
      run: |
        set -eu
        PATH="$PWD/node_modules/.bin:$(npm root)/.bin:$PATH"
        command -v twinsmith > /dev/null || { echo 'error: twinsmith is not installed. Run npm ci first.' >&2; exit 2; }
        rm -f -- twinsmith-results/report.html twinsmith-results/junit.xml
        set -- test --runs "$TWINSMITH_RUNS" --seed "$TWINSMITH_FIRST_SEED" --history twinsmith-results/history.db \
          --report twinsmith-results/report.html --junit twinsmith-results/junit.xml
        # Each line is one argument. xargs splits the command by its quotes, and expands nothing.
        set -f
        IFS='
        '
        for gate in $TWINSMITH_GATES; do set -- "$@" --gate "$gate"; done
        for host in $TWINSMITH_ALLOW; do set -- "$@" --allow "$host"; done
        for path in $TWINSMITH_SCENARIOS; do set -- "$@" "$path"; done
        words=$(printf '%s\n' "$TWINSMITH_AGENT" | xargs printf '%s\n')
        set -- "$@" --
        for word in $words; do set -- "$@" "$word"; done
        twinsmith "$@"
    - name: Keep the results
      if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ inputs.working-directory }}/twinsmith-results
        if-no-files-found: ignore
