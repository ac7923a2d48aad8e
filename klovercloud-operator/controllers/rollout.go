package controllers

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quintet-operators/quintet/klovercloud-operator/api/v1alpha1"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/platform"
	"github.com/quintet-operators/quintet/klovercloud-operator/internal/rollout"
	"github.com/quintet-operators/quintet/shared/status"
)

// component is a workload, and what became of it in this pass.
type component struct {
	platform.Workload
	rollout.State

	pods []corev1.Pod
	// live is nil until the component's first turn.
	live *appsv1.Deployment
	// held is set while it waits for an earlier stage, and stopped while it is essential but has size 0.
	held, stopped bool
}

type components []component

// obstacles name the first essential and the first other component of earlier stages that is not ready.
type obstacles struct{ essential, optional string }

// against returns what the component must wait for, if anything. An optional component holds
// back only new images, so that its trouble delays no repair, rotation or renewal.
func (o obstacles) against(c *component) string {
	switch {
	case c.live != nil && c.Upgrades(c.live) && c.Replaces(c.live):
		return cmp.Or(o.essential, o.optional)
	case c.live == nil || c.Replaces(c.live):
		return o.essential
	}
	return ""
}

// rollOut applies the workloads stage by stage. No Pod of a stage is started or replaced while
// an earlier one is not ready, so a failed change spreads no further. If waitFor names
// something, that holds back even the first stage.
func (b *Base) rollOut(ctx context.Context, owner platform.Owner, workloads []platform.Workload, waitFor string) (components, error) {
	var pods corev1.PodList
	if err := b.Client.List(ctx, &pods, client.InNamespace(owner.Namespace), client.MatchingLabels(owner.Labels())); err != nil {
		return nil, err
	}
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	all := make(components, len(workloads))
	for i, workload := range workloads {
		all[i] = component{Workload: workload, pods: slices.DeleteFunc(slices.Clone(pods.Items), func(pod corev1.Pod) bool {
			ended := !pod.DeletionTimestamp.IsZero() || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
			return ended || pod.Labels[platform.ComponentLabel] != workload.Name
		})}
	}

	earlier := obstacles{essential: waitFor}
	for rest := all; len(rest) > 0; {
		size := 1
		for size < len(rest) && rest[size].Stage == rest[0].Stage {
			size++
		}
		stage := rest[:size]
		if err := inParallel(size, func(i int) error { return b.advance(ctx, &stage[i], earlier) }); err != nil {
			return nil, err
		}
		for _, c := range stage {
			if !c.Complete && c.Essential {
				earlier.essential = cmp.Or(earlier.essential, c.Name)
			} else if !c.Complete {
				earlier.optional = cmp.Or(earlier.optional, c.Name)
			}
		}
		rest = rest[size:]
	}
	return all, nil
}

// advance applies one component, unless it has to wait, and judges it.
func (b *Base) advance(ctx context.Context, c *component, earlier obstacles) (err error) {
	name := c.Deployment.ObjectMeta
	if c.live, err = find[appsv1.Deployment](ctx, b.Client, name.Namespace, name.Name); err != nil {
		return err
	}
	if waitFor := earlier.against(c); waitFor != "" {
		c.held, c.Message = true, "waits for "+waitFor
		return b.restoreSecret(ctx, c)
	}

	if c.Secret != nil {
		if err := b.applyAll(ctx, c.Secret); err != nil {
			return err
		}
	}
	if c.live != nil && c.ReleasesSize(c.live) {
		// A field that loses its last manager goes back to its default, which is one Pod.
		size := appsv1ac.Deployment(name.Name, name.Namespace).WithSpec(appsv1ac.DeploymentSpec().WithReplicas(*c.live.Spec.Replicas))
		if err := b.Client.Apply(ctx, size.WithUID(c.live.UID), client.FieldOwner(platform.Operator+"-handover")); err != nil {
			return err
		}
	}
	if err := b.applyAll(ctx, c.Deployment); err != nil {
		return err
	}
	c.live, c.State = c.Deployment, rollout.Judge(c.Deployment, c.pods, b.Now())
	switch {
	case !c.Complete:
	case c.Essential && *c.live.Spec.Replicas == 0:
		c.Complete, c.stopped, c.Message = false, true, "has size 0"
	case c.Unfinished != "":
		c.Complete, c.Message = false, c.Unfinished
	default:
		// Only now is no Pod left that could read an earlier one.
		current := func(secret client.Object) bool {
			return secret.GetName() == platform.SecretNameOf(c.live) || metav1.GetControllerOfNoCopy(secret) == nil
		}
		err = b.prune(ctx, b.Client, []client.ObjectList{&corev1.SecretList{}}, current, client.InNamespace(name.Namespace), client.MatchingLabels(name.Labels))
	}
	return err
}

// restoreSecret replaces the lost Secret of a held component, whose Pods could not restart without one.
// Its old values are lost with it, so it gets the new ones.
func (b *Base) restoreSecret(ctx context.Context, c *component) error {
	if c.live == nil || c.Secret == nil || platform.SecretNameOf(c.live) == "" {
		return nil
	}
	c.Secret.Name = platform.SecretNameOf(c.live)
	secret, err := find[corev1.Secret](ctx, b.Client, c.Secret.Namespace, c.Secret.Name)
	if secret != nil || err != nil {
		return err
	}
	return b.applyAll(ctx, c.Secret)
}

// report fills in the status, and returns why the components are not all ready.
func (all components) report(common *v1alpha1.CommonStatus, version string) error {
	common.Components = nil
	var causes, held []string
	for _, c := range all {
		entry := v1alpha1.ComponentStatus{Name: c.Name, Ready: c.Complete, Message: c.Message}
		if c.live != nil {
			entry.Version = rollout.Version(c.live)
		}
		common.Components = append(common.Components, entry)
		if c.held {
			held = append(held, c.Name+" "+c.Message)
		} else if !c.Complete {
			causes = append(causes, c.Name+" "+c.Message)
		}
	}
	if len(causes) == 0 {
		causes = held
	}
	message := strings.Join(causes, "; ")

	var recheck time.Duration
	switch {
	case message == "":
		common.Version = version
		return nil
	case all.any(func(c component) bool { return c.Failed }):
		return status.Stall(v1alpha1.ReasonRolloutFailed, "%s", message)
	case all.any(func(c component) bool { return c.stopped }):
		return status.Stall(v1alpha1.ReasonScaledToZero, "%s", message)
	case all.any(func(c component) bool { return c.Probing }):
		// No event tells that a probe is still failing.
		recheck = rollout.ProbeGrace
	}
	return status.Wait(v1alpha1.ReasonProgressing, recheck, "%s", message)
}

func (all components) any(test func(component) bool) bool { return slices.ContainsFunc(all, test) }

func (all components) podNames(name string) []string {
	var names []string
	for _, c := range all {
		if c.Name == name {
			for i := range c.pods {
				names = append(names, c.pods[i].Name)
			}
		}
	}
	return names
}
