//go:build e2e

// Package k8syncer_test measures k8syncer, and its peers, mirroring 1 KiB ConfigMaps to git.
//
// The programs run as processes, so that their time and memory are their own,
// against an API server that does nothing else and a real git http-backend.
package k8syncer_test

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/k8syncer/gittest"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

const (
	namespace = "bench"
	history   = 10_000
	runs      = 3
)

type bench struct {
	*WithT
	b                    *testing.B
	client               client.Client
	dir, url, kubeconfig string
	objects, repos       int
}

func BenchmarkMirror(b *testing.B) {
	server := operatortest.NewAPIServer()
	server.ControlPlane.Etcd.Configure().Set("unsafe-no-fsync", "true")
	cfg, err := server.Start()
	s := &bench{WithT: NewWithT(b), b: b, dir: b.TempDir()}
	b.Cleanup(func() { s.Expect(server.Stop()).To(Succeed()) })
	s.Expect(err).NotTo(HaveOccurred())
	s.SetDefaultEventuallyTimeout(5 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(2 * time.Millisecond)
	cfg.QPS = -1
	s.client, err = client.New(cfg, client.Options{})
	s.Expect(err).NotTo(HaveOccurred())
	s.kubeconfig = filepath.Join(s.dir, "kubeconfig")
	s.Expect(os.WriteFile(s.kubeconfig, server.KubeConfig, 0o600)).To(Succeed())
	git := httptest.NewServer(gittest.Handler(s.dir))
	defer git.Close()
	s.url = git.URL
	s.Expect(s.client.Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})).To(Succeed())

	for _, objects := range []int{100, 10_000, 100_000} {
		// The objects are made inside, so that -bench can leave a size out.
		b.Run(fmt.Sprintf("objects=%d", objects), func(b *testing.B) {
			s.fill(objects)
			b.Run("k8syncer", func(b *testing.B) { s.measure(b, 0) })
			if objects == 10_000 {
				b.Run("k8syncer-history", func(b *testing.B) { s.measure(b, history) })
			}
			if objects <= 10_000 {
				b.Run("kubectl-and-git", s.measureScript)
			}
		})
	}
}

func configMap(i int) *corev1.ConfigMap {
	value := make([]byte, 512)
	rand.Read(value)
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprintf("map-%06d", i)},
		Data:       map[string]string{"value": hex.EncodeToString(value)},
	}
}

func (s *bench) fill(objects int) {
	var creators errgroup.Group
	creators.SetLimit(32)
	for ; s.objects < objects; s.objects++ {
		next := configMap(s.objects)
		creators.Go(func() error { return s.client.Create(s.b.Context(), next) })
	}
	s.Expect(creators.Wait()).To(Succeed())
}

// newRepository returns the name of one whose branch has the given number of commits by someone else.
func (s *bench) newRepository(commits int) string {
	s.repos++
	name := fmt.Sprintf("%d.git", s.repos)
	dir := filepath.Join(s.dir, name)
	s.Expect(gittest.Init(dir)).To(Succeed())
	var stream strings.Builder
	for i := range commits {
		fmt.Fprintf(&stream, "commit refs/heads/master\ncommitter O <o@example.test> %d +0000\ndata 3\nold\nM 100644 inline history\ndata 8\n%08d\n", i, i)
	}
	command := gittest.Command(dir, "fast-import", "--quiet")
	command.Stdin = strings.NewReader(stream.String())
	s.Expect(command.CombinedOutput()).To(BeEmpty())
	return name
}

// head reads the file that git moves when it accepts a push.
func (s *bench) head(repo string) func() string {
	return func() string {
		commit, _ := os.ReadFile(filepath.Join(s.dir, repo, "refs", "heads", "master")) // Absent before the first push.
		return string(commit)
	}
}

func (s *bench) git(repo string, args ...string) string {
	output, err := gittest.Git(filepath.Join(s.dir, repo), args...)
	s.Expect(err).NotTo(HaveOccurred())
	return output
}

func (s *bench) expectComplete(repo string) {
	s.Expect(strings.Count(s.git(repo, "ls-tree", "-r", "--name-only", "master"), ".yaml")).To(Equal(s.objects))
}

// figures collects the runs of each measurement, and reports their medians.
type figures map[string][]float64

func (f figures) add(unit string, value float64) { f[unit] = append(f[unit], value) }

func (f figures) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for unit, values := range f {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], unit)
	}
}

func (s *bench) measure(b *testing.B, commits int) {
	f := figures{}
	for range runs {
		repo := s.newRepository(commits)
		began := time.Now()
		operator := s.start(repo)
		operator.awaitSync()
		f.add("first-sync-s", time.Since(began).Seconds())
		s.expectComplete(repo)
		for i := range 5 {
			f.add("edit-ms", float64(s.edit(repo, i*s.objects/5).Milliseconds()))
		}
		f.add("first-sync-MiB", operator.stop())

		head := s.head(repo)()
		began = time.Now()
		operator = s.start(repo)
		operator.awaitSync()
		f.add("restart-s", time.Since(began).Seconds())
		f.add("restart-requests", operator.sum("rest_client_requests_total"))
		f.add("restart-MiB", operator.stop())
		s.Expect(s.head(repo)()).To(Equal(head), "a restart must not commit")
		if s.objects > 10_000 { // One run of these keeps the whole benchmark within minutes.
			break
		}
	}
	f.report(b)
}

// edit returns the time from sending a patch until the remote has accepted it.
func (s *bench) edit(repo string, i int) time.Duration {
	obj, head, began := configMap(i), s.head(repo)(), time.Now()
	value := obj.Data["value"]
	s.Expect(s.client.Patch(s.b.Context(), obj, client.RawPatch(types.MergePatchType, []byte(`{"data":{"value":"`+value+`"}}`)))).To(Succeed())
	s.Eventually(s.head(repo)).ShouldNot(Equal(head))
	took := time.Since(began)
	s.Expect(s.git(repo, "show", "master:ns_"+namespace+"/configmap.v1_"+obj.Name+".yaml")).To(ContainSubstring(value))
	time.Sleep(200 * time.Millisecond) // Edits are meant to be lone ones.
	return took
}

// operator is a running k8syncer.
type operator struct {
	*bench
	address string
	// stop returns the peak of its resident memory, in MiB.
	stop func() float64
}

func (s *bench) start(repo string) *operator {
	config := filepath.Join(s.dir, "config.yaml")
	s.Expect(os.WriteFile(config, fmt.Appendf(nil, `
syncConfigs: [{id: maps, resource: {version: v1, kind: ConfigMap, namespace: %s}, storageRefs: [{name: git}]}]
storageDefinitions: [{name: git, type: git, gitConfig: {url: %q}}]`, namespace, s.url+"/"+repo), 0o600)).To(Succeed())
	o := &operator{bench: s, address: s.freeAddress()}
	command := exec.CommandContext(s.b.Context(), operatortest.Path("bin", "k8syncer"), "--config", config, "--kubeconfig", s.kubeconfig,
		"--metrics-bind-address", o.address, "--health-probe-bind-address=0", "--log-level=error")
	command.Stderr = os.Stderr
	s.Expect(command.Start()).To(Succeed())
	o.stop = sync.OnceValue(func() float64 {
		peak := s.peakMemory(command.Process.Pid)
		s.Expect(command.Process.Signal(syscall.SIGTERM)).To(Succeed())
		s.Expect(command.Wait()).To(Succeed())
		return peak
	})
	return o
}

func (s *bench) freeAddress() string {
	server := httptest.NewServer(nil)
	defer server.Close()
	return server.Listener.Addr().String()
}

// peakMemory reads /proc, because the figure that wait returns starts from the parent's size.
func (s *bench) peakMemory(pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	s.Expect(err).NotTo(HaveOccurred())
	kibibytes, err := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)
	s.Expect(err).NotTo(HaveOccurred())
	return kibibytes / 1024
}

// awaitSync returns when the operator knows every object, and the remote has confirmed them all.
func (o *operator) awaitSync() {
	o.Eventually(o.metrics).WithPolling(25 * time.Millisecond).Should(And(
		ContainSubstring(fmt.Sprintf("k8syncer_storage_objects{storage=\"git\"} %d\n", o.objects)),
		ContainSubstring("k8syncer_storage_backlog{storage=\"git\"} 0\n"),
	))
}

func (o *operator) metrics() (string, error) {
	response, err := http.Get("http://" + o.address + "/metrics")
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return string(text), err
}

func (o *operator) sum(metric string) (total float64) {
	text, err := o.metrics()
	o.Expect(err).NotTo(HaveOccurred())
	for _, match := range regexp.MustCompile(`(?m)^`+metric+`\{.*\} (\S+)$`).FindAllStringSubmatch(text, -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		o.Expect(err).NotTo(HaveOccurred())
		total += value
	}
	return total
}

// measureScript does what a backup script does: one kubectl get, a file for each object, and a commit
// with plain git. It leaves the objects as JSON, which is valid YAML, so its own share is near zero.
func (s *bench) measureScript(b *testing.B) {
	f := figures{}
	for range runs {
		repo, work := s.newRepository(0), b.TempDir()
		began := time.Now()
		kubectl := exec.Command(operatortest.Tool("kubectl"), "--kubeconfig", s.kubeconfig, "--cache-dir", filepath.Join(s.dir, "cache"), "get", "configmaps", "--namespace", namespace, "--output=json")
		output, err := kubectl.Output()
		s.Expect(err).NotTo(HaveOccurred())
		var list struct{ Items []json.RawMessage }
		s.Expect(json.Unmarshal(output, &list)).To(Succeed())
		for i, item := range list.Items {
			s.Expect(os.WriteFile(filepath.Join(work, fmt.Sprintf("%d.yaml", i)), item, 0o644)).To(Succeed())
		}
		for _, args := range [][]string{{"init", "--initial-branch=master"}, {"add", "."}, {"-c", "gc.auto=0", "commit", "--quiet", "--message=backup"}, {"push", s.url + "/" + repo, "master"}} {
			s.Expect(gittest.Git(work, args...)).Error().NotTo(HaveOccurred())
		}
		f.add("first-sync-s", time.Since(began).Seconds())
		s.expectComplete(repo)
	}
	f.report(b)
}
