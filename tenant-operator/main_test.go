package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/tenant-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/tenant-operator/internal/etcd/etcdtest"
	"github.com/quintet-operators/quintet/tenant-operator/internal/pki"
)

var server = operatortest.NewAPIServer(operatortest.CRDs(v1alpha1.OperatorName))

func TestMain(m *testing.M) { operatortest.Main(m, server, nil) }

func run(ctx context.Context, t *testing.T, args ...string) error {
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(kubeconfig, server.KubeConfig, 0o600); err != nil {
		return err
	}
	command := newCommand()
	command.SetErr(io.Discard)
	command.SetArgs(append(args, "--kubeconfig="+kubeconfig, "--metrics-bind-address=0", "--health-probe-bind-address=0"))
	return command.ExecuteContext(ctx)
}

func TestBadFlagsAreNamed(t *testing.T) {
	for flag, want := range map[string]string{
		"--etcd-secret=etcd-cert":         "go together",
		"--default-version=latest":        "--default-version",
		"--default-cluster={maxTenant:1}": "--default-cluster",
	} {
		NewWithT(t).Expect(run(t.Context(), t, flag)).To(MatchError(ContainSubstring(want)))
	}
}

func TestTridentsFlagsGiveTenantsAnExternalEtcd(t *testing.T) {
	g, store := NewWithT(t), etcdtest.Start(t)
	ctx, cancel := context.WithCancel(t.Context())
	g.Expect(store.EnableAuth(ctx)).To(Succeed())
	k8s, err := client.New(server.Config, client.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(v1alpha1.AddToScheme(k8s.Scheme())).To(Succeed())
	files := pki.Files{}
	files.SetPair("etcd-ca", store.ClientCA.Pair)
	files.SetPair("apiserver-etcd-client", store.Admin)
	g.Expect(k8s.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system", Name: "etcd-cert"}, Data: files})).To(Succeed())

	done := make(chan error, 1)
	go func() {
		done <- run(ctx, t, "--etcd-servers="+store.Endpoints[0], "--etcd-secret=kube-system/etcd-cert", "--concurrency-tenant-sync=2")
	}()
	defer func() {
		cancel()
		g.Expect(<-done).To(Succeed())
	}()
	tenant := &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	g.Expect(k8s.Create(ctx, tenant)).To(Succeed())
	g.Eventually(k8s.Get).WithArguments(ctx, client.ObjectKey{Namespace: "tenant-a", Name: "kubeconfig-admin"}, &corev1.Secret{}).Should(Succeed())
	g.Expect(k8s.Get(ctx, client.ObjectKeyFromObject(tenant), tenant)).To(Succeed())
	g.Expect(tenant.Spec).To(And(HaveField("ClusterName", "default"), HaveField("Version", v1alpha1.DefaultVersion)))
	g.Expect(store.Root.UserList(ctx)).To(HaveField("Users", ContainElement(tenant.Spec.EtcdPrefix[1:])))
}
