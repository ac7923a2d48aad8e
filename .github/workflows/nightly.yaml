name: nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  e2e:
    strategy:
      fail-fast: false
      matrix:
        operator: [tenant-operator, gcp-managed-operator, klovercloud-operator, dns-operator, k8syncer]
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    env:
      OPERATORS: ${{ matrix.operator }}
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: ./.github/actions/setup
      - run: make vulncheck e2e e2e-release

  macos:
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: ./.github/actions/setup
      - run: make test
