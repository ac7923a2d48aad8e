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
  name: gcpmanagedmachinepooltemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: GCPManagedMachinePoolTemplate
    listKind: GCPManagedMachinePoolTemplateList
    plural: gcpmanagedmachinepooltemplates
    shortNames:
    - gcpmmpt
    singular: gcpmanagedmachinepooltemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: GCPManagedMachinePoolTemplate is a GCPManagedMachinePool for
          a ClusterClass.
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
            description: GCPManagedMachinePoolTemplateSpec holds the template.
            properties:
              template:
                description: template is what each GCPManagedMachinePool starts from.
                properties:
                  metadata:
                    description: metadata holds its labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: annotations are copied to each object.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: labels are copied to each object.
                        type: object
                    type: object
                  spec:
                    description: spec is its spec.
                    properties:
                      accelerators:
                        description: accelerators are the GPUs of each node. Changing
                          them replaces the nodes.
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
                              description: partitionSize splits each GPU, such as
                                1g.5gb.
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
                        description: additionalLabels are resource labels of the pool's
                          VMs.
                        maxProperties: 60
                        type: object
                        x-kubernetes-validations:
                        - message: the label quintet-owner is the operator's mark
                          rule: '!(''quintet-owner'' in self)'
                      deletionPolicy:
                        description: deletionPolicy Orphan keeps the node pool when
                          this object is deleted. It defaults to the control plane's.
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
                        description: diskSizeGb is the boot disk's size. Changing
                          it replaces the nodes.
                        format: int32
                        minimum: 10
                        type: integer
                      diskType:
                        description: diskType is the boot disk's type. Changing it
                          replaces the nodes.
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
                        description: kubeletConfig tunes the kubelet. Changing it
                          replaces the nodes.
                        properties:
                          containerLogMaxFiles:
                            description: containerLogMaxFiles is how many log files
                              a container keeps.
                            format: int32
                            maximum: 10
                            minimum: 2
                            type: integer
                          containerLogMaxSize:
                            description: containerLogMaxSize is the size at which
                              a container's log is rotated, such as 50Mi.
                            pattern: ^[0-9]+(Ki|Mi|Gi)$
                            type: string
                          cpuCFSQuota:
                            description: cpuCFSQuota enforces CPU limits.
                            type: boolean
                          cpuCFSQuotaPeriod:
                            description: cpuCFSQuotaPeriod is the period of that quota,
                              such as 100ms.
                            pattern: ^[0-9]+(us|ms|s)$
                            type: string
                          cpuManagerPolicy:
                            description: cpuManagerPolicy static gives Guaranteed
                              Pods cores of their own.
                            enum:
                            - none
                            - static
                            type: string
                          podPidsLimit:
                            description: podPidsLimit limits the processes of each
                              Pod.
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
                              - message: 'GKE sets sandbox.gke.io/runtime itself:
                                  use nodeSecurity.sandboxType'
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
                        description: linuxNodeConfig tunes the kernel. Changing it
                          replaces the nodes.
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
                        description: localSsdCount is how many local SSDs each node
                          has.
                        format: int32
                        minimum: 0
                        type: integer
                      machineType:
                        description: machineType is the Compute Engine machine type.
                          Changing it replaces the nodes.
                        maxLength: 63
                        type: string
                      management:
                        description: management turns automatic upgrades and repairs
                          on and off.
                        properties:
                          autoRepair:
                            description: autoRepair replaces unhealthy nodes.
                            type: boolean
                          autoUpgrade:
                            description: autoUpgrade keeps the nodes at the control
                              plane's version.
                            type: boolean
                        type: object
                      maxPodsPerNode:
                        description: maxPodsPerNode limits the Pods on each node.
                        format: int64
                        maximum: 256
                        minimum: 8
                        type: integer
                      nodeLocations:
                        description: nodeLocations are the pool's zones. They default
                          to the MachinePool's failureDomains, then to the cluster's
                          zones.
                        items:
                          type: string
                        type: array
                      nodeNetwork:
                        description: nodeNetwork holds network tags and the Pod range.
                        properties:
                          createPodRange:
                            description: createPodRange gives the pool a new secondary
                              range for its Pods.
                            type: boolean
                          podRangeCidrBlock:
                            description: podRangeCidrBlock is the new range.
                            maxLength: 43
                            type: string
                          podRangeName:
                            description: podRangeName names that range, or an existing
                              one.
                            maxLength: 63
                            type: string
                          tags:
                            description: tags are network tags, which firewall rules
                              select.
                            items:
                              type: string
                            type: array
                        type: object
                        x-kubernetes-validations:
                        - message: podRangeCidrBlock needs createPodRange
                          rule: '!has(self.podRangeCidrBlock) || self.?createPodRange.orValue(false)'
                      nodePoolName:
                        description: nodePoolName defaults to this object's name,
                          or to a hash of it if GKE would refuse that.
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
                                description: email defaults to the project's Compute
                                  Engine service account.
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
                      scaling:
                        description: 'scaling turns GKE''s cluster autoscaler on,
                          unless it says enableAutoscaling: false.'
                        properties:
                          enableAutoscaling:
                            description: enableAutoscaling defaults to true.
                            type: boolean
                          locationPolicy:
                            description: locationPolicy says how nodes are spread
                              over zones.
                            enum:
                            - balanced
                            - any
                            type: string
                          maxCount:
                            description: maxCount is the most nodes, in all zones
                              together. It defaults to 1.
                            format: int32
                            minimum: 1
                            type: integer
                          minCount:
                            description: minCount is the fewest nodes, in all zones
                              together.
                            format: int32
                            minimum: 0
                            type: integer
                        type: object
                        x-kubernetes-validations:
                        - message: minCount, maxCount and locationPolicy need autoscaling
                          rule: self.?enableAutoscaling.orValue(true) || !(has(self.minCount)
                            || has(self.maxCount) || has(self.locationPolicy))
                        - message: minCount must not exceed maxCount, which defaults
                            to 1
                          rule: self.?minCount.orValue(0) <= self.?maxCount.orValue(1)
                      spot:
                        description: spot uses Spot VMs.
                        type: boolean
                      upgradeSettings:
                        description: upgradeSettings say how nodes are replaced.
                        properties:
                          blueGreen:
                            description: blueGreen builds a whole new set of nodes,
                              then drains the old one.
                            properties:
                              batchNodeCount:
                                default: 1
                                description: batchNodeCount is how many old nodes
                                  are drained at a time.
                                format: int32
                                minimum: 1
                                type: integer
                              batchSoakSeconds:
                                description: batchSoakSeconds is the pause after each
                                  batch.
                                format: int32
                                minimum: 0
                                type: integer
                              nodePoolSoakSeconds:
                                default: 3600
                                description: nodePoolSoakSeconds is how long the drained
                                  nodes are kept for a rollback.
                                format: int32
                                minimum: 1
                                type: integer
                            type: object
                          surge:
                            description: surge replaces a few nodes at a time.
                            properties:
                              maxSurge:
                                description: maxSurge is how many extra nodes a zone
                                  may have.
                                format: int32
                                minimum: 0
                                type: integer
                              maxUnavailable:
                                description: maxUnavailable is how many nodes a zone
                                  may lack.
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
                    - message: set spot or preemptible, not both
                      rule: '!(self.?spot.orValue(false) && self.?preemptible.orValue(false))'
                    - message: machineType and instanceType are one setting, and disagree
                      rule: '!has(self.machineType) || !has(self.instanceType) ||
                        self.machineType == self.instanceType'
                    - message: diskSizeGb and diskSizeGB are one setting, and disagree
                      rule: '!has(self.diskSizeGb) || !has(self.diskSizeGB) || self.diskSizeGb
                        == self.diskSizeGB'
                required:
                - spec
                type: object
            required:
            - template
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
