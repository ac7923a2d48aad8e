// Command reference prints the files that are derived from an operator's CRDs and chart values.
package main

import (
	"errors"
	"log"
	"os"
	"strings"
)

var errUsage = errors.New(`usage:
  reference crds OPERATOR CRD_FILE...     the field reference, as Markdown
  reference values OPERATOR VALUES_FILE   the values reference, as Markdown
  reference schema OPERATOR VALUES_FILE   the chart's values.schema.json`)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 4 {
		log.Fatal(errUsage)
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func run(what, operator string, paths []string) error {
	if what == "crds" {
		return printCRDs(operator, paths)
	}
	values, err := readValues(paths[0])
	switch {
	case err != nil:
		return err
	case what == "values":
		return printValues(operator, values)
	case what == "schema":
		return printSchema(values)
	default:
		return errUsage
	}
}

// cell makes text safe inside one cell of a table.
func cell(text string) string {
	parts := strings.Split(strings.Join(strings.Fields(text), " "), "`")
	for outsideCode := 0; outsideCode < len(parts); outsideCode += 2 {
		parts[outsideCode] = strings.ReplaceAll(parts[outsideCode], "<", "&lt;")
	}
	return strings.ReplaceAll(strings.Join(parts, "`"), "|", `\|`)
}
