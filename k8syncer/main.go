// Command k8syncer mirrors the objects of a cluster into git or a directory, and back.
package main

import (
	_ "embed"

	"github.com/quintet-operators/quintet/k8syncer/internal/cli"
	"github.com/quintet-operators/quintet/shared/bootstrap"
)

//go:embed VERSION
var version string

func main() { bootstrap.Run(cli.New(version)) }
