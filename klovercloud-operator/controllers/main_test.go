package controllers_test

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/quintet-operators/quintet/klovercloud-operator/controllers"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/shared/bootstrap"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

// shardLabel hands an object to an operator that its test starts, instead of the common one.
const shardLabel = "test/shard"

var (
	server        = operatortest.NewAPIServer(operatortest.CRDs(platform.Operator))
	defaultPolicy = platform.Policy{RolePrefix: "test", CreateBuildNamespaces: true}
	// k8s writes under the name of a user's kubectl.
	k8s client.Client
)

func TestMain(m *testing.M) {
	// The common operator runs until the process ends, and the server would wait for its watches.
	server.ControlPlane.GetAPIServer().Configure().Set("shutdown-send-retry-after", "true")
	operatortest.Main(m, server, func() error {
		options := manager.Options{Scheme: runtime.NewScheme()}
		err := clientgoscheme.AddToScheme(options.Scheme)
		if err == nil {
			err = controllers.Configure(&options, labels.Everything())
		}
		if err == nil {
			k8s, err = client.New(server.Config, client.Options{Scheme: options.Scheme, FieldOwner: "kubectl-edit"})
		}
		if err != nil {
			return err
		}
		mgr, err := newManager(server.Config, "!"+shardLabel, func(*controllers.Base) {})
		if err != nil {
			return err
		}
		go func() { panic(fmt.Sprint("the operator stopped: ", mgr.Start(context.Background()))) }()
		return nil
	})
}

func newManager(config *rest.Config, selector string, adjust func(*controllers.Base)) (manager.Manager, error) {
	shard, err := labels.Parse(selector)
	if err != nil {
		return nil, err
	}
	operator := bootstrap.New(platform.Operator, "test")
	operator.MetricsAddress, operator.HealthProbeAddress = "0", "0"
	operator.Configure = func(options *manager.Options) error { return controllers.Configure(options, shard) }
	operator.Setup = func(ctx context.Context, mgr manager.Manager) error {
		base := controllers.NewBase(mgr, defaultPolicy)
		adjust(base)
		return base.SetupAll(ctx, mgr)
	}
	return operator.NewManager(context.Background(), config)
}

// ownOperator is an operator for one test's objects.
type ownOperator struct {
	base   *controllers.Base
	writes *operatortest.Writes
	stop   func()
}

// startOperator makes the fixture's later objects belong to a new operator, and starts that.
func (f *fixture) startOperator(adjust func(*controllers.Base)) *ownOperator {
	f.labels = map[string]string{shardLabel: f.namespace}
	config, writes := operatortest.RecordWrites(server.Config)
	own := &ownOperator{writes: writes}
	mgr, err := newManager(config, shardLabel+"="+f.namespace, func(base *controllers.Base) {
		own.base = base
		if adjust != nil {
			adjust(base)
		}
	})
	f.Expect(err).NotTo(HaveOccurred())
	own.stop = operatortest.StartManager(f.t, mgr)
	f.Expect(mgr.GetCache().WaitForCacheSync(f.t.Context())).To(BeTrue())
	return own
}
