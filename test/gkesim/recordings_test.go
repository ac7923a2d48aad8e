package gkesim_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	. "github.com/onsi/gomega"
	htransport "google.golang.org/api/transport/http"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/gkesim"
)

// The fields of a reply are compared by their path, with list indexes left out of these patterns.
const (
	// arbitrary fields must be there when GKE sends them, but differ between any two clusters.
	arbitrary = `(^|\.)(id|etag|labelFingerprint|fingerprint|resourceVersion|createTime|creationTimestamp|` +
		`insertTime|targetId|user|selfLinkWithId|clusterCaCertificate|endpoint|privateEndpoint|publicEndpoint|` +
		`(cluster|services|pod)Ipv4Cidr(Block)?|gatewayAddress|reservedInternalRange|secondaryIpRanges\.ipCidrRange)$|^(start|end)Time$`
	// unmodelled fields are reports of GKE's own that no request can set.
	unmodelled = `^progress|Utilization$|kubeletCertInfo|nodeImageConfig`

	// Defaults that GKE brought in after a recording was made. The simulator has the newest.
	since2026August = `nodeReadinessConfig|nodeCreationConfig`
	since2025August = since2026August + `|dnsCacheConfig|anonymousAuthenticationConfig|controlPlaneEgress|` +
		`autoprovisioningNodePoolDefaults|ViaDns$|networkTierConfig|hpaProfile`
)

// Each recording of real GKE is replayed request by request, and every field of every reply compared.
func TestRepliesMatchRecordingsOfRealGKE(t *testing.T) {
	t.Parallel()
	for name, excused := range map[string]string{
		"nodepool-autoscaling-taints":    `^$`,
		"cluster-dns-only":               since2025August,
		"cluster-regional-maintenance":   since2025August + `|maxParallelImagePulls`,
		"cluster-regional-version-alias": since2026August + `|anonymousAuthenticationConfig`,
		// GKE's count of nodes still lagged behind a resize that had ended.
		"nodepool-setsize": since2026August + `|currentNodeCount`,
		// Node auto-provisioning is not modelled. Nor is it that GKE listed three monitoring
		// components after monitoring was turned off. This recording alone has the project's number
		// where Compute Engine's operations have its ID.
		"cluster-labels-logging": since2026August + `|autoprovisioningNodePoolDefaults|monitoringConfig.componentConfig|^targetLink$`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(operatortest.ReferenceData(t, "gke-recordings", name+"_http.log"))
			r := &replay{user: newUser(t, sim), groups: map[string]string{}, excused: regexp.MustCompile(unmodelled + "|" + excused)}
			r.Expect(err).NotTo(HaveOccurred())
			for _, e := range parseRecording(r.fillIn(string(text))) {
				r.play(e)
			}
			r.Expect(r.compared).To(BeNumerically(">", 500))
		})
	}
}

type exchange struct {
	method, host, path string
	code               int
	request, reply     []byte
}

var exchangePattern = regexp.MustCompile(
	`(?s)^(\w+) https://(\w+)\.googleapis\.com/([^?\s]+).*?(\n\{\n.*?\n\}\n)?\s*\n(\d{3}) [A-Z][^{]*(\{.*)$`)

func parseRecording(text string) []exchange {
	var exchanges []exchange
	for event := range strings.SplitSeq(text, "\n---\n") {
		m := exchangePattern.FindStringSubmatch(strings.TrimSpace(event))
		code, _ := strconv.Atoi(m[5])
		exchanges = append(exchanges, exchange{m[1], m[2], m[3], code, []byte(m[4]), []byte(m[6])})
	}
	return exchanges
}

type heldOperation struct {
	name    string
	release func()
}

type replay struct {
	*user

	excused  *regexp.Regexp
	compared int
	// operations are those that have been started and not yet polled.
	operations []heldOperation
	// groups are the simulator's instance groups by their recorded names.
	groups map[string]string
}

func (r *replay) fillIn(recording string) string {
	return strings.NewReplacer(
		"${projectId}", r.project, "${projectNumber}", "100000000000", "${uniqueId}", "abcdefghijklmno",
		"${networkID}", "net", "${subnetworkID}", "subnet", "${operationID}", "operation-0-0",
		"container.googleapis.com/v1beta1/", "container.googleapis.com/v1/", "/compute/beta/", "/compute/v1/",
	).Replace(recording)
}

func (r *replay) play(e exchange) {
	if e.host != "container" && e.host != "compute" {
		return
	}
	if strings.Contains(e.path, "/operations/") {
		// An operation runs until the recording polls it, which keeps only the last poll.
		op := r.operations[0]
		op.release()
		r.Eventually(r.sim.Idle).WithArguments(r.project).Should(BeTrue())
		e.path, r.operations = path.Dir(e.path)+"/"+op.name, r.operations[1:]
	}
	var release func()
	if e.method != http.MethodGet {
		release = r.sim.Inject(gkesim.Fault{Project: r.project, Times: 1, Effect: gkesim.Hold})
	}
	var code int
	var reply []byte
	if e.host == "container" {
		code, reply = r.callGKE(&e)
	} else {
		code, reply = r.callCompute(e)
	}
	r.Expect(code).To(Equal(e.code), "%s %s: %s", e.method, e.path, reply)

	want, got := fieldsOf(r.t, e.reply), fieldsOf(r.t, reply)
	if e.method != http.MethodGet {
		r.operations = append(r.operations, heldOperation{got["name"], release})
	}
	for field, url := range want {
		if strings.Contains(field, "instanceGroupUrls") {
			r.groups[path.Base(url)] = path.Base(got[field])
		}
	}
	r.compare(e, want, got)
}

var (
	arbitraryField = regexp.MustCompile(arbitrary)
	index          = regexp.MustCompile(`\[\d+\]`)
	// These are the parts of a value that GKE makes up: operation IDs, project numbers, the tails of
	// its own names, and its default version of the day.
	madeUp = regexp.MustCompile(`operation-\d+-[-0-9a-f]+|\b1\d{11}\b|gke-[-a-z0-9]+-[0-9a-f]{8}\b|^1\.3[235]\.\d+-gke\.\d+$`)
)

func (r *replay) compare(e exchange, want, got map[string]string) {
	both := maps.Clone(want)
	maps.Copy(both, got)
	for _, field := range slices.Sorted(maps.Keys(both)) {
		kind := index.ReplaceAllString(field, "")
		recorded, inRecording := want[field]
		simulated, inSimulator := got[field]
		switch {
		case r.excused.MatchString(kind):
			continue
		// Compute Engine spells out zero values, and says much about a group that GKE does not control.
		case e.host == "compute" && slices.Contains([]string{"false", "0", "{}"}, recorded+simulated),
			!inSimulator && strings.Contains(e.path, "instanceGroupManagers"):
			continue
		case inRecording != inSimulator,
			!arbitraryField.MatchString(kind) && madeUp.ReplaceAllString(recorded, "*") != madeUp.ReplaceAllString(simulated, "*"):
			r.t.Errorf("%s %s: %s is %q, and GKE's was %q", e.method, path.Base(e.path), field, simulated, recorded)
		}
		r.compared++
	}
}

// fieldsOf flattens a JSON document. Lists of components are in no fixed order in GKE, so they are sorted.
func fieldsOf(t *testing.T, document []byte) map[string]string {
	t.Helper()
	var root any
	NewWithT(t).Expect(json.Unmarshal(document, &root)).To(Succeed(), "%s", document)
	fields := map[string]string{}
	var walk func(string, any)
	walk = func(at string, node any) {
		switch node := node.(type) {
		case map[string]any:
			if len(node) == 0 {
				fields[at] = "{}"
			}
			for key, child := range node {
				walk(strings.TrimPrefix(at+"."+key, "."), child)
			}
		case []any:
			if strings.HasSuffix(at, "enableComponents") {
				slices.SortFunc(node, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
			for i, child := range node {
				walk(fmt.Sprintf("%s[%d]", at, i), child)
			}
		default:
			fields[at] = fmt.Sprint(node)
		}
	}
	walk("", root)
	return fields
}

func (r *replay) callCompute(e exchange) (code int, reply []byte) {
	if group, ok := r.groups[path.Base(e.path)]; ok {
		e.path = path.Dir(e.path) + "/" + group
	}
	_, options := r.sim.ClientOptions()
	client, _, err := htransport.NewClient(r.t.Context(), options...)
	r.Expect(err).NotTo(HaveOccurred())
	request, err := http.NewRequestWithContext(r.t.Context(), e.method, r.sim.URL()+"/"+e.path, bytes.NewReader(e.request))
	r.Expect(err).NotTo(HaveOccurred())
	response, err := client.Do(request)
	r.Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	r.Expect(err).NotTo(HaveOccurred())
	return response.StatusCode, reply
}

// callGKE makes a recorded REST call over gRPC. It cuts the recorded reply, which is of the beta API,
// down to what v1 has.
func (r *replay) callGKE(e *exchange) (code int, reply []byte) {
	message, err := r.rpc(*e)
	if status.Code(err) == codes.NotFound {
		var recorded struct{ Error struct{ Message string } }
		r.Expect(json.Unmarshal(e.reply, &recorded)).To(Succeed())
		e.reply = fmt.Appendf(nil, "%q", recorded.Error.Message)
		return http.StatusNotFound, fmt.Appendf(nil, "%q", status.Convert(err).Message())
	}
	r.Expect(err).NotTo(HaveOccurred(), "%s %s", e.method, e.path)
	e.reply = []byte(protojson.Format(decode(r, e.reply, message.ProtoReflect().New().Interface())))
	return http.StatusOK, []byte(protojson.Format(message))
}

func decode[M proto.Message](r *replay, document []byte, known M) M {
	message := known.ProtoReflect().New().Interface()
	r.Expect(protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(document, message)).To(Succeed())
	proto.Merge(message, known)
	return message.(M)
}

func (r *replay) rpc(e exchange) (proto.Message, error) {
	ctx := r.t.Context()
	name, verb, _ := strings.Cut(strings.TrimPrefix(e.path, "v1/"), ":")
	collection := path.Base(path.Dir(name))
	if e.method == http.MethodPost && verb == "" {
		name, collection = path.Dir(name), path.Base(name)
	}
	switch strings.TrimSpace(e.method + " " + collection + " " + verb) {
	case "GET operations":
		return r.gke.GetOperation(ctx, &pb.GetOperationRequest{Name: name})
	case "GET clusters":
		return r.gke.GetCluster(ctx, &pb.GetClusterRequest{Name: name})
	case "POST clusters":
		return r.gke.CreateCluster(ctx, decode(r, e.request, &pb.CreateClusterRequest{Parent: name}))
	case "PUT clusters":
		return r.gke.UpdateCluster(ctx, decode(r, e.request, &pb.UpdateClusterRequest{Name: name}))
	case "DELETE clusters":
		return r.gke.DeleteCluster(ctx, &pb.DeleteClusterRequest{Name: name})
	case "POST clusters setResourceLabels":
		current := r.sim.Clusters(r.project)[0].GetLabelFingerprint()
		return r.gke.SetLabels(ctx, decode(r, e.request, &pb.SetLabelsRequest{Name: name, LabelFingerprint: current}))
	case "POST clusters setMaintenancePolicy":
		current := &pb.MaintenancePolicy{ResourceVersion: r.sim.Clusters(r.project)[0].GetMaintenancePolicy().GetResourceVersion()}
		return r.gke.SetMaintenancePolicy(ctx, decode(r, e.request, &pb.SetMaintenancePolicyRequest{Name: name, MaintenancePolicy: current}))
	case "GET nodePools":
		return r.gke.GetNodePool(ctx, &pb.GetNodePoolRequest{Name: name})
	case "POST nodePools":
		return r.gke.CreateNodePool(ctx, decode(r, e.request, &pb.CreateNodePoolRequest{Parent: name}))
	case "PUT nodePools":
		return r.gke.UpdateNodePool(ctx, decode(r, e.request, &pb.UpdateNodePoolRequest{Name: name}))
	case "POST nodePools setSize":
		return r.gke.SetNodePoolSize(ctx, decode(r, e.request, &pb.SetNodePoolSizeRequest{Name: name}))
	case "DELETE nodePools":
		return r.gke.DeleteNodePool(ctx, &pb.DeleteNodePoolRequest{Name: name})
	}
	return nil, fmt.Errorf("no RPC is known for %s %s", e.method, e.path)
}
