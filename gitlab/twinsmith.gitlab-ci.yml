# Runs an agent on scenarios, fails when a gate does, and keeps the report. Extend it, and set TWINSMITH_AGENT.
.twinsmith:
  image: node:20
  variables:
    # Quotes group its words, and no shell runs it.
    TWINSMITH_AGENT: ''
    TWINSMITH_RUNS: '1'
    TWINSMITH_FIRST_SEED: '1'
    # These three take one a line.
    TWINSMITH_SCENARIOS: .
    TWINSMITH_GATES: ''
    TWINSMITH_ALLOW: ''
  before_script:
    - npm ci
  script:
    # In a subshell, so that its settings do not reach the runner's own commands.
    - |
      (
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
      )
  artifacts:
    when: always
    paths: [twinsmith-results/]
    reports:
      junit: twinsmith-results/junit.xml
