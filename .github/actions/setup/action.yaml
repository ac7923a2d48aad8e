name: setup
description: Go with its caches, and on Linux micromamba, which spares make from compiling Kubernetes
runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        check-latest: true
        cache-dependency-path: "**/go.sum"
    - uses: mamba-org/setup-micromamba@v2
      if: runner.os == 'Linux'
