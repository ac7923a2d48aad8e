package shared_test

import (
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

var server = operatortest.NewAPIServer()

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

// connect returns a client whose writes are recorded, and a fresh namespace.
func connect(t *testing.T) (client.Client, *operatortest.Writes, string) {
	t.Helper()
	cfg, writes := operatortest.RecordWrites(server.Config)
	c, err := client.New(cfg, client.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c, writes, operatortest.Namespace(t, c)
}
