version: "2"

run:
  build-tags: [e2e]
  allow-serial-runners: true

linters:
  default: none
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errcheck
    - errorlint
    - ineffassign
    - misspell
    - nolintlint
    - revive
    - staticcheck
    - unconvert
    - unused
    - usetesting
    # Not govet: `make lint` runs go vet itself.
  settings:
    depguard:
      rules:
        shared:
          files: ["${config-path}/shared/**"]
          list-mode: lax
          allow: [github.com/quintet-operators/quintet/shared]
          deny: &siblings
            - pkg: github.com/quintet-operators/quintet
              desc: an operator imports shared and no other module of this repository
            - pkg: k8s.io/kubernetes
              desc: it is not made to be imported
            - pkg: sigs.k8s.io/external-dns
              desc: it brings in every DNS provider's SDK
        tenant-operator:
          files: ["${config-path}/tenant-operator/**"]
          list-mode: lax
          allow: [github.com/quintet-operators/quintet/shared, github.com/quintet-operators/quintet/tenant-operator]
          deny: *siblings
        gcp-managed-operator:
          files: ["${config-path}/gcp-managed-operator/**"]
          list-mode: lax
          allow: [github.com/quintet-operators/quintet/shared, github.com/quintet-operators/quintet/gcp-managed-operator]
          deny: *siblings
        klovercloud-operator:
          files: ["${config-path}/klovercloud-operator/**"]
          list-mode: lax
          allow: [github.com/quintet-operators/quintet/shared, github.com/quintet-operators/quintet/klovercloud-operator]
          deny: *siblings
        dns-operator:
          files: ["${config-path}/dns-operator/**"]
          list-mode: lax
          allow: [github.com/quintet-operators/quintet/shared, github.com/quintet-operators/quintet/dns-operator]
          deny: *siblings
        k8syncer:
          files: ["${config-path}/k8syncer/**"]
          list-mode: lax
          allow: [github.com/quintet-operators/quintet/shared, github.com/quintet-operators/quintet/k8syncer]
          deny: *siblings
        api:
          files: ["${config-path}/*/api/**", "!$test"]
          deny:
            - pkg: sigs.k8s.io/controller-runtime
              desc: API types stay importable without it
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist: [github.com/onsi/gomega]
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [revive]
        text: dot-imports
        path: _test\.go

formatters:
  enable: [gci, gofmt]
  settings:
    gci:
      sections: [standard, default, prefix(github.com/quintet-operators/quintet)]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
