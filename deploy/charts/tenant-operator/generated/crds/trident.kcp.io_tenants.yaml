---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: tenants.trident.kcp.io
spec:
  group: trident.kcp.io
  names:
    kind: Tenant
    listKind: TenantList
    plural: tenants
    singular: tenant
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.endpoint
      name: Endpoint
      type: string
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Tenant is a Kubernetes control plane of its own, run as Pods
          on a Cluster.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: TenantSpec describes a control plane. Every field is optional.
            properties:
              allowedEgress:
                description: |-
                  allowedEgress lists the networks that the API server may call, for webhooks with a URL or a private OIDC issuer.
                  Without it the API server reaches only etcd, and the public address of an OIDC issuer.
                items:
                  description: CIDR is an IPv4 or IPv6 network, such as 10.0.0.0/16.
                  maxLength: 43
                  type: string
                  x-kubernetes-validations:
                  - message: must be a network such as 10.0.0.0/16
                    rule: isCIDR(self) && cidr(self) == cidr(self).masked()
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              apiServer:
                description: apiServer tunes kube-apiserver.
                properties:
                  extraArgs:
                    description: extraArgs are flags in the form --name or --name=value.
                      They follow the operator's own, in this order and unchanged.
                    items:
                      maxLength: 2048
                      pattern: ^--[a-z0-9][-a-z0-9]*(=.*)?$
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  resources:
                    description: resources replaces the default requests.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  volumes:
                    description: volumes are Secrets and ConfigMaps of the tenant's
                      namespace, mounted read-only.
                    items:
                      description: Volume mounts a Secret or a ConfigMap.
                      properties:
                        configMapName:
                          description: configMapName is the ConfigMap to mount.
                          maxLength: 253
                          minLength: 1
                          type: string
                        mountPath:
                          description: mountPath is the directory in the container.
                          maxLength: 253
                          pattern: ^(/[-_a-zA-Z0-9][-._a-zA-Z0-9]*)+$
                          type: string
                          x-kubernetes-validations:
                          - message: /run/tenant holds the operator's files
                            rule: '!(self + ''/'').startsWith(''/run/tenant/'') &&
                              self != ''/run'''
                        secretName:
                          description: secretName is the Secret to mount. It cannot
                            be one of the operator's.
                          maxLength: 253
                          minLength: 1
                          type: string
                          x-kubernetes-validations:
                          - message: the operator's Secrets cannot be mounted
                            rule: '!self.startsWith(''kubeconfig-'') && !(self in
                              [''root-keys'', ''kube-apiserver'', ''konnectivity-server'',
                              ''join-tokens''])'
                      required:
                      - mountPath
                      type: object
                      x-kubernetes-validations:
                      - message: set either secretName or configMapName
                        rule: has(self.secretName) != has(self.configMapName)
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - mountPath
                    x-kubernetes-list-type: map
                type: object
                x-kubernetes-validations:
                - message: extraArgs holds a flag that the operator sets or that would
                    break isolation; the guide lists them
                  rule: '!has(self.extraArgs) || self.extraArgs.all(a, !a.matches(''^--(etcd-|storage-|encryption-provider-|egress-selector-|authorization-(mode|config)|authentication-config|oidc-|client-ca-|tls-(cert|private)|requestheader-|proxy-client-|kubelet-client-|peer-|service-account-(key|signing|issuer)|service-cluster-ip|advertise-address|bind-address|secure-port|endpoint-reconciler|anonymous-auth|enable-bootstrap-token|audit-(policy-file|log-path)|shutdown-|emulated-version|disable-admission-plugins(=.*NodeRestriction|$))''))'
              auditPolicy:
                description: auditPolicy is an audit.k8s.io/v1 Policy in YAML. The
                  events go to the API server's standard output.
                maxLength: 262144
                type: string
              clusterName:
                description: clusterName is the Cluster that the tenant runs on. If
                  empty, the operator chooses one and writes it here, once.
                maxLength: 50
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              controllerManager:
                description: controllerManager tunes kube-controller-manager.
                properties:
                  extraArgs:
                    description: extraArgs are flags in the form --name or --name=value.
                      They follow the operator's own, in this order and unchanged.
                    items:
                      maxLength: 2048
                      pattern: ^--[a-z0-9][-a-z0-9]*(=.*)?$
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  resources:
                    description: resources replaces the default requests.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  volumes:
                    description: volumes are Secrets and ConfigMaps of the tenant's
                      namespace, mounted read-only.
                    items:
                      description: Volume mounts a Secret or a ConfigMap.
                      properties:
                        configMapName:
                          description: configMapName is the ConfigMap to mount.
                          maxLength: 253
                          minLength: 1
                          type: string
                        mountPath:
                          description: mountPath is the directory in the container.
                          maxLength: 253
                          pattern: ^(/[-_a-zA-Z0-9][-._a-zA-Z0-9]*)+$
                          type: string
                          x-kubernetes-validations:
                          - message: /run/tenant holds the operator's files
                            rule: '!(self + ''/'').startsWith(''/run/tenant/'') &&
                              self != ''/run'''
                        secretName:
                          description: secretName is the Secret to mount. It cannot
                            be one of the operator's.
                          maxLength: 253
                          minLength: 1
                          type: string
                          x-kubernetes-validations:
                          - message: the operator's Secrets cannot be mounted
                            rule: '!self.startsWith(''kubeconfig-'') && !(self in
                              [''root-keys'', ''kube-apiserver'', ''konnectivity-server'',
                              ''join-tokens''])'
                      required:
                      - mountPath
                      type: object
                      x-kubernetes-validations:
                      - message: set either secretName or configMapName
                        rule: has(self.secretName) != has(self.configMapName)
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - mountPath
                    x-kubernetes-list-type: map
                type: object
                x-kubernetes-validations:
                - message: extraArgs holds a flag that the operator sets or that would
                    break isolation; the guide lists them
                  rule: '!has(self.extraArgs) || self.extraArgs.all(a, !a.matches(''^--(kubeconfig|master|authentication-|authorization-|bind-address|secure-port|leader-elect(=|$)|root-ca-file|cluster-signing-.*-file|service-account-private|use-service-account|cluster-cidr|cluster-name|service-cluster-ip|allocate-node-cidrs|emulated-version)''))'
              etcdPrefix:
                description: |-
                  etcdPrefix is where the tenant's keys are in etcd. The operator writes it when it places the tenant.
                  Set it yourself only to make a lost Tenant object again, over its old data.
                maxLength: 82
                pattern: ^/tenants/[-a-z0-9]+/[0-9a-f]{16}$
                type: string
              extraSANs:
                description: extraSANs are further names and addresses for the API
                  server's certificate.
                items:
                  maxLength: 253
                  type: string
                  x-kubernetes-validations:
                  - message: must be an IP address or a DNS name, with no scheme or
                      port
                    rule: isIP(self) || self.matches('^([*][.])?([a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?[.])*[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$')
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              imagePullSecrets:
                description: imagePullSecrets names Secrets in the tenant's namespace
                  for the control plane's images.
                items:
                  minLength: 1
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              network:
                default:
                  podCIDRs:
                  - 10.100.0.0/16
                  serviceCIDRs:
                  - 10.101.0.0/16
                description: network holds the address ranges inside the tenant.
                properties:
                  dnsDomain:
                    default: cluster.local
                    description: dnsDomain is the suffix of Service names.
                    maxLength: 200
                    pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?\.)*[a-z]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  podCIDRs:
                    default:
                    - 10.100.0.0/16
                    description: podCIDRs is the range of Pod addresses, or one for
                      each IP family. Each node gets a /24 or a /64.
                    items:
                      description: CIDR is an IPv4 or IPv6 network, such as 10.0.0.0/16.
                      maxLength: 43
                      type: string
                      x-kubernetes-validations:
                      - message: must be a network such as 10.0.0.0/16
                        rule: isCIDR(self) && cidr(self) == cidr(self).masked()
                    maxItems: 2
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: the prefix length must be 8 to 24 for IPv4, and 48
                        to 64 for IPv6
                      rule: 'self.all(c, cidr(c).prefixLength() - (c.contains('':'')
                        ? 48 : 8) in [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16])'
                  serviceCIDRs:
                    default:
                    - 10.101.0.0/16
                    description: serviceCIDRs is the range of Service addresses, or
                      one for each IP family. The tenth address of the first is cluster
                      DNS.
                    items:
                      description: CIDR is an IPv4 or IPv6 network, such as 10.0.0.0/16.
                      maxLength: 43
                      type: string
                      x-kubernetes-validations:
                      - message: must be a network such as 10.0.0.0/16
                        rule: isCIDR(self) && cidr(self) == cidr(self).masked()
                    maxItems: 2
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: the prefix length must be 12 to 28 for IPv4, and 108
                        to 124 for IPv6
                      rule: 'self.all(c, cidr(c).prefixLength() - (c.contains('':'')
                        ? 108 : 12) in [0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16])'
                type: object
                x-kubernetes-validations:
                - message: network cannot be changed
                  rule: self == oldSelf
                - message: serviceCIDRs and podCIDRs must list the same IP families
                    in the same order, each at most once
                  rule: self.serviceCIDRs.map(c, c.contains(':')) == self.podCIDRs.map(c,
                    c.contains(':')) && (size(self.podCIDRs) == 1 || self.podCIDRs[0].contains(':')
                    != self.podCIDRs[1].contains(':'))
                - message: serviceCIDRs and podCIDRs must not overlap
                  rule: self.serviceCIDRs.all(s, self.podCIDRs.all(p, !cidr(s).containsCIDR(cidr(p))
                    && !cidr(p).containsCIDR(cidr(s))))
              oidc:
                description: oidc lets users sign in with tokens from an OpenID Connect
                  provider.
                properties:
                  certificateAuthority:
                    description: certificateAuthority is the PEM certificate that
                      the provider's is checked against, in place of the public roots.
                    maxLength: 65536
                    type: string
                  clientID:
                    description: clientID is the audience that tokens must have.
                    minLength: 1
                    type: string
                  groupsClaim:
                    description: groupsClaim is the claim that holds the user's groups.
                    type: string
                  issuerURL:
                    description: issuerURL is the provider's https address, as it
                      stands in its tokens.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: must be an https URL with no user, query or fragment
                      rule: isURL(self) && url(self).getScheme() == 'https' && !self.matches('[?#@]')
                  prefix:
                    default: 'oidc:'
                    description: prefix goes before user and group names, so that
                      the provider cannot name system:masters.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: 'must keep names apart from system:'
                      rule: self != '-' && !'system:'.startsWith(self) && !self.startsWith('system:')
                  usernameClaim:
                    default: sub
                    description: usernameClaim is the claim that holds the user's
                      name.
                    minLength: 1
                    type: string
                required:
                - clientID
                - issuerURL
                type: object
              registry:
                default: registry.k8s.io
                description: registry is where the images of the control plane and
                  the add-ons come from, laid out as registry.k8s.io is.
                maxLength: 200
                pattern: ^[a-z0-9]([-a-z0-9._:/]*[a-z0-9])?$
                type: string
              replicas:
                default: 1
                description: replicas is the number of Pods of each component. Several
                  are spread over nodes and zones, and get a PodDisruptionBudget.
                format: int32
                maximum: 9
                minimum: 1
                type: integer
              scheduler:
                description: scheduler tunes kube-scheduler.
                properties:
                  extraArgs:
                    description: extraArgs are flags in the form --name or --name=value.
                      They follow the operator's own, in this order and unchanged.
                    items:
                      maxLength: 2048
                      pattern: ^--[a-z0-9][-a-z0-9]*(=.*)?$
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  resources:
                    description: resources replaces the default requests.
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable. It can only be set for containers.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value. Requests cannot exceed Limits.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                    type: object
                  volumes:
                    description: volumes are Secrets and ConfigMaps of the tenant's
                      namespace, mounted read-only.
                    items:
                      description: Volume mounts a Secret or a ConfigMap.
                      properties:
                        configMapName:
                          description: configMapName is the ConfigMap to mount.
                          maxLength: 253
                          minLength: 1
                          type: string
                        mountPath:
                          description: mountPath is the directory in the container.
                          maxLength: 253
                          pattern: ^(/[-_a-zA-Z0-9][-._a-zA-Z0-9]*)+$
                          type: string
                          x-kubernetes-validations:
                          - message: /run/tenant holds the operator's files
                            rule: '!(self + ''/'').startsWith(''/run/tenant/'') &&
                              self != ''/run'''
                        secretName:
                          description: secretName is the Secret to mount. It cannot
                            be one of the operator's.
                          maxLength: 253
                          minLength: 1
                          type: string
                          x-kubernetes-validations:
                          - message: the operator's Secrets cannot be mounted
                            rule: '!self.startsWith(''kubeconfig-'') && !(self in
                              [''root-keys'', ''kube-apiserver'', ''konnectivity-server'',
                              ''join-tokens''])'
                      required:
                      - mountPath
                      type: object
                      x-kubernetes-validations:
                      - message: set either secretName or configMapName
                        rule: has(self.secretName) != has(self.configMapName)
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - mountPath
                    x-kubernetes-list-type: map
                type: object
                x-kubernetes-validations:
                - message: extraArgs holds a flag that the operator sets or that would
                    break isolation; the guide lists them
                  rule: '!has(self.extraArgs) || self.extraArgs.all(a, !a.matches(''^--(kubeconfig|master|authentication-|authorization-|bind-address|secure-port|leader-elect(=|$)|emulated-version)''))'
              scheduling:
                description: scheduling places the control plane's Pods on the host's
                  nodes.
                properties:
                  nodeAffinity:
                    description: nodeAffinity chooses nodes by expression.
                    properties:
                      preferredDuringSchedulingIgnoredDuringExecution:
                        description: |-
                          The scheduler will prefer to schedule pods to nodes that satisfy
                          the affinity expressions specified by this field, but it may choose
                          a node that violates one or more of the expressions. The node that is
                          most preferred is the one with the greatest sum of weights, i.e.
                          for each node that meets all of the scheduling requirements (resource
                          request, requiredDuringScheduling affinity expressions, etc.),
                          compute a sum by iterating through the elements of this field and adding
                          "weight" to the sum if the node matches the corresponding matchExpressions; the
                          node(s) with the highest sum are the most preferred.
                        items:
                          description: |-
                            An empty preferred scheduling term matches all objects with implicit weight 0
                            (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                          properties:
                            preference:
                              description: A node selector term, associated with the
                                corresponding weight.
                              properties:
                                matchExpressions:
                                  description: A list of node selector requirements
                                    by node's labels.
                                  items:
                                    description: |-
                                      A node selector requirement is a selector that contains values, a key, and an operator
                                      that relates the key and values.
                                    properties:
                                      key:
                                        description: The label key that the selector
                                          applies to.
                                        type: string
                                      operator:
                                        description: |-
                                          Represents a key's relationship to a set of values.
                                          Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                        type: string
                                      values:
                                        description: |-
                                          An array of string values. If the operator is In or NotIn,
                                          the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                          the values array must be empty. If the operator is Gt or Lt, the values
                                          array must have a single element, which will be interpreted as an integer.
                                          This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchFields:
                                  description: A list of node selector requirements
                                    by node's fields.
                                  items:
                                    description: |-
                                      A node selector requirement is a selector that contains values, a key, and an operator
                                      that relates the key and values.
                                    properties:
                                      key:
                                        description: The label key that the selector
                                          applies to.
                                        type: string
                                      operator:
                                        description: |-
                                          Represents a key's relationship to a set of values.
                                          Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                        type: string
                                      values:
                                        description: |-
                                          An array of string values. If the operator is In or NotIn,
                                          the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                          the values array must be empty. If the operator is Gt or Lt, the values
                                          array must have a single element, which will be interpreted as an integer.
                                          This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                              x-kubernetes-map-type: atomic
                            weight:
                              description: Weight associated with matching the corresponding
                                nodeSelectorTerm, in the range 1-100.
                              format: int32
                              type: integer
                          required:
                          - preference
                          - weight
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      requiredDuringSchedulingIgnoredDuringExecution:
                        description: |-
                          If the affinity requirements specified by this field are not met at
                          scheduling time, the pod will not be scheduled onto the node.
                          If the affinity requirements specified by this field cease to be met
                          at some point during pod execution (e.g. due to an update), the system
                          may or may not try to eventually evict the pod from its node.
                        properties:
                          nodeSelectorTerms:
                            description: Required. A list of node selector terms.
                              The terms are ORed.
                            items:
                              description: |-
                                A null or empty node selector term matches no objects. The requirements of
                                them are ANDed.
                                The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                              properties:
                                matchExpressions:
                                  description: A list of node selector requirements
                                    by node's labels.
                                  items:
                                    description: |-
                                      A node selector requirement is a selector that contains values, a key, and an operator
                                      that relates the key and values.
                                    properties:
                                      key:
                                        description: The label key that the selector
                                          applies to.
                                        type: string
                                      operator:
                                        description: |-
                                          Represents a key's relationship to a set of values.
                                          Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                        type: string
                                      values:
                                        description: |-
                                          An array of string values. If the operator is In or NotIn,
                                          the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                          the values array must be empty. If the operator is Gt or Lt, the values
                                          array must have a single element, which will be interpreted as an integer.
                                          This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchFields:
                                  description: A list of node selector requirements
                                    by node's fields.
                                  items:
                                    description: |-
                                      A node selector requirement is a selector that contains values, a key, and an operator
                                      that relates the key and values.
                                    properties:
                                      key:
                                        description: The label key that the selector
                                          applies to.
                                        type: string
                                      operator:
                                        description: |-
                                          Represents a key's relationship to a set of values.
                                          Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                        type: string
                                      values:
                                        description: |-
                                          An array of string values. If the operator is In or NotIn,
                                          the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                          the values array must be empty. If the operator is Gt or Lt, the values
                                          array must have a single element, which will be interpreted as an integer.
                                          This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                              x-kubernetes-map-type: atomic
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - nodeSelectorTerms
                        type: object
                        x-kubernetes-map-type: atomic
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: nodeSelector lists labels that a node must have.
                    type: object
                  priorityClassName:
                    description: priorityClassName is the Pods' PriorityClass.
                    type: string
                  tolerations:
                    description: tolerations lets the Pods run on tainted nodes.
                    items:
                      description: |-
                        The pod this Toleration is attached to tolerates any taint that matches
                        the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: |-
                            Effect indicates the taint effect to match. Empty means match all taint effects.
                            When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: |-
                            Key is the taint key that the toleration applies to. Empty means match all taint keys.
                            If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: |-
                            Operator represents a key's relationship to the value.
                            Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                            Exists is equivalent to wildcard for value, so that a pod can
                            tolerate all taints of a particular category.
                            Lt and Gt perform numeric comparisons (requires feature gate TaintTolerationComparisonOperators).
                          type: string
                        tolerationSeconds:
                          description: |-
                            TolerationSeconds represents the period of time the toleration (which must be
                            of effect NoExecute, otherwise this field is ignored) tolerates the taint. By default,
                            it is not set, which means tolerate the taint forever (do not evict). Zero and
                            negative values will be treated as 0 (evict immediately) by the system.
                          format: int64
                          type: integer
                        value:
                          description: |-
                            Value is the taint value the toleration matches to.
                            If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              service:
                default:
                  type: ClusterIP
                description: service says how clients reach the API server.
                properties:
                  address:
                    description: address is the IP address or DNS name that clients
                      use. It defaults to the cluster IP, or to the load balancer's
                      address.
                    maxLength: 240
                    type: string
                    x-kubernetes-validations:
                    - message: must be an IP address or a lower-case DNS name, with
                        no scheme or port
                      rule: isIP(self) || self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?[.])*[a-z]([-a-z0-9]*[a-z0-9])?$')
                  aliases:
                    description: aliases are further DNS names that the Ingress or
                      Gateway routes to the API server, such as an earlier address
                      that nodes still use.
                    items:
                      maxLength: 240
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?\.)*[a-z]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: set
                  annotations:
                    additionalProperties:
                      type: string
                    description: annotations go on the Service.
                    type: object
                  gateway:
                    description: gateway routes address through a Gateway's TLS listener
                      in Passthrough mode, with a TLSRoute.
                    properties:
                      name:
                        description: name is the Gateway's name.
                        minLength: 1
                        type: string
                      namespace:
                        description: namespace is the Gateway's namespace.
                        minLength: 1
                        type: string
                      port:
                        default: 443
                        description: port is the port of its listener.
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                    required:
                    - name
                    - namespace
                    type: object
                  ingress:
                    description: ingress routes address, on port 443, through an Ingress
                      controller that passes TLS through.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: annotations go on the Ingress, beside those that
                          ask ingress-nginx and HAProxy for TLS passthrough.
                        type: object
                      className:
                        description: className is the IngressClass.
                        type: string
                    type: object
                  loadBalancerClass:
                    description: loadBalancerClass chooses the load balancer implementation.
                    type: string
                  loadBalancerSourceRanges:
                    description: loadBalancerSourceRanges lists the networks that
                      the load balancer lets in.
                    items:
                      description: CIDR is an IPv4 or IPv6 network, such as 10.0.0.0/16.
                      maxLength: 43
                      type: string
                      x-kubernetes-validations:
                      - message: must be a network such as 10.0.0.0/16
                        rule: isCIDR(self) && cidr(self) == cidr(self).masked()
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  nodePort:
                    description: nodePort is the API server's port on the host's nodes.
                      By default the host picks one.
                    format: int32
                    maximum: 65535
                    minimum: 1
                    type: integer
                  type:
                    default: ClusterIP
                    description: type is the type of the Service kube-apiserver.
                    enum:
                    - ClusterIP
                    - NodePort
                    - LoadBalancer
                    type: string
                type: object
                x-kubernetes-validations:
                - message: 'type NodePort needs address: an IP address or name that
                    leads to the host''s nodes'
                  rule: self.type != 'NodePort' || has(self.address)
                - message: nodePort needs type NodePort
                  rule: self.type == 'NodePort' || !has(self.nodePort)
                - message: loadBalancerClass and loadBalancerSourceRanges need type
                    LoadBalancer
                  rule: self.type == 'LoadBalancer' || !(has(self.loadBalancerClass)
                    || has(self.loadBalancerSourceRanges))
                - message: set ingress or gateway, not both
                  rule: '!(has(self.ingress) && has(self.gateway))'
                - message: ingress and gateway need type ClusterIP, and a DNS name
                    in address
                  rule: '!(has(self.ingress) || has(self.gateway)) || (self.type ==
                    ''ClusterIP'' && has(self.address) && !isIP(self.address))'
                - message: aliases needs ingress or gateway; otherwise use extraSANs
                  rule: '!has(self.aliases) || has(self.ingress) || has(self.gateway)'
              version:
                description: |-
                  version is the Kubernetes version, from v1.31 on, such as v1.37.2. If empty, the operator writes its default here, once.
                  It can go up by one minor version at a time, and never down.
                maxLength: 10
                pattern: ^v?1\.(3[1-9]|[4-9][0-9])\.(0|[1-9][0-9]{0,2})$
                type: string
              workers:
                description: workers prepares the tenant for kubeadm join, and installs
                  the add-ons that nodes need.
                properties:
                  coreDNS:
                    description: coreDNS is cluster DNS.
                    properties:
                      disabled:
                        description: disabled removes the add-on, or leaves its place
                          to one of your own.
                        type: boolean
                    type: object
                  joinTokens:
                    description: |-
                      joinTokens are the tokens that kubeadm join accepts. Each appears in the Secret join-tokens
                      of the tenant's namespace. Removing one revokes it.
                    items:
                      description: JoinToken asks for a bootstrap token.
                      properties:
                        expiresAt:
                          description: expiresAt is when the token stops working.
                            Another time gives another token.
                          format: date-time
                          type: string
                        name:
                          description: name is the token's key in the Secret.
                          maxLength: 63
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                      required:
                      - expiresAt
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  konnectivity:
                    description: |-
                      konnectivity is the tunnel by which the API server reaches kubelets, webhooks and aggregated APIs.
                      Without it, allowedEgress must cover the nodes.
                    properties:
                      disabled:
                        description: disabled removes the add-on, or leaves its place
                          to one of your own.
                        type: boolean
                    type: object
                  kubeProxy:
                    description: kubeProxy implements Services on the nodes.
                    properties:
                      disabled:
                        description: disabled removes the add-on, or leaves its place
                          to one of your own.
                        type: boolean
                    type: object
                type: object
            type: object
            x-kubernetes-validations:
            - message: etcdPrefix cannot be changed or removed
              rule: '!has(oldSelf.etcdPrefix) || (has(self.etcdPrefix) && self.etcdPrefix
                == oldSelf.etcdPrefix)'
            - message: clusterName cannot be changed or removed once the Tenant is
                placed
              rule: '!has(oldSelf.etcdPrefix) || (has(self.clusterName) && self.clusterName
                == oldSelf.clusterName)'
            - message: a placed Tenant, one with etcdPrefix, needs clusterName and
                version
              rule: '!has(self.etcdPrefix) || (has(self.clusterName) && has(self.version))'
          status:
            description: TenantStatus is what the operator last saw of a Tenant.
            properties:
              conditions:
                description: conditions are Ready, Available and Provisioned, and
                  Reconciling or Stalled while not ready.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              endpoint:
                description: endpoint is the URL of the API server.
                type: string
              observedGeneration:
                description: observedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              phase:
                description: phase is Pending, Provisioning, Provisioned (answering,
                  while a change is applied), Ready, Failed or Terminating.
                type: string
              version:
                description: version is the last version that all components ran.
                maxLength: 10
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - message: metadata.name must have at most 56 characters and no dots, since
            it names the namespace tenant-<name>
          rule: self.metadata.name.size() <= 56 && !self.metadata.name.contains('.')
        - message: 'spec.etcdPrefix belongs to a Tenant of another name: leave it
            out'
          rule: '!has(self.spec.etcdPrefix) || self.spec.etcdPrefix.split(''/'')[2]
            == self.metadata.name'
        - message: spec.version must not be older than status.version
          rule: '!has(oldSelf.status) || !has(oldSelf.status.version) || !has(self.spec.version)
            || (has(oldSelf.spec.version) && self.spec.version == oldSelf.spec.version)
            || int(self.spec.version.split(''.'')[1]) * 1000 + int(self.spec.version.split(''.'')[2])
            >= int(oldSelf.status.version.split(''.'')[1]) * 1000 + int(oldSelf.status.version.split(''.'')[2])'
        - message: spec.version must be at most one minor version ahead of status.version
          rule: '!has(oldSelf.status) || !has(oldSelf.status.version) || !has(self.spec.version)
            || (has(oldSelf.spec.version) && self.spec.version == oldSelf.spec.version)
            || int(self.spec.version.split(''.'')[1]) <= int(oldSelf.status.version.split(''.'')[1])
            + 1'
    selectableFields:
    - jsonPath: .spec.clusterName
    - jsonPath: .spec.etcdPrefix
    served: true
    storage: true
    subresources:
      status: {}
