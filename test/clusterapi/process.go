package clusterapi

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/sandbox"
)

const loopback = "127.0.0.1"

// process is where a controller keeps its certificate, and the port of its webhooks.
type process struct {
	dir  string
	port int
}

func (p process) args(kubeconfig string) []string {
	return []string{
		"--kubeconfig=" + kubeconfig,
		"--feature-gates=MachinePool=true,ClusterTopology=true",
		"--webhook-cert-dir=" + p.dir,
		"--webhook-port=" + strconv.Itoa(p.port),
		"--health-addr=0",
		"--diagnostics-address=0",
		"--skip-crd-migration-phases=StorageVersionMigration,CleanupManagedFields",
	}
}

// ensureCertificate returns the webhooks' certificate chain, which it makes only once.
func (p process) ensureCertificate() ([]byte, error) {
	path := filepath.Join(p.dir, "tls.crt")
	if chain, err := os.ReadFile(path); !errors.Is(err, os.ErrNotExist) {
		return chain, err
	}
	chain, key, err := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(p.dir, "tls.key"), key, 0o600); err != nil {
		return nil, err
	}
	return chain, os.WriteFile(path, chain, 0o600)
}

// Controller is a running Cluster API core controller.
type Controller struct {
	process
	kill   context.CancelFunc
	exited context.Context
}

// Start installs Cluster API on an API server of this host, such as envtest's, and runs its controller
// with config's credentials until Stop. It returns when the webhooks answer.
func Start(ctx context.Context, config *rest.Config) (*Controller, error) {
	dir, err := os.MkdirTemp("", "cluster-api-")
	if err != nil {
		return nil, err
	}
	c := &Controller{process: process{dir: dir}}
	if err := c.launch(config); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.exited, cancel)()
	err = sandbox.Await(ctx, "the Cluster API webhooks", func(ctx context.Context) error { return checkWebhooks(ctx, config) })
	if err != nil {
		defer c.Stop()
		return nil, fmt.Errorf("%w\n%s", err, c.Logs())
	}
	return c, nil
}

func (c *Controller) launch(config *rest.Config) (err error) {
	if c.port, err = freePort(); err != nil {
		return err
	}
	if err := c.install(config); err != nil {
		return err
	}
	kubeconfig := filepath.Join(c.dir, "kubeconfig")
	if err := clientcmd.WriteToFile(Kubeconfig(config), kubeconfig); err != nil {
		return err
	}
	log, err := os.Create(filepath.Join(c.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()

	running, kill := context.WithCancel(context.Background())
	command := exec.CommandContext(running, operatortest.Tool(name), c.args(kubeconfig)...)
	command.Stdout, command.Stderr = log, log
	if err := command.Start(); err != nil {
		kill()
		return fmt.Errorf("start Cluster API (`make test-tools` builds it): %w", err)
	}
	exited, exit := context.WithCancelCause(context.Background())
	go func() { exit(command.Wait()) }()
	c.kill, c.exited = kill, exited
	return nil
}

// Logs returns what the controller has logged so far.
func (c *Controller) Logs() string {
	log, err := os.ReadFile(filepath.Join(c.dir, "log"))
	if err != nil {
		return err.Error()
	}
	return string(log)
}

// Stop ends the controller and removes its files. The API server then refuses writes of Cluster API's kinds.
func (c *Controller) Stop() {
	c.kill()
	<-c.exited.Done()
	_ = os.RemoveAll(c.dir)
}

// Kubeconfig returns a kubeconfig with config's server and credentials.
func Kubeconfig(config *rest.Config) clientcmdapi.Config {
	return clientcmdapi.Config{
		CurrentContext: name,
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		Clusters: map[string]*clientcmdapi.Cluster{name: {
			Server: config.Host, CertificateAuthority: config.CAFile, CertificateAuthorityData: config.CAData,
		}},
		AuthInfos: map[string]*clientcmdapi.AuthInfo{name: {
			ClientCertificate: config.CertFile, ClientCertificateData: config.CertData,
			ClientKey: config.KeyFile, ClientKeyData: config.KeyData,
			Token: config.BearerToken,
		}},
	}
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(loopback, "0"))
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
