package gke

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

// The simulator runs as a program, not as a library, so that the demo does not link Google's clients.
const (
	simulator        = "gkesim"
	simulatorAddress = sandbox.NodeIP + ":8443"
	metadataAddress  = sandbox.NodeIP + ":8481"
	controlAddress   = "127.0.0.1:8480"
)

// Simulator is how an operator reaches a GKE simulator.
type Simulator struct {
	URL string
	// MetadataHost is its metadata server, for GCE_METADATA_HOST.
	MetadataHost string
	// CAFile and CredentialsFile are paths.
	CAFile, CredentialsFile string
}

// SandboxSimulator is the simulator that Install starts.
func SandboxSimulator(s *stage.Stage) Simulator {
	return Simulator{
		URL:             "https://" + simulatorAddress,
		MetadataHost:    metadataAddress,
		CAFile:          s.Path(simulator, "ca.crt"),
		CredentialsFile: s.Path(simulator, "credentials.json"),
	}
}

// KubeconfigAccount is whose tokens go in kubeconfig Secrets.
const KubeconfigAccount = "kubeconfig@gkesim.iam.gserviceaccount.com"

// HelmArgs are the chart values that point the operator at the simulator.
func (sim Simulator) HelmArgs() []string {
	return []string{
		"--set-file", "google.caBundle=" + sim.CAFile,
		"--set", "google.credentialsSecret=" + simulator,
		"--set", "google.kubeconfigServiceAccount=" + KubeconfigAccount,
		"--set", "google.endpoints.container=" + sim.URL,
		"--set", "google.endpoints.compute=" + sim.URL,
		"--set", "google.endpoints.iam=" + sim.URL,
		"--set", "google.endpoints.resourceManager=" + sim.URL,
		// Google's libraries then never ask a real metadata server, whatever becomes of the Secret.
		"--set", "extraEnv[0].name=GCE_METADATA_HOST,extraEnv[0].value=" + sim.MetadataHost,
	}
}

func startSimulator(ctx context.Context, s *stage.Stage) error {
	s.Logf("Starting the GKE simulator")
	dir := s.Path(simulator)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return s.StartServer(ctx, sandbox.Server{
		Name:    simulator,
		Program: s.Checkout("bin", "test", simulator),
		Args: []string{
			"--address=" + simulatorAddress, "--metadata-address=" + metadataAddress, "--control-address=" + controlAddress,
			"--endpoint-range=127.64.0.0/16", "--dir=" + dir,
		},
		// Its API server's data then goes away with the sandbox.
		Env: []string{"TMPDIR=" + dir},
		Ready: func(ctx context.Context) error {
			_, err := Writes(ctx, project)
			return err
		},
	})
}

// Control calls the HTTP controls of the sandbox's simulator, and returns the reply.
func Control(ctx context.Context, method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+controlAddress+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s %s: %s: %s", method, path, response.Status, reply)
	}
	return reply, err
}

func get[T any](ctx context.Context, path string) (result T, err error) {
	reply, err := Control(ctx, http.MethodGet, path, "")
	if err == nil {
		err = json.Unmarshal(reply, &result)
	}
	return result, err
}

// Writes counts, by method, the calls that have asked for a change in a project.
func Writes(ctx context.Context, project string) (map[string]int, error) {
	return get[map[string]int](ctx, "/projects/"+project+"/writes")
}

// Cluster is a GKE cluster in the simulator.
type Cluster struct {
	Name, Location, Status, Network, CurrentMasterVersion string
	CurrentNodeCount                                      int
	Autopilot                                             struct{ Enabled bool }
	NodePools                                             []struct{ Name, Version string }
}

// Clusters lists a project's GKE clusters.
func Clusters(ctx context.Context, project string) ([]Cluster, error) {
	list, err := get[struct{ Clusters []Cluster }](ctx, "/projects/"+project+"/clusters")
	return list.Clusters, err
}
