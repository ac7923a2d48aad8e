// Command image builds an operator's image and pushes it, with the credentials of `docker login`.
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/quintet-operators/quintet/test/image"
)

func main() {
	log.SetFlags(0)
	var spec image.Spec
	flag.StringVar(&spec.Program, "binary", "", "path of the operator's Linux binary")
	flag.StringVar(&spec.Arch, "arch", "", "the binary's architecture")
	flag.Parse()
	if spec.Program == "" || flag.NArg() != 1 {
		log.Fatal("usage: image [-arch ARCH] -binary PATH REGISTRY/NAME:TAG")
	}
	if err := push(spec, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func push(spec image.Spec, destination string) error {
	tag, err := name.NewTag(destination)
	if err != nil {
		return err
	}
	built, err := image.Build(spec)
	if err != nil {
		return err
	}
	if err := remote.Write(tag, built, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("pushing %s: %w", tag, err)
	}
	digest, err := built.Digest()
	if err != nil {
		return err
	}
	fmt.Printf("Pushed %s@%s\n", tag, digest)
	return nil
}
