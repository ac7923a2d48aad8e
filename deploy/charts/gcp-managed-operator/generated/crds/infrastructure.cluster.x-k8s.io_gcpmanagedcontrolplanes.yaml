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
  name: gcpmanagedcontrolplanes.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: GCPManagedControlPlane
    listKind: GCPManagedControlPlaneList
    plural: gcpmanagedcontrolplanes
    shortNames:
    - gcpmcp
    singular: gcpmanagedcontrolplane
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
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
        description: GCPManagedControlPlane is a GKE cluster.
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
            description: GCPManagedControlPlaneSpec is the desired state of a GCPManagedControlPlane.
            properties:
              addons:
                description: addons turns GKE's add-ons on and off.
                properties:
                  backupAgent:
                    description: backupAgent is Backup for GKE.
                    type: boolean
                  configConnector:
                    description: configConnector is Config Connector.
                    type: boolean
                  dnsCache:
                    description: dnsCache is NodeLocal DNSCache.
                    type: boolean
                  filestoreCSIDriver:
                    description: filestoreCSIDriver mounts Filestore shares.
                    type: boolean
                  gcsFuseCSIDriver:
                    description: gcsFuseCSIDriver mounts Cloud Storage buckets.
                    type: boolean
                  horizontalPodAutoscaling:
                    description: horizontalPodAutoscaling feeds HorizontalPodAutoscalers.
                    type: boolean
                  httpLoadBalancing:
                    description: httpLoadBalancing is the Ingress and Gateway controller.
                    type: boolean
                  persistentDiskCSIDriver:
                    description: persistentDiskCSIDriver mounts Compute Engine disks.
                    type: boolean
                type: object
              binaryAuthorization:
                description: binaryAuthorization is the evaluation mode of Binary
                  Authorization.
                enum:
                - disabled
                - project_singleton_policy_enforce
                type: string
              clusterName:
                description: clusterName is the GKE cluster's name. It defaults to
                  <namespace>-<name>, or to a hash of that.
                maxLength: 40
                pattern: ^([a-z]([-a-z0-9]*[a-z0-9])?)?$
                type: string
              clusterNetwork:
                description: clusterNetwork holds the address ranges and endpoints.
                properties:
                  enableDNSEndpoint:
                    description: enableDNSEndpoint opens the API server's DNS name
                      to clients, and puts it in the kubeconfigs.
                    type: boolean
                  enableDataplaneV2:
                    description: enableDataplaneV2 creates the cluster with GKE Dataplane
                      V2.
                    type: boolean
                  enableIPEndpoints:
                    description: enableIPEndpoints, when false, leaves the DNS name
                      as the only way in.
                    type: boolean
                  gatewayAPIChannel:
                    description: gatewayAPIChannel says which Gateway API CRDs GKE
                      installs.
                    enum:
                    - disabled
                    - standard
                    type: string
                  pod:
                    description: pod is the range of Pod addresses.
                    properties:
                      cidrBlock:
                        description: cidrBlock is a range, or a size such as /20,
                          for GKE to create.
                        maxLength: 43
                        type: string
                      rangeName:
                        description: rangeName is an existing secondary range. Shared
                          VPC needs one.
                        maxLength: 63
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set cidrBlock or rangeName, not both
                      rule: '!has(self.cidrBlock) || !has(self.rangeName)'
                  privateCluster:
                    description: privateCluster keeps nodes or the API server off
                      the internet.
                    properties:
                      controlPlaneCidrBlock:
                        description: controlPlaneCidrBlock is the /28 of the control
                          plane's private address.
                        maxLength: 43
                        type: string
                      controlPlaneGlobalAccess:
                        description: controlPlaneGlobalAccess opens the private address
                          to other regions.
                        type: boolean
                      disableDefaultSNAT:
                        description: disableDefaultSNAT keeps Pods' own source addresses.
                        type: boolean
                      enablePrivateEndpoint:
                        description: enablePrivateEndpoint turns the API server's
                          public address off, and authorized networks on.
                        type: boolean
                      enablePrivateNodes:
                        description: enablePrivateNodes gives the nodes of pools created
                          from now on no external address.
                        type: boolean
                    type: object
                  service:
                    description: service is the range of Service addresses.
                    properties:
                      cidrBlock:
                        description: cidrBlock is a range, or a size such as /20,
                          for GKE to create.
                        maxLength: 43
                        type: string
                      rangeName:
                        description: rangeName is an existing secondary range. Shared
                          VPC needs one.
                        maxLength: 63
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set cidrBlock or rangeName, not both
                      rule: '!has(self.cidrBlock) || !has(self.rangeName)'
                  useIPAliases:
                    description: useIPAliases asks for a VPC-native cluster. That
                      is also GKE's default, and a pod or service range implies it.
                    type: boolean
                type: object
              clusterSecurity:
                description: clusterSecurity holds identity and encryption settings.
                properties:
                  authenticatorGroupConfig:
                    description: authenticatorGroupConfig turns Google Groups for
                      RBAC on.
                    properties:
                      securityGroups:
                        description: securityGroups is gke-security-groups@<domain>.
                        type: string
                    required:
                    - securityGroups
                    type: object
                  secretsEncryption:
                    description: secretsEncryption encrypts Secrets with a Cloud KMS
                      key.
                    properties:
                      keyName:
                        description: keyName is projects/P/locations/L/keyRings/R/cryptoKeys/K.
                        pattern: ^projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+$
                        type: string
                    required:
                    - keyName
                    type: object
                  workloadIdentityConfig:
                    description: workloadIdentityConfig turns Workload Identity on,
                      for the pools that are created from then on.
                    properties:
                      workloadPool:
                        description: workloadPool is <project>.svc.id.goog.
                        type: string
                    required:
                    - workloadPool
                    type: object
                type: object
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
              controlPlaneVersion:
                description: controlPlaneVersion is an older name of version.
                pattern: ^(latest|-|v?[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,4}(-gke\.[0-9]{1,9})?)?)$
                type: string
              deletionPolicy:
                description: deletionPolicy Orphan keeps the GKE cluster when this
                  object is deleted.
                enum:
                - Delete
                - Orphan
                type: string
              description:
                description: description describes the GKE cluster.
                maxLength: 2048
                type: string
              enableAutopilot:
                description: enableAutopilot leaves the nodes to GKE. Such a cluster
                  has no machine pools.
                type: boolean
              enableIdentityService:
                description: enableIdentityService turns on Identity Service for GKE.
                type: boolean
              endpoint:
                description: endpoint repeats controlPlaneEndpoint.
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
              location:
                description: location is a region, or a zone for a zonal cluster.
                maxLength: 63
                pattern: ^[a-z][-a-z0-9]*$
                type: string
              loggingService:
                description: loggingService is where logs go.
                enum:
                - none
                - logging.googleapis.com/kubernetes
                type: string
              machineTemplate:
                description: machineTemplate is empty. ClusterClass expects it to
                  exist.
                type: object
              maintenancePolicy:
                description: maintenancePolicy says when GKE may upgrade the cluster.
                properties:
                  dailyWindow:
                    description: dailyWindow is four hours of every day.
                    properties:
                      startTime:
                        description: startTime is HH:MM in UTC.
                        pattern: ^([01][0-9]|2[0-3]):[0-5][0-9]$
                        type: string
                    required:
                    - startTime
                    type: object
                  exclusions:
                    description: exclusions are times without upgrades.
                    items:
                      description: MaintenanceExclusion is a time without upgrades.
                      properties:
                        endTime:
                          description: endTime is when it ends.
                          format: date-time
                          type: string
                        name:
                          description: name identifies it.
                          minLength: 1
                          type: string
                        scope:
                          description: scope says which upgrades are held back. It
                            defaults to all of them.
                          enum:
                          - no_upgrades
                          - no_minor_upgrades
                          - no_minor_or_node_upgrades
                          type: string
                        startTime:
                          description: startTime is when it begins.
                          format: date-time
                          type: string
                      required:
                      - endTime
                      - name
                      - startTime
                      type: object
                      x-kubernetes-validations:
                      - message: endTime must be after startTime
                        rule: self.startTime < self.endTime
                    maxItems: 20
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  recurringWindow:
                    description: recurringWindow repeats by a rule.
                    properties:
                      endTime:
                        description: endTime is when it ends.
                        format: date-time
                        type: string
                      recurrence:
                        description: recurrence is an RFC 5545 rule, such as FREQ=WEEKLY;BYDAY=SA,SU.
                        minLength: 1
                        type: string
                      startTime:
                        description: startTime is when it begins.
                        format: date-time
                        type: string
                    required:
                    - endTime
                    - recurrence
                    - startTime
                    type: object
                    x-kubernetes-validations:
                    - message: endTime must be after startTime
                      rule: self.startTime < self.endTime
                type: object
                x-kubernetes-validations:
                - message: set dailyWindow or recurringWindow, not both
                  rule: '!has(self.dailyWindow) || !has(self.recurringWindow)'
              master_authorized_networks_config:
                description: master_authorized_networks_config limits who can reach
                  the API server's IP endpoints.
                properties:
                  cidr_blocks:
                    description: 'cidr_blocks is the whole list: any other entry is
                      removed.'
                    items:
                      description: AuthorizedNetwork is one range that may reach the
                        API server.
                      properties:
                        cidr_block:
                          description: cidr_block is a range, or one address.
                          maxLength: 43
                          type: string
                          x-kubernetes-validations:
                          - message: must be a CIDR range or an IP address
                            rule: isCIDR(self) || isIP(self)
                        display_name:
                          description: display_name describes it.
                          type: string
                      required:
                      - cidr_block
                      type: object
                    maxItems: 100
                    type: array
                  gcp_public_cidrs_access_enabled:
                    description: gcp_public_cidrs_access_enabled also admits Google
                      Cloud's public addresses.
                    type: boolean
                type: object
              monitoringService:
                description: monitoringService is where metrics go.
                enum:
                - none
                - monitoring.googleapis.com/kubernetes
                type: string
              project:
                description: project is the Google Cloud project of the GKE cluster.
                maxLength: 128
                pattern: ^[a-z0-9][-a-z0-9.:]*$
                type: string
              releaseChannel:
                description: releaseChannel is the channel of automatic upgrades.
                  Removing it leaves the cluster where it is.
                enum:
                - rapid
                - regular
                - stable
                - extended
                type: string
              resourceLabels:
                additionalProperties:
                  type: string
                description: resourceLabels are labels of the GKE cluster. They win
                  over the GCPManagedCluster's additionalLabels.
                maxProperties: 60
                type: object
                x-kubernetes-validations:
                - message: the label quintet-owner is the operator's mark
                  rule: '!(''quintet-owner'' in self)'
              version:
                description: |-
                  version is the oldest version that the control plane may run, such as v1.34, v1.34.9 or
                  1.34.9-gke.1200. GKE may upgrade past it. "latest" applies only when the cluster is created.
                pattern: ^(latest|-|v?[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,4}(-gke\.[0-9]{1,9})?)?)$
                type: string
            required:
            - location
            - project
            type: object
            x-kubernetes-validations:
            - message: 'project is immutable: GKE cannot change it'
              rule: '(has(self.project) ? self.project : "") == (has(oldSelf.project)
                ? oldSelf.project : "")'
            - message: 'location is immutable: GKE cannot change it'
              rule: '(has(self.location) ? self.location : "") == (has(oldSelf.location)
                ? oldSelf.location : "")'
            - message: 'description is immutable: GKE cannot change it'
              rule: '(has(self.description) ? self.description : "") == (has(oldSelf.description)
                ? oldSelf.description : "")'
            - message: 'clusterNetwork.pod.cidrBlock is immutable: GKE cannot change
                it'
              rule: '(self.?clusterNetwork.?pod.?cidrBlock.hasValue() ? self.clusterNetwork.pod.cidrBlock
                : "") == (oldSelf.?clusterNetwork.?pod.?cidrBlock.hasValue() ? oldSelf.clusterNetwork.pod.cidrBlock
                : "")'
            - message: 'clusterNetwork.pod.rangeName is immutable: GKE cannot change
                it'
              rule: '(self.?clusterNetwork.?pod.?rangeName.hasValue() ? self.clusterNetwork.pod.rangeName
                : "") == (oldSelf.?clusterNetwork.?pod.?rangeName.hasValue() ? oldSelf.clusterNetwork.pod.rangeName
                : "")'
            - message: 'clusterNetwork.service.cidrBlock is immutable: GKE cannot
                change it'
              rule: '(self.?clusterNetwork.?service.?cidrBlock.hasValue() ? self.clusterNetwork.service.cidrBlock
                : "") == (oldSelf.?clusterNetwork.?service.?cidrBlock.hasValue() ?
                oldSelf.clusterNetwork.service.cidrBlock : "")'
            - message: 'clusterNetwork.service.rangeName is immutable: GKE cannot
                change it'
              rule: '(self.?clusterNetwork.?service.?rangeName.hasValue() ? self.clusterNetwork.service.rangeName
                : "") == (oldSelf.?clusterNetwork.?service.?rangeName.hasValue() ?
                oldSelf.clusterNetwork.service.rangeName : "")'
            - message: 'clusterNetwork.privateCluster.controlPlaneCidrBlock is immutable:
                GKE cannot change it'
              rule: '(self.?clusterNetwork.?privateCluster.?controlPlaneCidrBlock.hasValue()
                ? self.clusterNetwork.privateCluster.controlPlaneCidrBlock : "") ==
                (oldSelf.?clusterNetwork.?privateCluster.?controlPlaneCidrBlock.hasValue()
                ? oldSelf.clusterNetwork.privateCluster.controlPlaneCidrBlock : "")'
            - message: 'enableAutopilot is immutable: GKE cannot change it'
              rule: self.?enableAutopilot.orValue(false) == oldSelf.?enableAutopilot.orValue(false)
            - message: 'clusterNetwork.useIPAliases is immutable: GKE cannot change
                it'
              rule: self.?clusterNetwork.?useIPAliases.orValue(false) == oldSelf.?clusterNetwork.?useIPAliases.orValue(false)
            - message: 'clusterNetwork.enableDataplaneV2 is immutable: GKE cannot
                change it'
              rule: self.?clusterNetwork.?enableDataplaneV2.orValue(false) == oldSelf.?clusterNetwork.?enableDataplaneV2.orValue(false)
            - message: 'clusterName is immutable: GKE cannot change it'
              rule: '!has(oldSelf.clusterName) || size(oldSelf.clusterName) == 0 ||
                has(self.clusterName) && self.clusterName == oldSelf.clusterName'
            - message: set version or controlPlaneVersion, not both
              rule: '!has(self.version) || !has(self.controlPlaneVersion)'
            - message: Autopilot chooses loggingService and monitoringService itself
              rule: '!self.?enableAutopilot.orValue(false) || !(has(self.loggingService)
                || has(self.monitoringService))'
            - message: Autopilot always has the standard Gateway API channel
              rule: '!self.?enableAutopilot.orValue(false) || self.?clusterNetwork.?gatewayAPIChannel.orValue(''standard'')
                == ''standard'''
            - message: 'enableIPEndpoints: false needs enableDNSEndpoint: true, or
                nothing could reach the cluster'
              rule: self.?clusterNetwork.?enableIPEndpoints.orValue(true) || self.?clusterNetwork.?enableDNSEndpoint.orValue(false)
            - message: authorized networks, enablePrivateEndpoint and controlPlaneGlobalAccess
                apply to the IP endpoints, which are off
              rule: self.?clusterNetwork.?enableIPEndpoints.orValue(true) || !(has(self.master_authorized_networks_config)
                || self.?clusterNetwork.?privateCluster.?enablePrivateEndpoint.hasValue()
                || self.?clusterNetwork.?privateCluster.?controlPlaneGlobalAccess.hasValue())
          status:
            default:
              observedGeneration: -1
            description: GCPManagedControlPlaneStatus is the observed state of a GCPManagedControlPlane.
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
              currentVersion:
                description: currentVersion is the running version as GKE spells it.
                type: string
              externalManagedControlPlane:
                description: externalManagedControlPlane tells Cluster API that there
                  are no control plane Nodes.
                type: boolean
              initialization:
                description: initialization says whether the API server has ever been
                  up.
                properties:
                  controlPlaneInitialized:
                    description: controlPlaneInitialized turns true once, and stays
                      true.
                    type: boolean
                type: object
              initialized:
                description: initialized repeats initialization.controlPlaneInitialized.
                type: boolean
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
                description: ready repeats the Available condition.
                type: boolean
              serverDigest:
                description: serverDigest identifies the API server's address and
                  CA. A kubeconfig Secret that names others gets no token.
                type: string
              version:
                description: version repeats it.
                type: string
              versions:
                description: versions holds the version that the control plane runs.
                items:
                  description: StatusVersion is a Kubernetes version in use.
                  properties:
                    version:
                      description: version is a semantic version with a leading v.
                      type: string
                  required:
                  - version
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
