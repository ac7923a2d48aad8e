package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// Fields with Kubernetes' own types, whose insides its API reference describes.
var kubernetesFields = []string{
	"affinity", "conditions", "env", "extraEnv", "extraVolumeMounts", "extraVolumes", "resources",
	"securityContext", "tolerations", "topologySpreadConstraints", "volumeMounts", "volumes",
}

func printCRDs(operator string, paths []string) error {
	fmt.Printf("# %s: field reference\n\nGenerated from the CRDs by `make generate`.\n", operator)
	for _, path := range slices.Sorted(slices.Values(paths)) {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var crd apiextensionsv1.CustomResourceDefinition
		if err := yaml.Unmarshal(text, &crd); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		printKind(crd.Spec)
	}
	return nil
}

func printKind(crd apiextensionsv1.CustomResourceDefinitionSpec) {
	for _, version := range crd.Versions {
		schema := version.Schema.OpenAPIV3Schema
		fmt.Printf("\n## %s\n\n`%s/%s`, scope `%s`. %s\n\n", crd.Names.Kind, crd.Group, version.Name,
			crd.Scope, cell(schema.Description))
		fmt.Print("| Field | Type | Default | Description |\n|---|---|---|---|\n")
		for _, name := range []string{"spec", "status"} {
			if field, found := schema.Properties[name]; found {
				printField(name, field, false)
			}
		}
	}
}

func printField(path string, field apiextensionsv1.JSONSchemaProps, required bool) {
	defaultValue := ""
	if field.Default != nil {
		defaultValue = "`" + string(field.Default.Raw) + "`"
	} else if required {
		defaultValue = "required"
	}
	opaque := slices.Contains(kubernetesFields, path[strings.LastIndex(path, ".")+1:])
	fmt.Printf("| `%s` | %s | %s | %s |\n", path, typeOf(field), defaultValue, cell(describe(field)))
	if opaque {
		return
	}
	if field.Items != nil {
		path, field = path+"[]", *field.Items.Schema
	}
	for _, name := range slices.Sorted(maps.Keys(field.Properties)) {
		printField(path+"."+name, field.Properties[name], slices.Contains(field.Required, name))
	}
}

func typeOf(field apiextensionsv1.JSONSchemaProps) string {
	switch {
	case field.XIntOrString:
		return "integer or string"
	case field.Items != nil:
		return "list of " + typeOf(*field.Items.Schema)
	case field.AdditionalProperties != nil && field.AdditionalProperties.Schema != nil:
		return "map of " + typeOf(*field.AdditionalProperties.Schema)
	default:
		return field.Type
	}
}

func describe(field apiextensionsv1.JSONSchemaProps) string {
	text := field.Description
	if len(field.Enum) > 0 {
		var values []string
		for _, value := range field.Enum {
			values = append(values, "`"+string(value.Raw)+"`")
		}
		text += " One of " + strings.Join(values, ", ") + "."
	}
	for _, rule := range field.XValidations {
		if rule.Message != "" {
			text += " Rule: " + strings.TrimSuffix(rule.Message, ".") + "."
		}
	}
	return text
}
