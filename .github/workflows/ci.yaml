name: ci

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

# A push to main is never cancelled: the next one tests only its own change.
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  affected:
    runs-on: ubuntu-24.04
    outputs:
      operators: ${{ steps.list.outputs.operators }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false, fetch-depth: 0}
      - id: list
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        # With no base to compare with, as on a first push, every file counts as changed.
        run: echo "operators=$({ git diff --name-only --no-renames "$BASE" HEAD || git ls-files; } | hack/affected)" >> "$GITHUB_OUTPUT"

  operator:
    needs: affected
    if: needs.affected.outputs.operators != '[]'
    strategy:
      fail-fast: false
      matrix:
        operator: ${{ fromJSON(needs.affected.outputs.operators) }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      OPERATORS: ${{ matrix.operator }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: ./.github/actions/setup
      - run: make "lint-$OPERATORS" "chart-lint-$OPERATORS" "test-$OPERATORS" vulncheck demo

  # The test module has tests of every operator, so any change can affect it.
  common:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: ./.github/actions/setup
      - run: make verify workflow-lint lint-shared lint-test test-shared test-test
