package stage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Diagnose returns what helps to find out why an operator failed: recent warnings, and the logs
// of its Pods, of every Pod that is not ready, and of the servers that this stage started.
func (s *Stage) Diagnose(ctx context.Context, operator string) string {
	var report strings.Builder
	section := func(title string, kubectlArgs ...string) {
		output, err := s.Kubectl(ctx, kubectlArgs...)
		if err != nil {
			output = err.Error()
		}
		fmt.Fprintf(&report, "--- %s\n%s\n", title, strings.TrimSpace(output))
	}
	section("Pods", "get", "pods", "--all-namespaces")
	section("Warnings", "events", "--all-namespaces", "--types=Warning")

	var pods corev1.PodList
	// If this fails, so did the sections above, and they say why.
	_ = s.Client.List(ctx, &pods)
	for _, pod := range pods.Items {
		if pod.Namespace == operator || slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return !c.Ready }) {
			section("Log of Pod "+pod.Namespace+"/"+pod.Name, "logs", "--namespace", pod.Namespace, pod.Name, "--all-containers", "--tail=25")
		}
	}
	for _, server := range slices.Compact(slices.Sorted(slices.Values(s.servers))) {
		fmt.Fprintf(&report, "--- %s\n%s\n", s.LogPath(server), s.LogTail(server))
	}
	return report.String()
}
