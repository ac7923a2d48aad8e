---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  labels:
    cluster.x-k8s.io/provider: infrastructure-gke
    cluster.x-k8s.io/v1beta2: v1beta1
    clusterctl.cluster.x-k8s.io: ""
  name: gcpmanagedclusters.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: GCPManagedCluster
    listKind: GCPManagedClusterList
    plural: gcpmanagedclusters
    shortNames:
    - gcpmc
    singular: gcpmanagedcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .spec.network.name
      name: Network
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: GCPManagedCluster is the project, the credentials and the network
          of a GKE cluster.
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
            description: GCPManagedClusterSpec is the desired state of a GCPManagedCluster.
            properties:
              additionalLabels:
                additionalProperties:
                  type: string
                description: additionalLabels are resource labels of the GKE cluster.
                maxProperties: 60
                type: object
                x-kubernetes-validations:
                - message: the label quintet-owner is the operator's mark
                  rule: '!(''quintet-owner'' in self)'
              controlPlaneEndpoint:
                description: controlPlaneEndpoint is filled in by the operator.
                properties:
                  host:
                    description: host is an IP address or a DNS name.
                    maxLength: 512
                    type: string
                  port:
                    description: port is the TCP port.
                    format: int32
                    type: integer
                type: object
              credentialsRef:
                description: |-
                  credentialsRef names a Secret whose key "credentials" holds a Google credential file.
                  Without it the operator's own credentials are used.
                properties:
                  name:
                    description: name is the Secret's name.
                    minLength: 1
                    type: string
                  namespace:
                    description: |-
                      namespace defaults to this object's. A Secret elsewhere must list this namespace in its
                      gke.quintet.dev/allowed-namespaces annotation.
                    type: string
                required:
                - name
                type: object
              deletionPolicy:
                description: |-
                  deletionPolicy Orphan keeps the network, subnets and router when this object is deleted.
                  They are also kept while any GKE cluster of the project uses the network.
                enum:
                - Delete
                - Orphan
                type: string
              kubeconfigServiceAccount:
                description: |-
                  kubeconfigServiceAccount is a service account that credentialsRef impersonates for the
                  token in the kubeconfig Secret. Without it, that token is the credential's own.
                maxLength: 254
                pattern: ^[-a-z0-9._]+@[-a-z0-9.]+$
                type: string
              loadBalancer:
                description: loadBalancer must be empty.
                properties:
                  apiServerInstanceGroupTagOverride:
                    description: apiServerInstanceGroupTagOverride is refused.
                    type: string
                  internalLoadBalancer:
                    description: internalLoadBalancer is refused.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  loadBalancerType:
                    description: loadBalancerType is refused.
                    type: string
                type: object
                x-kubernetes-validations:
                - message: 'GKE runs the API server''s load balancer itself: use clusterNetwork.privateCluster
                    on the control plane'
                  rule: '!has(self.apiServerInstanceGroupTagOverride) && !has(self.loadBalancerType)
                    && !has(self.internalLoadBalancer)'
              network:
                description: network is the VPC network. One that exists already is
                  used as it is.
                properties:
                  autoCreateSubnetworks:
                    description: autoCreateSubnetworks gives a new network a subnet
                      in every region. It defaults to true.
                    type: boolean
                  firewall:
                    description: firewall must be empty, or say Managed.
                    properties:
                      defaultRulesManagement:
                        default: Managed
                        description: defaultRulesManagement must be Managed.
                        enum:
                        - Managed
                        - Unmanaged
                        type: string
                      firewallRules:
                        description: firewallRules is refused.
                        items:
                          description: Refused is an object that means nothing for
                            GKE, whatever it holds.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        type: array
                    type: object
                    x-kubernetes-validations:
                    - message: 'GKE manages a cluster''s firewall rules itself: create
                        others outside Cluster API'
                      rule: (!has(self.firewallRules) || size(self.firewallRules)
                        == 0) && self.defaultRulesManagement == 'Managed'
                  hostProject:
                    description: hostProject is the Shared VPC host. The network and
                      subnets must exist there, and are never changed.
                    maxLength: 128
                    pattern: ^[a-z0-9][-a-z0-9.:]*$
                    type: string
                  loadBalancerBackendPort:
                    description: loadBalancerBackendPort is refused.
                    format: int32
                    type: integer
                    x-kubernetes-validations:
                    - message: GKE's API server always listens on port 443
                      rule: "false"
                  minPortsPerVm:
                    default: 64
                    description: minPortsPerVm is how many NAT ports each node gets
                      at least.
                    format: int64
                    maximum: 65536
                    minimum: 2
                    type: integer
                  mtu:
                    default: 1460
                    description: mtu is the network's maximum transmission unit.
                    format: int64
                    maximum: 8896
                    minimum: 1300
                    type: integer
                  name:
                    description: name defaults to "default". A missing network is
                      created, with a router and Cloud NAT.
                    maxLength: 63
                    pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  subnets:
                    description: subnets are created if missing. A new GKE cluster
                      uses the first private one in its region.
                    items:
                      description: SubnetSpec is a subnet.
                      properties:
                        cidrBlock:
                          description: cidrBlock is the primary range. It can be widened
                            later, but not narrowed or moved.
                          maxLength: 43
                          type: string
                        description:
                          description: description is fixed when the subnet is created.
                            The operator's mark is appended to it.
                          maxLength: 1024
                          type: string
                        enableFlowLogs:
                          description: enableFlowLogs turns VPC flow logs on.
                          type: boolean
                        ipv6AccessType:
                          description: ipv6AccessType is sent along with a stackType
                            that has IPv6, for which Compute Engine needs it.
                          enum:
                          - INTERNAL
                          - EXTERNAL
                          type: string
                        name:
                          description: name is the subnet's name.
                          maxLength: 63
                          pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        privateGoogleAccess:
                          description: privateGoogleAccess lets nodes without an external
                            address reach Google's APIs.
                          type: boolean
                        purpose:
                          default: PRIVATE_RFC_1918
                          description: purpose is fixed when the subnet is created.
                          enum:
                          - INTERNAL_HTTPS_LOAD_BALANCER
                          - PRIVATE_RFC_1918
                          - PRIVATE
                          - PRIVATE_SERVICE_CONNECT
                          - REGIONAL_MANAGED_PROXY
                          type: string
                        region:
                          description: region defaults to spec.region.
                          maxLength: 63
                          pattern: ^[a-z][-a-z0-9]*$
                          type: string
                        secondaryCidrBlocks:
                          additionalProperties:
                            type: string
                          description: secondaryCidrBlocks are the secondary ranges,
                            by name.
                          type: object
                        stackType:
                          default: IPV4_ONLY
                          description: stackType says which IP families the subnet
                            has.
                          enum:
                          - IPV4_ONLY
                          - IPV4_IPV6
                          - IPV6_ONLY
                          type: string
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: ipv6AccessType needs a stackType with IPv6
                        rule: '!has(self.ipv6AccessType) || self.stackType != ''IPV4_ONLY'''
                    maxItems: 64
                    type: array
                type: object
              project:
                description: project is the Google Cloud project of the network, unless
                  network.hostProject is set.
                maxLength: 128
                pattern: ^[a-z0-9][-a-z0-9.:]*$
                type: string
              region:
                description: region holds the router, and the subnets that name no
                  other.
                maxLength: 63
                pattern: ^[a-z][-a-z0-9]*$
                type: string
              resourceManagerTags:
                description: resourceManagerTags are existing tag values to bind to
                  the GKE cluster.
                items:
                  description: ResourceManagerTag names a tag value.
                  properties:
                    key:
                      description: key is the tag key's short name.
                      pattern: ^[^/]{1,256}$
                      type: string
                    parentID:
                      description: parentID is the organization number or project
                        ID that defines the tag.
                      pattern: ^([1-9][0-9]{0,31}|[a-z][-a-z0-9]{4,28}[a-z0-9])$
                      type: string
                    value:
                      description: value is the tag value's short name.
                      pattern: ^[^/]{1,256}$
                      type: string
                  required:
                  - key
                  - parentID
                  - value
                  type: object
                maxItems: 50
                type: array
              serviceEndpoints:
                description: |-
                  serviceEndpoints replace the addresses of Google's APIs. Each must be a Private Service
                  Connect name under p.googleapis.com, or be listed in the operator's --allowed-endpoints.
                properties:
                  compute:
                    description: compute is the Compute Engine API.
                    pattern: ^https://
                    type: string
                  container:
                    description: container is the GKE API.
                    pattern: ^https://
                    type: string
                  iam:
                    description: iam is the IAM Credentials API, which issues tokens
                      for a kubeconfig service account.
                    pattern: ^https://
                    type: string
                  resourceManager:
                    description: resourceManager is the Resource Manager API of the
                      cluster's location, which binds tags.
                    pattern: ^https://
                    type: string
                type: object
            required:
            - project
            - region
            type: object
            x-kubernetes-validations:
            - message: 'project is immutable: the cluster cannot move'
              rule: '(has(self.project) ? self.project : "") == (has(oldSelf.project)
                ? oldSelf.project : "")'
            - message: 'region is immutable: the cluster cannot move'
              rule: '(has(self.region) ? self.region : "") == (has(oldSelf.region)
                ? oldSelf.region : "")'
            - message: 'network.name is immutable: the cluster cannot move'
              rule: '(self.?network.?name.hasValue() ? self.network.name : "default")
                == (oldSelf.?network.?name.hasValue() ? oldSelf.network.name : "default")'
            - message: 'network.hostProject is immutable: the cluster cannot move'
              rule: '(self.?network.?hostProject.hasValue() ? self.network.hostProject
                : "") == (oldSelf.?network.?hostProject.hasValue() ? oldSelf.network.hostProject
                : "")'
            - message: 'network.autoCreateSubnetworks is immutable: it is chosen when
                the network is created'
              rule: self.?network.?autoCreateSubnetworks.orValue(true) == oldSelf.?network.?autoCreateSubnetworks.orValue(true)
            - message: a subnet's purpose and description are immutable
              rule: '!has(self.network) || !has(self.network.subnets) || !has(oldSelf.network)
                || !has(oldSelf.network.subnets) || self.network.subnets.all(s, oldSelf.network.subnets.all(o,
                s.name != o.name || (has(s.region) ? s.region : "") != (has(o.region)
                ? o.region : "") || (s.purpose == o.purpose && (has(s.description)
                ? s.description : "") == (has(o.description) ? o.description : ""))))'
            - message: 'kubeconfigServiceAccount needs credentialsRef: the operator''s
                own credentials impersonate only the account that its flag names'
              rule: '!has(self.kubeconfigServiceAccount) || has(self.credentialsRef)'
          status:
            default:
              observedGeneration: -1
            description: GCPManagedClusterStatus is the observed state of a GCPManagedCluster.
            properties:
              conditions:
                description: conditions are Ready, Reconciling, Stalled, Paused, Deleting
                  and, on a control plane, Available.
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
              failureDomains:
                description: failureDomains are the zones of the region.
                items:
                  description: FailureDomain is a zone.
                  properties:
                    controlPlane:
                      description: controlPlane is false, because GKE places the control
                        plane.
                      type: boolean
                    name:
                      description: name is the zone's name.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              initialization:
                description: initialization says whether the network has been provisioned.
                properties:
                  provisioned:
                    description: provisioned turns true once, and stays true.
                    type: boolean
                type: object
              network:
                description: network links to the network and its router.
                properties:
                  router:
                    description: router is the router's URL, if the operator made
                      the network.
                    type: string
                  selfLink:
                    description: selfLink is the network's URL.
                    type: string
                type: object
              observedGeneration:
                description: observedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              operation:
                description: operation is the cloud operation that this object is
                  waiting for.
                properties:
                  digest:
                    description: digest is that pending change's digest.
                    type: string
                  field:
                    description: field names the pending change that started it. It
                      is empty if someone else did.
                    type: string
                  name:
                    description: name is the operation's full resource name.
                    type: string
                  type:
                    description: type is the kind of operation, as Google names it.
                    type: string
                required:
                - name
                type: object
              pendingChanges:
                description: pendingChanges are the differences between the spec and
                  the cloud, in the order they will be removed.
                items:
                  description: PendingChange is one call that has yet to take effect.
                  properties:
                    attempts:
                      description: attempts counts the calls that did not remove the
                        difference.
                      format: int32
                      type: integer
                    change:
                      description: change says what the call does.
                      type: string
                    digest:
                      description: digest identifies the call, so that an edit is
                        tried at once.
                      type: string
                    field:
                      description: field names the setting.
                      type: string
                    problem:
                      description: problem says why the change is not going ahead.
                      type: string
                    retryAfter:
                      description: retryAfter is when the call is made again. Editing
                        the setting ends the wait.
                      format: date-time
                      type: string
                    stalled:
                      description: stalled says that the change has been set aside,
                        so that the others can go ahead.
                      type: boolean
                  required:
                  - change
                  - digest
                  - field
                  type: object
                type: array
              ready:
                description: ready repeats initialization.provisioned.
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
