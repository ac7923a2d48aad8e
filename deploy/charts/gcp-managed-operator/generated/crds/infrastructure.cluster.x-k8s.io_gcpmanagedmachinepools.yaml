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
  name: gcpmanagedmachinepools.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: GCPManagedMachinePool
    listKind: GCPManagedMachinePoolList
    plural: gcpmanagedmachinepools
    shortNames:
    - gcpmmp
    singular: gcpmanagedmachinepool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels['cluster\.x-k8s\.io/cluster-name']
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.replicas
      name: Replicas
      type: integer
    - jsonPath: .status.version
      name: Version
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
        description: GCPManagedMachinePool is a GKE node pool. Its size and version
          come from its MachinePool.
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
            description: GCPManagedMachinePoolSpec is the desired state of a GCPManagedMachinePool.
            properties:
              accelerators:
                description: accelerators are the GPUs of each node. Changing them
                  replaces the nodes.
                items:
                  description: Accelerator is a kind of GPU on each node.
                  properties:
                    count:
                      description: count is how many each node has.
                      format: int64
                      minimum: 1
                      type: integer
                    driverVersion:
                      description: driverVersion says which driver GKE installs.
                      enum:
                      - default
                      - latest
                      - installation_disabled
                      type: string
                    partitionSize:
                      description: partitionSize splits each GPU, such as 1g.5gb.
                      type: string
                    type:
                      description: type is the accelerator type, such as nvidia-l4.
                      minLength: 1
                      type: string
                  required:
                  - count
                  - type
                  type: object
                minItems: 1
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              additionalLabels:
                additionalProperties:
                  type: string
                description: additionalLabels are resource labels of the pool's VMs.
                maxProperties: 60
                type: object
                x-kubernetes-validations:
                - message: the label quintet-owner is the operator's mark
                  rule: '!(''quintet-owner'' in self)'
              deletionPolicy:
                description: deletionPolicy Orphan keeps the node pool when this object
                  is deleted. It defaults to the control plane's.
                enum:
                - Delete
                - Orphan
                type: string
              diskSizeGB:
                description: diskSizeGB is another name of diskSizeGb.
                format: int32
                minimum: 10
                type: integer
              diskSizeGb:
                description: diskSizeGb is the boot disk's size. Changing it replaces
                  the nodes.
                format: int32
                minimum: 10
                type: integer
              diskType:
                description: diskType is the boot disk's type. Changing it replaces
                  the nodes.
                enum:
                - pd-standard
                - pd-ssd
                - pd-balanced
                - hyperdisk-balanced
                type: string
              imageType:
                description: imageType is the node image, such as COS_CONTAINERD.
                  Changing it replaces the nodes.
                type: string
              instanceType:
                description: instanceType is another name of machineType.
                maxLength: 63
                type: string
              kubeletConfig:
                description: kubeletConfig tunes the kubelet. Changing it replaces
                  the nodes.
                properties:
                  containerLogMaxFiles:
                    description: containerLogMaxFiles is how many log files a container
                      keeps.
                    format: int32
                    maximum: 10
                    minimum: 2
                    type: integer
                  containerLogMaxSize:
                    description: containerLogMaxSize is the size at which a container's
                      log is rotated, such as 50Mi.
                    pattern: ^[0-9]+(Ki|Mi|Gi)$
                    type: string
                  cpuCFSQuota:
                    description: cpuCFSQuota enforces CPU limits.
                    type: boolean
                  cpuCFSQuotaPeriod:
                    description: cpuCFSQuotaPeriod is the period of that quota, such
                      as 100ms.
                    pattern: ^[0-9]+(us|ms|s)$
                    type: string
                  cpuManagerPolicy:
                    description: cpuManagerPolicy static gives Guaranteed Pods cores
                      of their own.
                    enum:
                    - none
                    - static
                    type: string
                  podPidsLimit:
                    description: podPidsLimit limits the processes of each Pod.
                    format: int64
                    maximum: 4194303
                    minimum: 1024
                    type: integer
                type: object
              kubernetesLabels:
                additionalProperties:
                  type: string
                description: kubernetesLabels are labels of the Nodes.
                type: object
                x-kubernetes-validations:
                - message: 'GKE sets sandbox.gke.io/runtime itself: use nodeSecurity.sandboxType'
                  rule: '!(''sandbox.gke.io/runtime'' in self)'
              kubernetesTaints:
                description: kubernetesTaints are taints of the Nodes.
                items:
                  description: Taint is a taint of a pool's Nodes.
                  properties:
                    effect:
                      description: effect is the taint's effect.
                      enum:
                      - NoSchedule
                      - NoExecute
                      - PreferNoSchedule
                      type: string
                    key:
                      description: key is the taint's key.
                      maxLength: 317
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: 'GKE sets sandbox.gke.io/runtime itself: use nodeSecurity.sandboxType'
                        rule: self != 'sandbox.gke.io/runtime'
                    value:
                      description: value is the taint's value.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                maxItems: 100
                type: array
              linuxNodeConfig:
                description: linuxNodeConfig tunes the kernel. Changing it replaces
                  the nodes.
                properties:
                  cgroupMode:
                    description: cgroupMode is the cgroup version.
                    enum:
                    - 1
                    - 2
                    format: int32
                    type: integer
                  sysctls:
                    description: sysctls are kernel parameters.
                    items:
                      description: Sysctl is a kernel parameter.
                      properties:
                        parameter:
                          description: parameter is its name.
                          minLength: 1
                          type: string
                        value:
                          description: value is its value.
                          type: string
                      required:
                      - parameter
                      - value
                      type: object
                    type: array
                type: object
              localSsdCount:
                description: localSsdCount is how many local SSDs each node has.
                format: int32
                minimum: 0
                type: integer
              machineType:
                description: machineType is the Compute Engine machine type. Changing
                  it replaces the nodes.
                maxLength: 63
                type: string
              management:
                description: management turns automatic upgrades and repairs on and
                  off.
                properties:
                  autoRepair:
                    description: autoRepair replaces unhealthy nodes.
                    type: boolean
                  autoUpgrade:
                    description: autoUpgrade keeps the nodes at the control plane's
                      version.
                    type: boolean
                type: object
              maxPodsPerNode:
                description: maxPodsPerNode limits the Pods on each node.
                format: int64
                maximum: 256
                minimum: 8
                type: integer
              nodeLocations:
                description: nodeLocations are the pool's zones. They default to the
                  MachinePool's failureDomains, then to the cluster's zones.
                items:
                  type: string
                type: array
              nodeNetwork:
                description: nodeNetwork holds network tags and the Pod range.
                properties:
                  createPodRange:
                    description: createPodRange gives the pool a new secondary range
                      for its Pods.
                    type: boolean
                  podRangeCidrBlock:
                    description: podRangeCidrBlock is the new range.
                    maxLength: 43
                    type: string
                  podRangeName:
                    description: podRangeName names that range, or an existing one.
                    maxLength: 63
                    type: string
                  tags:
                    description: tags are network tags, which firewall rules select.
                    items:
                      type: string
                    type: array
                type: object
                x-kubernetes-validations:
                - message: podRangeCidrBlock needs createPodRange
                  rule: '!has(self.podRangeCidrBlock) || self.?createPodRange.orValue(false)'
              nodePoolName:
                description: nodePoolName defaults to this object's name, or to a
                  hash of it if GKE would refuse that.
                maxLength: 40
                pattern: ^([a-z]([-a-z0-9]*[a-z0-9])?)?$
                type: string
              nodeSecurity:
                description: nodeSecurity holds the nodes' identity and isolation.
                properties:
                  enableIntegrityMonitoring:
                    description: enableIntegrityMonitoring defaults to true.
                    type: boolean
                  enableSecureBoot:
                    description: enableSecureBoot defaults to false.
                    type: boolean
                  sandboxType:
                    description: sandboxType runs Pods in GKE Sandbox.
                    enum:
                    - GVISOR
                    - gvisor
                    type: string
                  serviceAccount:
                    description: serviceAccount is the identity of the VMs.
                    properties:
                      email:
                        description: email defaults to the project's Compute Engine
                          service account.
                        maxLength: 254
                        type: string
                      scopes:
                        description: scopes are OAuth scopes.
                        items:
                          maxLength: 256
                          type: string
                        maxItems: 64
                        type: array
                    type: object
                type: object
              preemptible:
                description: preemptible uses preemptible VMs.
                type: boolean
              providerIDList:
                description: providerIDList is filled in by the operator.
                items:
                  maxLength: 512
                  type: string
                maxItems: 10000
                type: array
              scaling:
                description: 'scaling turns GKE''s cluster autoscaler on, unless it
                  says enableAutoscaling: false.'
                properties:
                  enableAutoscaling:
                    description: enableAutoscaling defaults to true.
                    type: boolean
                  locationPolicy:
                    description: locationPolicy says how nodes are spread over zones.
                    enum:
                    - balanced
                    - any
                    type: string
                  maxCount:
                    description: maxCount is the most nodes, in all zones together.
                      It defaults to 1.
                    format: int32
                    minimum: 1
                    type: integer
                  minCount:
                    description: minCount is the fewest nodes, in all zones together.
                    format: int32
                    minimum: 0
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: minCount, maxCount and locationPolicy need autoscaling
                  rule: self.?enableAutoscaling.orValue(true) || !(has(self.minCount)
                    || has(self.maxCount) || has(self.locationPolicy))
                - message: minCount must not exceed maxCount, which defaults to 1
                  rule: self.?minCount.orValue(0) <= self.?maxCount.orValue(1)
              spot:
                description: spot uses Spot VMs.
                type: boolean
              upgradeSettings:
                description: upgradeSettings say how nodes are replaced.
                properties:
                  blueGreen:
                    description: blueGreen builds a whole new set of nodes, then drains
                      the old one.
                    properties:
                      batchNodeCount:
                        default: 1
                        description: batchNodeCount is how many old nodes are drained
                          at a time.
                        format: int32
                        minimum: 1
                        type: integer
                      batchSoakSeconds:
                        description: batchSoakSeconds is the pause after each batch.
                        format: int32
                        minimum: 0
                        type: integer
                      nodePoolSoakSeconds:
                        default: 3600
                        description: nodePoolSoakSeconds is how long the drained nodes
                          are kept for a rollback.
                        format: int32
                        minimum: 1
                        type: integer
                    type: object
                  surge:
                    description: surge replaces a few nodes at a time.
                    properties:
                      maxSurge:
                        description: maxSurge is how many extra nodes a zone may have.
                        format: int32
                        minimum: 0
                        type: integer
                      maxUnavailable:
                        description: maxUnavailable is how many nodes a zone may lack.
                        format: int32
                        minimum: 0
                        type: integer
                    type: object
                    x-kubernetes-validations:
                    - message: maxSurge or maxUnavailable must be above 0
                      rule: self.?maxSurge.orValue(0) + self.?maxUnavailable.orValue(0)
                        > 0
                type: object
                x-kubernetes-validations:
                - message: set one of surge and blueGreen
                  rule: has(self.surge) != has(self.blueGreen)
            type: object
            x-kubernetes-validations:
            - message: 'nodePoolName is immutable: GKE cannot change it, so create
                another pool'
              rule: '(has(self.nodePoolName) ? self.nodePoolName : "") == (has(oldSelf.nodePoolName)
                ? oldSelf.nodePoolName : "")'
            - message: 'nodeNetwork.podRangeName is immutable: GKE cannot change it,
                so create another pool'
              rule: '(self.?nodeNetwork.?podRangeName.hasValue() ? self.nodeNetwork.podRangeName
                : "") == (oldSelf.?nodeNetwork.?podRangeName.hasValue() ? oldSelf.nodeNetwork.podRangeName
                : "")'
            - message: 'nodeNetwork.podRangeCidrBlock is immutable: GKE cannot change
                it, so create another pool'
              rule: '(self.?nodeNetwork.?podRangeCidrBlock.hasValue() ? self.nodeNetwork.podRangeCidrBlock
                : "") == (oldSelf.?nodeNetwork.?podRangeCidrBlock.hasValue() ? oldSelf.nodeNetwork.podRangeCidrBlock
                : "")'
            - message: 'nodeSecurity.sandboxType is immutable: GKE cannot change it,
                so create another pool'
              rule: '(self.?nodeSecurity.?sandboxType.hasValue() ? self.nodeSecurity.sandboxType
                : "") == (oldSelf.?nodeSecurity.?sandboxType.hasValue() ? oldSelf.nodeSecurity.sandboxType
                : "")'
            - message: 'nodeSecurity.serviceAccount.email is immutable: GKE cannot
                change it, so create another pool'
              rule: '(self.?nodeSecurity.?serviceAccount.?email.hasValue() ? self.nodeSecurity.serviceAccount.email
                : "") == (oldSelf.?nodeSecurity.?serviceAccount.?email.hasValue()
                ? oldSelf.nodeSecurity.serviceAccount.email : "")'
            - message: 'nodeSecurity.serviceAccount.scopes is immutable: GKE cannot
                change it, so create another pool'
              rule: '(self.?nodeSecurity.?serviceAccount.?scopes.hasValue() ? self.nodeSecurity.serviceAccount.scopes
                : []) == (oldSelf.?nodeSecurity.?serviceAccount.?scopes.hasValue()
                ? oldSelf.nodeSecurity.serviceAccount.scopes : [])'
            - message: 'localSsdCount is immutable: GKE cannot change it, so create
                another pool'
              rule: self.?localSsdCount.orValue(0) == oldSelf.?localSsdCount.orValue(0)
            - message: 'maxPodsPerNode is immutable: GKE cannot change it, so create
                another pool'
              rule: self.?maxPodsPerNode.orValue(0) == oldSelf.?maxPodsPerNode.orValue(0)
            - message: 'preemptible is immutable: GKE cannot change it, so create
                another pool'
              rule: self.?preemptible.orValue(false) == oldSelf.?preemptible.orValue(false)
            - message: 'spot is immutable: GKE cannot change it, so create another
                pool'
              rule: self.?spot.orValue(false) == oldSelf.?spot.orValue(false)
            - message: 'nodeNetwork.createPodRange is immutable: GKE cannot change
                it, so create another pool'
              rule: self.?nodeNetwork.?createPodRange.orValue(false) == oldSelf.?nodeNetwork.?createPodRange.orValue(false)
            - message: 'nodeSecurity.enableSecureBoot is immutable: GKE cannot change
                it, so create another pool'
              rule: self.?nodeSecurity.?enableSecureBoot.orValue(false) == oldSelf.?nodeSecurity.?enableSecureBoot.orValue(false)
            - message: 'nodeSecurity.enableIntegrityMonitoring is immutable: GKE cannot
                change it, so create another pool'
              rule: self.?nodeSecurity.?enableIntegrityMonitoring.orValue(true) ==
                oldSelf.?nodeSecurity.?enableIntegrityMonitoring.orValue(true)
            - message: GKE cannot remove a pool's last accelerator, so create another
                pool
              rule: '!has(oldSelf.accelerators) || has(self.accelerators)'
            - message: set spot or preemptible, not both
              rule: '!(self.?spot.orValue(false) && self.?preemptible.orValue(false))'
            - message: machineType and instanceType are one setting, and disagree
              rule: '!has(self.machineType) || !has(self.instanceType) || self.machineType
                == self.instanceType'
            - message: diskSizeGb and diskSizeGB are one setting, and disagree
              rule: '!has(self.diskSizeGb) || !has(self.diskSizeGB) || self.diskSizeGb
                == self.diskSizeGB'
          status:
            default:
              observedGeneration: -1
            description: GCPManagedMachinePoolStatus is the observed state of a GCPManagedMachinePool.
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
              infrastructureMachineKind:
                description: infrastructureMachineKind stays empty, because nodes
                  have no Machines.
                type: string
              initialization:
                description: initialization says whether the node pool has been provisioned.
                properties:
                  provisioned:
                    description: provisioned turns true once, and stays true.
                    type: boolean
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
                description: ready repeats initialization.provisioned. It is what
                  the MachinePool controller reads.
                type: boolean
              replicas:
                description: replicas is how many VMs the pool has, in all zones.
                format: int32
                type: integer
              version:
                description: version is the nodes' version, as GKE spells it.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
