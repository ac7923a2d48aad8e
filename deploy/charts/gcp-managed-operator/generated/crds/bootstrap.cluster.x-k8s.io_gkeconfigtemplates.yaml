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
  name: gkeconfigtemplates.bootstrap.cluster.x-k8s.io
spec:
  group: bootstrap.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: GKEConfigTemplate
    listKind: GKEConfigTemplateList
    plural: gkeconfigtemplates
    shortNames:
    - gkect
    singular: gkeconfigtemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: GKEConfigTemplate is a GKEConfig for a ClusterClass.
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
            description: GKEConfigTemplateSpec holds the template.
            properties:
              template:
                description: template is what each GKEConfig starts from.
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
                    type: object
                type: object
            required:
            - template
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
