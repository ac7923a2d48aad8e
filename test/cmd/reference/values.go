package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// openMarker, as a line of a value's comment, says that its keys are not all in values.yaml.
const openMarker = "+open"

// value is one key of a values.yaml.
type value struct {
	key, path, comment string
	node               *yaml.Node
	// fields are set for a mapping whose keys are all known.
	fields []value
}

// schema is the part of JSON Schema that a chart needs.
type schema struct {
	Dialect              string            `json:"$schema,omitempty"`
	Type                 []string          `json:"type,omitempty"`
	Enum                 []string          `json:"enum,omitempty"`
	Minimum              *int              `json:"minimum,omitempty"`
	Properties           map[string]schema `json:"properties,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
}

func readValues(path string) (value, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return value{}, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return value{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(document.Content) != 1 {
		return value{}, errors.New(path + " is empty")
	}
	return value{node: document.Content[0], fields: fieldsOf(document.Content[0], "")}, nil
}

func fieldsOf(mapping *yaml.Node, prefix string) []value {
	var fields []value
	for pair := range slices.Chunk(mapping.Content, 2) {
		field := value{key: pair[0].Value, path: prefix + pair[0].Value, node: pair[1]}
		open := false
		for line := range strings.Lines(pair[0].HeadComment) {
			if line = strings.TrimSpace(strings.TrimPrefix(line, "#")); line == openMarker {
				open = true
			} else {
				field.comment += line + " "
			}
		}
		if field.node.Kind == yaml.MappingNode && !open {
			field.fields = fieldsOf(field.node, field.path+".")
		}
		fields = append(fields, field)
	}
	return fields
}

// libraryValues are those for which the library chart takes less than their type allows.
var libraryValues = map[string]schema{
	"logLevel":         {Enum: []string{"error", "info", "debug"}},
	"image.pullPolicy": {Enum: []string{"Always", "IfNotPresent", "Never"}},
	"concurrency":      {Type: []string{"integer"}, Minimum: new(1)},
	"replicas":         {Type: []string{"integer"}, Minimum: new(0)},
}

func (v value) schema() schema {
	if known, found := libraryValues[v.path]; found {
		return known
	}
	if len(v.fields) == 0 {
		// A number is no string: the tag 1.10, unquoted, would arrive as 1.1.
		return schema{Type: map[string][]string{
			"!!map": {"object", "null"}, "!!seq": {"array", "null"}, "!!bool": {"boolean"},
			"!!int": {"number"}, "!!float": {"number"}, "!!str": {"string"},
		}[v.node.ShortTag()]}
	}
	closed := schema{Type: []string{"object"}, Properties: map[string]schema{}, AdditionalProperties: new(false)}
	for _, field := range v.fields {
		closed.Properties[field.key] = field.schema()
	}
	return closed
}

func printSchema(values value) error {
	root := values.schema()
	root.Dialect = "http://json-schema.org/draft-07/schema#"
	// Helm adds these itself: the values of the library chart, and those of a parent chart.
	root.Properties["library"], root.Properties["global"] = schema{}, schema{}
	text, err := json.MarshalIndent(root, "", "  ")
	fmt.Printf("%s\n", text)
	return err
}

func printValues(operator string, values value) error {
	fmt.Printf("# %s: chart values\n\nGenerated from `values.yaml` by `make generate`. The chart refuses other keys.\n\n", operator)
	fmt.Print("| Value | Default | Description |\n|---|---|---|\n")
	return printRows(values.fields)
}

func printRows(values []value) error {
	for _, v := range values {
		if len(v.fields) > 0 {
			if v.comment != "" {
				fmt.Printf("| `%s` | | %s |\n", v.path, cell(v.comment))
			}
			if err := printRows(v.fields); err != nil {
				return err
			}
			continue
		}
		var decoded any
		if err := v.node.Decode(&decoded); err != nil {
			return err
		}
		text, err := json.Marshal(decoded)
		if err != nil {
			return err
		}
		fmt.Printf("| `%s` | %s | %s |\n", v.path, cell("`"+string(text)+"`"), cell(v.comment))
	}
	return nil
}
