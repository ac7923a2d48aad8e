package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

const (
	maxFileSize = 1 << 20
	// maxValues bounds what aliases can expand to.
	maxValues = 200_000
)

// Load reads, completes and validates a configuration file. The error lists
// every problem with its path, and never quotes a credential.
func Load(name string) (*Config, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if err != nil {
		return nil, fmt.Errorf("reading the configuration: %w", err)
	}
	cfg, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid configuration:\n%w", name, err)
	}
	return cfg, nil
}

// Parse is [Load] for the content of a file.
func Parse(data []byte) (*Config, error) {
	if len(data) > maxFileSize {
		return nil, errors.New("the file is larger than 1 MiB")
	}
	root, err := soleDocument(data)
	if err != nil {
		return nil, err
	}
	var cfg Config
	d := decoder{unreadable: map[string]bool{}}
	d.decode(root, reflect.ValueOf(&cfg).Elem(), nil)
	if d.values > maxValues {
		return nil, fmt.Errorf("the file expands to more than %d values", maxValues)
	}
	cfg.Complete()
	for _, problem := range cfg.validate() {
		if !d.unreadable[problem.Field] {
			d.problems = append(d.problems, problem)
		}
	}
	if err := errors.Join(d.problems...); err != nil {
		return nil, err
	}
	return &cfg, nil
}

// An unquoted password that starts with * reads as an alias, which the parser would quote.
var unknownAnchor = regexp.MustCompile(`unknown anchor '.*' referenced`)

// pasteMistakes are causes of syntax errors that the parser does not name, and that are hard to see.
var pasteMistakes = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence"},
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab"},
	{regexp.MustCompile(`\x{A0}`), "has a no-break space"},
}

func explainSyntax(err error, data []byte) error {
	text := unknownAnchor.ReplaceAllString(err.Error(), "an alias has no anchor; quote values that start with *")
	for _, mistake := range pasteMistakes {
		if at := mistake.pattern.FindIndex(data); at != nil {
			text += fmt.Sprintf("; line %d %s", 1+bytes.Count(data[:at[0]], []byte("\n")), mistake.cause)
		}
	}
	return errors.New(text)
}

func soleDocument(data []byte) (*yaml.Node, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	found := false
	for documents := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		switch err := documents.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explainSyntax(err, data)
		case isNull(document.Content[0]):
		case found:
			return nil, fmt.Errorf("line %d: a second YAML document begins; the configuration is a single one", document.Line)
		default:
			root, found = document.Content[0], true
		}
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// decoder fills a struct from YAML. Unlike the library's, it goes on after an
// error, knows the path, and keeps values out of its messages.
type decoder struct {
	problems   []error
	unreadable map[string]bool
	values     int
}

func (d *decoder) fail(node *yaml.Node, at *field.Path, problem string) {
	where := "top level"
	if at != nil {
		where = at.String()
	}
	d.unreadable[where] = true
	d.problems = append(d.problems, fmt.Errorf("%s: %s (line %d)", where, problem, node.Line))
}

func (d *decoder) decode(node *yaml.Node, into reflect.Value, at *field.Path) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if d.values++; d.values > maxValues || isNull(node) {
		return
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.decode(node, into.Elem(), at)
	case reflect.Struct:
		d.decodeStruct(node, into, at)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			d.fail(node, at, "must be a list")
			return
		}
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			d.decode(item, into.Index(i), at.Index(i))
		}
	default:
		if node.Decode(into.Addr().Interface()) != nil {
			d.fail(node, at, "must be "+scalarNames[into.Type()])
		}
	}
}

var scalarNames = map[reflect.Type]string{
	reflect.TypeFor[string]():        "a string",
	reflect.TypeFor[bool]():          "true or false",
	reflect.TypeFor[time.Duration](): "a duration such as 30s",
}

func (d *decoder) decodeStruct(node *yaml.Node, into reflect.Value, at *field.Path) {
	if node.Kind != yaml.MappingNode {
		d.fail(node, at, "must be a mapping")
		return
	}
	var entries map[string]yaml.Node
	if err := node.Decode(&entries); err != nil { // Resolves merge keys, and refuses duplicates.
		d.fail(node, at, strings.Join(strings.Fields(err.Error()), " "))
		return
	}
	var known []string
	for i := range into.NumField() {
		key := into.Type().Field(i).Tag.Get("yaml")
		known = append(known, key)
		if value, ok := entries[key]; ok {
			d.decode(&value, into.Field(i), at.Child(key))
			delete(entries, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		value := entries[key]
		if at == nil && definesAnchor(&value) {
			continue
		}
		d.values++
		// A missing space, as in {password:hunter2}, makes the value part of the key.
		key = plainKey.FindString(key)
		d.fail(&value, at.Child(key), "unknown key; expected one of "+strings.Join(known, ", "))
	}
}

var plainKey = regexp.MustCompile(`^[\w.-]*`)

func definesAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, definesAnchor)
}
