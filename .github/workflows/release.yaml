name: release

on:
  push:
    tags: ["*-operator/v*", "k8syncer/v*"]

permissions:
  contents: write
  packages: write

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      - uses: ./.github/actions/setup
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: make release TAG="$GITHUB_REF_NAME" REGISTRY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file "${GITHUB_REF_NAME%/*}/CHANGELOG.md" "dist/${GITHUB_REF_NAME%/*}"/*
        env:
          GH_TOKEN: ${{ github.token }}
