// Package gke is gcp-managed-operator's part of the demo.
package gke

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/test/clusterapi"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// Operator is the name of the operator, its chart, its release and its namespace.
const Operator = "gcp-managed-operator"

// These are the sample's.
const (
	project = "quintet-demo"
	name    = "demo-gke"
)

// Scenario has Cluster API provision a GKE cluster in the simulator.
type Scenario struct{}

// Install starts the simulator and Cluster API, and installs the chart with values that point at the simulator.
func (Scenario) Install(ctx context.Context, s *stage.Stage) error {
	if err := clusterv1.AddToScheme(s.Client.Scheme()); err != nil {
		return err
	}
	if err := startSimulator(ctx, s); err != nil {
		return err
	}
	if err := clusterapi.Ensure(ctx, s); err != nil {
		return err
	}

	sim := SandboxSimulator(s)
	if err := s.CreateNamespace(ctx, Operator); err != nil {
		return err
	}
	secret, err := s.Kubectl(ctx, "create", "secret", "generic", simulator, "--namespace", Operator,
		"--from-file", sim.CredentialsFile, "--dry-run=client", "--output=yaml")
	if err != nil {
		return err
	}
	if err := s.Apply(ctx, secret); err != nil {
		return err
	}
	return s.InstallChart(ctx, Operator, sim.HelmArgs()...)
}

// Check waits for the sample Cluster, and compares what Cluster API, GKE and the cluster itself say.
func (Scenario) Check(ctx context.Context, s *stage.Stage) (stage.Report, error) {
	if err := s.ApplySamples(ctx, Operator); err != nil {
		return stage.Report{}, err
	}
	key := client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: name}
	s.Logf("Waiting for Cluster API to provision the Cluster %s", name)
	nodes, err := AwaitProvisioned(ctx, s.Client, key)
	if err != nil {
		return stage.Report{}, err
	}
	clusters, err := Clusters(ctx, project)
	if err != nil {
		return stage.Report{}, err
	}
	i := slices.IndexFunc(clusters, func(c Cluster) bool { return c.Name == key.Namespace+"-"+name })
	if i < 0 || len(nodes) == 0 || clusters[i].CurrentNodeCount != len(nodes) {
		return stage.Report{}, fmt.Errorf("the Cluster has %d Nodes, but the simulator has %+v", len(nodes), clusters)
	}
	gke := clusters[i]

	kubeconfig, err := Kubeconfig(ctx, s.Client, key)
	if err != nil {
		return stage.Report{}, err
	}
	path := s.Path(name + ".kubeconfig")
	if err := os.WriteFile(path, kubeconfig, 0o600); err != nil {
		return stage.Report{}, err
	}
	if shown, err := filepath.Rel(s.Root, path); err == nil {
		path = shown
	}
	return stage.Report{
		Findings: []string{
			fmt.Sprintf("The Cluster %s is provisioned and available, says the real Cluster API core controller.", name),
			fmt.Sprintf("The operator made the network %s and the GKE cluster %s (%s in %s), through Google's client libraries.",
				gke.Network, gke.Name, gke.CurrentMasterVersion, gke.Location),
			fmt.Sprintf("Its kubeconfig reaches an API server whose %d Nodes match the pool's provider IDs.", len(nodes)),
			"Google Cloud is simulated here: the Nodes are records, and run nothing.",
		},
		Try: []string{
			"bin/sandbox exec -- kubectl get clusters.cluster.x-k8s.io,gcpmcp,gcpmmp",
			"bin/sandbox exec -- kubectl scale machinepool " + name + "-workers --replicas=6",
			"bin/sandbox exec -- kubectl --kubeconfig " + path + " get nodes",
		},
	}, nil
}

// AwaitProvisioned waits until Cluster API finds a Cluster available and its pools at their size, and
// its kubeconfig shows the pools' Nodes. It returns their provider IDs, sorted.
func AwaitProvisioned(ctx context.Context, c client.Client, key client.ObjectKey) (nodes []string, err error) {
	err = sandbox.Await(ctx, "the Cluster "+key.Name+" to be provisioned", func(ctx context.Context) error {
		cluster := &clusterv1.Cluster{}
		if err := c.Get(ctx, key, cluster); err != nil {
			return err
		}
		available := meta.FindStatusCondition(cluster.Status.Conditions, clusterv1.AvailableCondition)
		if available == nil || available.Status != metav1.ConditionTrue || available.ObservedGeneration != cluster.Generation ||
			cluster.Status.GetTypedPhase() != clusterv1.ClusterPhaseProvisioned {
			return fmt.Errorf("its phase is %q, with the condition %+v", cluster.Status.Phase, available)
		}
		if nodes, err = poolNodes(ctx, c, key); err != nil {
			return err
		}
		registered, err := registeredNodes(ctx, c, key)
		// An Autopilot cluster has Nodes of its own, and no pool.
		if err == nil && len(nodes) > 0 && !slices.Equal(nodes, registered) {
			return fmt.Errorf("its pools have %q, but its Nodes are %q", nodes, registered)
		}
		return err
	})
	return nodes, err
}

func poolNodes(ctx context.Context, c client.Client, key client.ObjectKey) ([]string, error) {
	var pools clusterv1.MachinePoolList
	err := c.List(ctx, &pools, client.InNamespace(key.Namespace), client.MatchingLabels{clusterv1.ClusterNameLabel: key.Name})
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, pool := range pools.Items {
		want := int(*pool.Spec.Replicas)
		if pool.Status.GetTypedPhase() != clusterv1.MachinePoolPhaseRunning ||
			len(pool.Spec.ProviderIDList) != want || len(pool.Status.NodeRefs) != want {
			return nil, fmt.Errorf("the MachinePool %s is in phase %q, with %d provider IDs and %d Nodes of %d",
				pool.Name, pool.Status.Phase, len(pool.Spec.ProviderIDList), len(pool.Status.NodeRefs), want)
		}
		ids = append(ids, pool.Spec.ProviderIDList...)
	}
	slices.Sort(ids)
	return ids, nil
}

func registeredNodes(ctx context.Context, c client.Client, key client.ObjectKey) ([]string, error) {
	kubeconfig, err := Kubeconfig(ctx, c, key)
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(kubeconfig)
	if err != nil {
		return nil, err
	}
	workload, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	nodes, err := workload.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(nodes.Items))
	for i, node := range nodes.Items {
		ids[i] = node.Spec.ProviderID
	}
	slices.Sort(ids)
	return ids, nil
}

// Kubeconfig returns the kubeconfig with which Cluster API reaches a Cluster.
func Kubeconfig(ctx context.Context, c client.Client, key client.ObjectKey) ([]byte, error) {
	var secret corev1.Secret
	err := c.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name + "-kubeconfig"}, &secret)
	return secret.Data["value"], err
}
