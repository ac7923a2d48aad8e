//go:build e2e

// Package klovercloud_test measures bin/klovercloud-operator against an API server of its own.
// No Pods run: each Deployment is reported as rolled out as soon as it changes, which leaves
// the time of the operator and of its requests.
package klovercloud_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/shared/operatortest"
)

const (
	samples   = 7
	installs  = 100
	unrelated = 10_000
	rest      = 10 * time.Second
)

// BenchmarkOperator is one story, since each size builds on the one before. Run it with -benchtime=1x.
func BenchmarkOperator(b *testing.B) {
	rig := newRig(b)
	operator := rig.startOperator()
	report := func(name string, value float64) {
		b.Logf("%-42s %8.1f", name, value)
		b.ReportMetric(value, name)
	}
	memory := func(size string) {
		report("rss@"+size+"-MiB", operator.memoryMiB("VmRSS"))
		report("anonymous@"+size+"-MiB", operator.memoryMiB("RssAnon"))
	}
	times := func(name string, values []float64) {
		slices.Sort(values)
		report(name+"-median-ms", values[len(values)/2])
		report(name+"-max-ms", values[len(values)-1])
	}
	measure := func(size string) {
		var ready, service, deployment []float64
		for range samples {
			cd := rig.newInstall()
			ready = append(ready, rig.applyAndAwait(cd))
			service, deployment = append(service, rig.repairService(cd)), append(deployment, rig.repairDeployment(cd))
			rig.remove(cd)
		}
		times("ready@"+size, ready)
		times("deleted-service@"+size, service)
		times("edited-deployment@"+size, deployment)
	}

	measure("1")
	rig.applyAndAwait(rig.newInstall())
	memory("1")
	rig.createUnrelated()
	memory("1+unrelated")

	batch := make([]*v1alpha1.KlovercloudCD, installs-1)
	for i := range batch {
		batch[i] = rig.newInstall()
	}
	report("ready-all-at-once-ms/install", rig.applyAndAwait(batch...)/float64(len(batch)))
	measure("100")
	memory("100+unrelated")

	operator.awaitIdle(0)
	writes := operator.writes()
	rig.Expect(writes).To(BeNumerically(">", installs), "the counter must count")
	time.Sleep(rest)
	report("writes-at-rest", operator.writes()-writes)

	operator.stop()
	operator = rig.startOperator()
	operator.awaitIdle(installs)
	report("writes-after-restart", operator.writes())
	memory("100+unrelated-restarted")
	b.ReportMetric(0, "ns/op")
}

func (r *rig) newInstall() *v1alpha1.KlovercloudCD {
	namespace := operatortest.Namespace(r.b, r.client)
	login := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "mongodb"}, StringData: map[string]string{"password": "password"}}
	r.Expect(r.client.Create(r.b.Context(), login)).To(Succeed())
	return &v1alpha1.KlovercloudCD{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "cd"}, Spec: v1alpha1.KlovercloudCDSpec{
		DB:       v1alpha1.Database{ServerURL: "mongodb", UserName: "user", PasswordSecretRef: &v1alpha1.SecretKeyRef{Name: login.Name}},
		Security: v1alpha1.Security{User: v1alpha1.Administrator{Email: "admin@example.com"}},
	}}
}

// applyAndAwait returns the milliseconds from the first create until all of the installs are Ready.
func (r *rig) applyAndAwait(batch ...*v1alpha1.KlovercloudCD) float64 {
	pending := map[string]bool{}
	for _, cd := range batch {
		pending[cd.Namespace] = true
	}
	return r.time(&v1alpha1.KlovercloudCDList{}, "", func() {
		for _, cd := range batch {
			r.Expect(r.client.Create(r.b.Context(), cd)).To(Succeed())
		}
	}, func(event watch.Event) bool {
		if cd := event.Object.(*v1alpha1.KlovercloudCD); slices.ContainsFunc(cd.Status.Conditions, func(c metav1.Condition) bool {
			return c.Type == "Ready" && c.Status == metav1.ConditionTrue
		}) {
			delete(pending, cd.Namespace)
		}
		return len(pending) == 0
	})
}

func (r *rig) repairService(cd *v1alpha1.KlovercloudCD) float64 {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: cd.Namespace, Name: "cd-api-service"}}
	return r.time(&corev1.ServiceList{}, cd.Namespace,
		func() { r.Expect(r.client.Delete(r.b.Context(), service)).To(Succeed()) },
		func(event watch.Event) bool { return event.Type == watch.Added })
}

// repairDeployment edits the component that a pass reaches last.
func (r *rig) repairDeployment(cd *v1alpha1.KlovercloudCD) float64 {
	agent := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: cd.Namespace, Name: "cd-agent"}}
	edit := client.RawPatch("application/json-patch+json", []byte(`[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "other"}]`))
	return r.time(&appsv1.DeploymentList{}, cd.Namespace,
		func() {
			r.Expect(r.client.Patch(r.b.Context(), agent, edit, client.FieldOwner("kubectl-set"))).To(Succeed())
		},
		func(event watch.Event) bool {
			seen := event.Object.(*appsv1.Deployment)
			return seen.Name == agent.Name && seen.Generation > agent.Generation && seen.Spec.Template.Spec.Containers[0].Image != "other"
		})
}

func (r *rig) createUnrelated() {
	namespace, filler := operatortest.Namespace(r.b, r.client), map[string]string{"data": strings.Repeat("x", 1024)}
	var group errgroup.Group
	group.SetLimit(32)
	for i := range unrelated {
		meta := metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("unrelated-", i)}
		group.Go(func() error {
			return r.client.Create(r.b.Context(), &corev1.Secret{ObjectMeta: meta, StringData: filler})
		})
		group.Go(func() error { return r.client.Create(r.b.Context(), &corev1.ConfigMap{ObjectMeta: meta, Data: filler}) })
	}
	r.Expect(group.Wait()).To(Succeed())
}
