version: 2
updates:
  # One pull request for all modules, since `make verify` wants their versions equal.
  - package-ecosystem: gomod
    directories: [/shared, /*-operator, /k8syncer, /test]
    schedule: {interval: weekly}
    groups:
      modules: {patterns: ["*"]}
  # The other tools are tied to the sandbox's Kubernetes version, or to conda-forge's builds.
  - package-ecosystem: gomod
    directories: [/hack/tools/controller-gen, /hack/tools/actionlint, /hack/tools/govulncheck, /hack/tools/etcd]
    schedule: {interval: monthly}
    groups:
      tools: {patterns: ["*"]}
  - package-ecosystem: github-actions
    directories: [/, /.github/actions/setup]
    schedule: {interval: monthly}
