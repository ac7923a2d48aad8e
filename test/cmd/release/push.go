package main

import (
	"context"
	"fmt"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/quintet-operators/quintet/test/sandbox"
)

// push uploads the image and then the chart, with the credentials of `docker login`.
func (r release) push(ctx context.Context) error {
	tag, err := r.tag()
	if err != nil {
		return err
	}
	index, err := r.index()
	if err != nil {
		return err
	}
	if err := remote.WriteIndex(tag, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("pushing %s: %w", tag, err)
	}
	charts, plainHTTP := "oci://"+r.registry+"/charts", ""
	args := []string{"push", r.file(".tgz"), charts}
	// The image goes over plain HTTP only to a local registry that has no TLS. Helm has to be told.
	challenge, err := transport.Ping(ctx, tag.Registry, remote.DefaultTransport)
	if err != nil {
		return err
	}
	if challenge.Insecure {
		args, plainHTTP = append(args, "--plain-http"), " --plain-http"
	}
	if _, err := sandbox.Run(ctx, helm, args...); err != nil {
		return err
	}
	fmt.Printf("Pushed %s and its chart. To install it:\n  helm install %[2]s %[3]s/%[2]s --version %[4]s --namespace %[2]s --create-namespace%[5]s\n",
		tag, r.operator, charts, r.version, plainHTTP)
	return nil
}
