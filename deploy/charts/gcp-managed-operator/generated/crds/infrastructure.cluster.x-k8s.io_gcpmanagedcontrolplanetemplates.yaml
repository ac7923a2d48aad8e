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
  name: gcpmanagedcontrolplanetemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: GCPManagedControlPlaneTemplate
    listKind: GCPManagedControlPlaneTemplateList
    plural: gcpmanagedcontrolplanetemplates
    shortNames:
    - gcpmcpt
    singular: gcpmanagedcontrolplanetemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: GCPManagedControlPlaneTemplate is a GCPManagedControlPlane for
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
            description: GCPManagedControlPlaneTemplateSpec holds the template.
            properties:
              template:
                description: template is what each GCPManagedControlPlane starts from.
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
                            description: httpLoadBalancing is the Ingress and Gateway
                              controller.
                            type: boolean
                          persistentDiskCSIDriver:
                            description: persistentDiskCSIDriver mounts Compute Engine
                              disks.
                            type: boolean
                        type: object
                      binaryAuthorization:
                        description: binaryAuthorization is the evaluation mode of
                          Binary Authorization.
                        enum:
                        - disabled
                        - project_singleton_policy_enforce
                        type: string
                      clusterName:
                        description: clusterName is the GKE cluster's name. It defaults
                          to <namespace>-<name>, or to a hash of that.
                        maxLength: 40
                        pattern: ^([a-z]([-a-z0-9]*[a-z0-9])?)?$
                        type: string
                      clusterNetwork:
                        description: clusterNetwork holds the address ranges and endpoints.
                        properties:
                          enableDNSEndpoint:
                            description: enableDNSEndpoint opens the API server's
                              DNS name to clients, and puts it in the kubeconfigs.
                            type: boolean
                          enableDataplaneV2:
                            description: enableDataplaneV2 creates the cluster with
                              GKE Dataplane V2.
                            type: boolean
                          enableIPEndpoints:
                            description: enableIPEndpoints, when false, leaves the
                              DNS name as the only way in.
                            type: boolean
                          gatewayAPIChannel:
                            description: gatewayAPIChannel says which Gateway API
                              CRDs GKE installs.
                            enum:
                            - disabled
                            - standard
                            type: string
                          pod:
                            description: pod is the range of Pod addresses.
                            properties:
                              cidrBlock:
                                description: cidrBlock is a range, or a size such
                                  as /20, for GKE to create.
                                maxLength: 43
                                type: string
                              rangeName:
                                description: rangeName is an existing secondary range.
                                  Shared VPC needs one.
                                maxLength: 63
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: set cidrBlock or rangeName, not both
                              rule: '!has(self.cidrBlock) || !has(self.rangeName)'
                          privateCluster:
                            description: privateCluster keeps nodes or the API server
                              off the internet.
                            properties:
                              controlPlaneCidrBlock:
                                description: controlPlaneCidrBlock is the /28 of the
                                  control plane's private address.
                                maxLength: 43
                                type: string
                              controlPlaneGlobalAccess:
                                description: controlPlaneGlobalAccess opens the private
                                  address to other regions.
                                type: boolean
                              disableDefaultSNAT:
                                description: disableDefaultSNAT keeps Pods' own source
                                  addresses.
                                type: boolean
                              enablePrivateEndpoint:
                                description: enablePrivateEndpoint turns the API server's
                                  public address off, and authorized networks on.
                                type: boolean
                              enablePrivateNodes:
                                description: enablePrivateNodes gives the nodes of
                                  pools created from now on no external address.
                                type: boolean
                            type: object
                          service:
                            description: service is the range of Service addresses.
                            properties:
                              cidrBlock:
                                description: cidrBlock is a range, or a size such
                                  as /20, for GKE to create.
                                maxLength: 43
                                type: string
                              rangeName:
                                description: rangeName is an existing secondary range.
                                  Shared VPC needs one.
                                maxLength: 63
                                type: string
                            type: object
                            x-kubernetes-validations:
                            - message: set cidrBlock or rangeName, not both
                              rule: '!has(self.cidrBlock) || !has(self.rangeName)'
                          useIPAliases:
                            description: useIPAliases asks for a VPC-native cluster.
                              That is also GKE's default, and a pod or service range
                              implies it.
                            type: boolean
                        type: object
                      clusterSecurity:
                        description: clusterSecurity holds identity and encryption
                          settings.
                        properties:
                          authenticatorGroupConfig:
                            description: authenticatorGroupConfig turns Google Groups
                              for RBAC on.
                            properties:
                              securityGroups:
                                description: securityGroups is gke-security-groups@<domain>.
                                type: string
                            required:
                            - securityGroups
                            type: object
                          secretsEncryption:
                            description: secretsEncryption encrypts Secrets with a
                              Cloud KMS key.
                            properties:
                              keyName:
                                description: keyName is projects/P/locations/L/keyRings/R/cryptoKeys/K.
                                pattern: ^projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+$
                                type: string
                            required:
                            - keyName
                            type: object
                          workloadIdentityConfig:
                            description: workloadIdentityConfig turns Workload Identity
                              on, for the pools that are created from then on.
                            properties:
                              workloadPool:
                                description: workloadPool is <project>.svc.id.goog.
                                type: string
                            required:
                            - workloadPool
                            type: object
                        type: object
                      deletionPolicy:
                        description: deletionPolicy Orphan keeps the GKE cluster when
                          this object is deleted.
                        enum:
                        - Delete
                        - Orphan
                        type: string
                      enableAutopilot:
                        description: enableAutopilot leaves the nodes to GKE. Such
                          a cluster has no machine pools.
                        type: boolean
                      enableIdentityService:
                        description: enableIdentityService turns on Identity Service
                          for GKE.
                        type: boolean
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
                        description: machineTemplate is empty. ClusterClass expects
                          it to exist.
                        type: object
                      maintenancePolicy:
                        description: maintenancePolicy says when GKE may upgrade the
                          cluster.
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
                              description: MaintenanceExclusion is a time without
                                upgrades.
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
                                  description: scope says which upgrades are held
                                    back. It defaults to all of them.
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
                                description: recurrence is an RFC 5545 rule, such
                                  as FREQ=WEEKLY;BYDAY=SA,SU.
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
                        description: master_authorized_networks_config limits who
                          can reach the API server's IP endpoints.
                        properties:
                          cidr_blocks:
                            description: 'cidr_blocks is the whole list: any other
                              entry is removed.'
                            items:
                              description: AuthorizedNetwork is one range that may
                                reach the API server.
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
                            description: gcp_public_cidrs_access_enabled also admits
                              Google Cloud's public addresses.
                            type: boolean
                        type: object
                      monitoringService:
                        description: monitoringService is where metrics go.
                        enum:
                        - none
                        - monitoring.googleapis.com/kubernetes
                        type: string
                      project:
                        description: project is the Google Cloud project of the GKE
                          cluster.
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
                        description: resourceLabels are labels of the GKE cluster.
                          They win over the GCPManagedCluster's additionalLabels.
                        maxProperties: 60
                        type: object
                        x-kubernetes-validations:
                        - message: the label quintet-owner is the operator's mark
                          rule: '!(''quintet-owner'' in self)'
                    required:
                    - location
                    - project
                    type: object
                    x-kubernetes-validations:
                    - message: Autopilot chooses loggingService and monitoringService
                        itself
                      rule: '!self.?enableAutopilot.orValue(false) || !(has(self.loggingService)
                        || has(self.monitoringService))'
                    - message: Autopilot always has the standard Gateway API channel
                      rule: '!self.?enableAutopilot.orValue(false) || self.?clusterNetwork.?gatewayAPIChannel.orValue(''standard'')
                        == ''standard'''
                    - message: 'enableIPEndpoints: false needs enableDNSEndpoint:
                        true, or nothing could reach the cluster'
                      rule: self.?clusterNetwork.?enableIPEndpoints.orValue(true)
                        || self.?clusterNetwork.?enableDNSEndpoint.orValue(false)
                    - message: authorized networks, enablePrivateEndpoint and controlPlaneGlobalAccess
                        apply to the IP endpoints, which are off
                      rule: self.?clusterNetwork.?enableIPEndpoints.orValue(true)
                        || !(has(self.master_authorized_networks_config) || self.?clusterNetwork.?privateCluster.?enablePrivateEndpoint.hasValue()
                        || self.?clusterNetwork.?privateCluster.?controlPlaneGlobalAccess.hasValue())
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
