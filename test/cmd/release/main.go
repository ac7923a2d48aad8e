// Command release makes one operator's release files from its binaries, and pushes them.
// It runs in the root of the checkout, as `make dist` and `make push` do.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const helm = "bin/tools/helm"

// release is one version of one operator, for one registry.
type release struct {
	operator, version, registry string
	architectures               []string
}

func main() {
	log.SetFlags(0)
	registry := flag.String("registry", "", "where the image and the chart go, such as registry.example.com/quintet")
	architectures := flag.String("architectures", "", "the architectures that bin/linux-<architecture> has binaries for")
	flag.Parse()
	if err := run(context.Background(), flag.Arg(0), release{
		operator: flag.Arg(1), registry: strings.TrimSuffix(*registry, "/"), architectures: strings.Fields(*architectures),
	}); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, verb string, r release) error {
	step, known := map[string]func(release, context.Context) error{"dist": release.write, "push": release.push}[verb]
	if !known || r.operator == "" || r.registry == "" || len(r.architectures) == 0 {
		return errors.New("usage: release -registry REGISTRY -architectures 'amd64 arm64' dist|push OPERATOR")
	}
	version, err := os.ReadFile(filepath.Join(r.operator, "VERSION"))
	if err != nil {
		return err
	}
	r.version = strings.TrimSpace(string(version))
	if _, err := r.tag(); err != nil {
		return fmt.Errorf("REGISTRY %q: %w", r.registry, err)
	}
	return step(r, ctx)
}

func (r release) dir() string { return filepath.Join("dist", r.operator) }

// file returns the path of the release file whose name ends so.
func (r release) file(suffix string) string {
	return filepath.Join(r.dir(), r.operator+"-"+r.version+suffix)
}

func (r release) binary(architecture string) string {
	return filepath.Join("bin", "linux-"+architecture, r.operator)
}
