package clusterapi

import (
	"context"
	"os"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

const name = "cluster-api"

// Ensure installs Cluster API in the sandbox and starts its controller, unless that has been done.
// It returns when the webhooks answer. Any number of callers may run at once.
func Ensure(ctx context.Context, s *stage.Stage) error {
	s.Logf("Starting the Cluster API core controller")
	unlock, err := s.Lock(name)
	if err != nil {
		return err
	}
	defer unlock()

	p := process{dir: s.Path(name), port: 9443}
	// This object is the last that install makes.
	err = s.Client.Get(ctx, client.ObjectKey{Name: validatingWebhooks}, &admissionv1.ValidatingWebhookConfiguration{})
	if apierrors.IsNotFound(err) {
		if err = os.MkdirAll(p.dir, 0o700); err == nil {
			err = p.install(s.Config)
		}
	}
	if err != nil {
		return err
	}
	return s.StartServer(ctx, sandbox.Server{
		Name:    name,
		Program: s.Tool(name),
		Args:    p.args(s.Kubeconfig()),
		Ready:   func(ctx context.Context) error { return checkWebhooks(ctx, s.Config) },
	})
}
