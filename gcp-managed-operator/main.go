// The gcp-managed-operator is a Cluster API provider for Google Kubernetes Engine.
package main

import (
	_ "embed"

	"github.com/quintet-operators/quintet/gcp-managed-operator/controllers"
	"github.com/quintet-operators/quintet/shared/bootstrap"
)

//go:embed VERSION
var version string

func main() {
	_, command := controllers.NewOperator(version)
	bootstrap.Run(command)
}
