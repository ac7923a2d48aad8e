// Package k8syncer is k8syncer's part of the demo: the whole cluster, mirrored to a real git server.
package k8syncer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"filippo.io/age"

	"github.com/quintet-operators/quintet/k8syncer/gittest"
	"github.com/quintet-operators/quintet/test/sandbox"
	"github.com/quintet-operators/quintet/test/stage"
)

const (
	// Address is where the git server listens.
	Address = sandbox.NodeIP + ":8418"
	// Password is what it wants for a push.
	Password = "sandbox-only"
)

// kindsOf names, as paths spell them, the kinds that each operator's samples must have left in the mirror.
var kindsOf = map[string][]string{
	"tenant-operator":      {`tenant\.v\w+\.`},
	"gcp-managed-operator": {`cluster\.v\w+\.cluster\.x-k8s\.io_`, `gcpmanagedcontrolplane\.v`, `gcpmanagedmachinepool\.v`},
	"dns-operator":         {`machine\.v\w+\.cluster\.x-k8s\.io_`, `dnsendpoint\.v`},
	"klovercloud-operator": {`klovercloudcd\.v`},
	"k8syncer":             {`configmap\.v1_settings\.`, `secret\.v1_login\.`},
}

// Scenario implements stage.Scenario.
type Scenario struct{}

// Repository makes sure that the git server runs and has a repository, and returns its directory and URL.
func Repository(ctx context.Context, s *stage.Stage, name string) (dir, url string, err error) {
	dir, url = s.Path("git", name+".git"), "http://"+Address+"/"+name+".git"
	if err := gittest.Init(dir); err != nil {
		return "", "", err
	}
	return dir, url, s.StartServer(ctx, sandbox.Server{
		Name:    "gitserver",
		Program: s.Checkout("bin", "test", "gitserver"),
		Args:    []string{"-listen", Address, "-root", s.Path("git")},
		Env:     []string{"GIT_PASSWORD=" + Password},
		Ready:   Listening(Address),
	})
}

// Listening returns a check that a server accepts connections.
func Listening(address string) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := (&net.Dialer{}).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// KeyFile is where the age private key is kept, outside the cluster.
func KeyFile(s *stage.Stage) string { return s.Path("git", "age.txt") }

func recipient(s *stage.Stage) (string, error) {
	text, err := os.ReadFile(KeyFile(s))
	if errors.Is(err, fs.ErrNotExist) {
		identity, err := age.GenerateX25519Identity()
		if err != nil {
			return "", err
		}
		// The sandbox runs as root, and its user needs this key, which guards only sample data.
		return identity.Recipient().String(), os.WriteFile(KeyFile(s), []byte(identity.String()), 0o644)
	}
	if err != nil {
		return "", err
	}
	identity, err := age.ParseX25519Identity(string(text))
	if err != nil {
		return "", err
	}
	return identity.Recipient().String(), nil
}

// Install implements stage.Scenario.
func (Scenario) Install(ctx context.Context, s *stage.Stage) error {
	s.Logf("Starting git http-backend")
	_, url, err := Repository(ctx, s, "mirror")
	if err != nil {
		return err
	}
	publicKey, err := recipient(s)
	if err != nil {
		return err
	}
	if err := s.CreateNamespace(ctx, "k8syncer"); err != nil {
		return err
	}
	if err := s.Apply(ctx, "apiVersion: v1\nkind: Secret\nmetadata: {name: git, namespace: k8syncer}\nstringData: {token: "+Password+"}"); err != nil {
		return err
	}
	return s.InstallChart(ctx, "k8syncer",
		"--values", s.Checkout("deploy", "samples", "k8syncer", "helm", "values.yaml"),
		"--set", "config.storageDefinitions[0].gitConfig.url="+url,
		"--set", "config.storageDefinitions[0].secrets.ageRecipients[0]="+publicKey)
}

// Check implements stage.Scenario.
func (Scenario) Check(ctx context.Context, s *stage.Stage) (stage.Report, error) {
	repo := s.Path("git", "mirror.git")
	if err := s.ApplySamples(ctx, "k8syncer"); err != nil {
		return stage.Report{}, err
	}
	s.Logf("Waiting for the samples to be committed")
	var findings []string
	err := sandbox.Await(ctx, "the samples to be committed", func(context.Context) (err error) {
		findings, err = committed(repo, s.Operators)
		return err
	})
	if err != nil {
		return stage.Report{}, err
	}

	secret, err := gittest.Git(repo, "show", "main:ns_shop/secret.v1_login.yaml")
	if err != nil {
		return stage.Report{}, err
	}
	if !strings.Contains(secret, "password: ENC[AES256_GCM,") {
		return stage.Report{}, errors.New("the Secret shop/login is not encrypted in the mirror")
	}
	findings = append(findings, "The values of Secrets are encrypted to an age key that the operator does not have.")

	s.Logf("Editing a ConfigMap")
	edited, err := edit(ctx, s, repo)
	if err != nil {
		return stage.Report{}, err
	}
	relative := func(path string) string {
		if inside, err := filepath.Rel(s.Root, path); err == nil {
			return inside
		}
		return path
	}
	return stage.Report{Findings: append(findings, edited), Try: []string{
		"git --git-dir " + relative(repo) + " log --stat -3 main",
		fmt.Sprintf("bin/sandbox exec -- bin/k8syncer restore --from %s --branch main --namespace shop --age-key-file %s --dry-run", relative(repo), relative(KeyFile(s))),
	}}, nil
}

func committed(repo string, operators []string) ([]string, error) {
	files, err := gittest.Git(repo, "ls-tree", "-r", "--name-only", "main")
	if err != nil {
		return nil, err
	}
	findings := []string{fmt.Sprintf("A repository behind git http-backend holds the cluster's %d objects, among them:", strings.Count(files, ".yaml"))}
	for _, operator := range operators {
		for _, kind := range kindsOf[operator] {
			file := regexp.MustCompile(`(?m)^(.+/)?` + kind + `.*$`).FindString(files)
			if file == "" {
				return nil, fmt.Errorf("no file of %s matches %s", operator, kind)
			}
			findings = append(findings, "  "+file)
		}
	}
	return findings, nil
}

func edit(ctx context.Context, s *stage.Stage, repo string) (string, error) {
	const file = "ns_shop/configmap.v1_settings.yaml"
	value := time.Now().UTC().Format(time.RFC3339Nano)
	if _, err := s.Kubectl(ctx, "patch", "configmap", "settings", "--namespace", "shop", "--patch", `{"data":{"edited":"`+value+`"}}`); err != nil {
		return "", err
	}
	err := sandbox.Await(ctx, "the edit to be committed", func(context.Context) error {
		content, err := gittest.Git(repo, "show", "main:"+file)
		if err == nil && !strings.Contains(content, value) {
			err = errors.New(file + " does not have it")
		}
		return err
	})
	if err != nil {
		return "", err
	}
	commit, err := gittest.Git(repo, "log", "-1", `--format=%h, "%s"`, "main", "--", file)
	return "An edit of the ConfigMap shop/settings became commit " + commit + ".", err
}
