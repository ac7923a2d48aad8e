package plan

import (
	"os"
	"regexp"
	"strings"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/quintet-operators/quintet/shared/operatortest"
)

var placeholder = regexp.MustCompile(`\$\{(\w+)\}`)

// firstAndLast returns two replies of real GKE to reads of a collection's member: before and after the recording's updates.
func firstAndLast[M proto.Message](t *testing.T, recording, collection string, empty M) [2]M {
	g := NewWithT(t)
	text, err := os.ReadFile(operatortest.ReferenceData(t, "gke-recordings", recording+"_http.log"))
	g.Expect(err).NotTo(HaveOccurred())
	read := regexp.MustCompile(`^GET https://container\.googleapis\.com/\S+/` + collection + `/[^/\s]+\n`)
	var replies []M
	for exchange := range strings.SplitSeq(placeholder.ReplaceAllString(string(text), "$1"), "\n---\n\n") {
		if _, reply, succeeded := strings.Cut(exchange, "\n200 OK\n"); succeeded && read.MatchString(exchange) {
			_, body, _ := strings.Cut(reply, "\n\n")
			message := proto.CloneOf(empty)
			// The recordings are of v1beta1, which has more fields.
			g.Expect(protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal([]byte(body), message)).To(Succeed())
			replies = append(replies, message)
		}
	}
	g.Expect(replies).NotTo(BeEmpty())
	return [2]M{replies[0], replies[len(replies)-1]}
}

func TestRealClustersThatMatchTheirSpecPlanNothing(t *testing.T) {
	const defaults = `enableIdentityService: false, binaryAuthorization: disabled, addons: {httpLoadBalancing: true, persistentDiskCSIDriver: true, backupAgent: false}, `
	for recording, c := range map[string]struct {
		before, after string
		between       []string
	}{
		"cluster-dns-only": {
			before: "clusterNetwork: {enableDNSEndpoint: true, enableIPEndpoints: false, privateCluster: {enablePrivateNodes: true}}",
		},
		"cluster-labels-logging": {
			before:  "resourceLabels: {label-one: value-one}, clusterNetwork: {useIPAliases: true, pod: {cidrBlock: /20}, privateCluster: {enablePrivateEndpoint: false}}",
			after:   "resourceLabels: {label-one: value-two}, loggingService: none, monitoringService: none",
			between: []string{"resourceLabels", "loggingService,monitoringService"},
		},
		"cluster-regional-maintenance": {
			before: `maintenancePolicy: {dailyWindow: {startTime: "03:00"},
				exclusions: [{name: no-maintenance-for-holidays, startTime: "2025-12-24T00:00:00Z", endTime: "2026-01-02T00:00:00Z", scope: no_upgrades}]}`,
			after: `maintenancePolicy: {dailyWindow: {startTime: "04:00"},
				exclusions: [{name: new-no-maintenance-for-holidays, startTime: "2025-12-23T00:00:00Z", endTime: "2026-01-05T00:00:00Z", scope: no_minor_upgrades}]}`,
			between: []string{"maintenancePolicy.window", "maintenancePolicy.exclusions"},
		},
		"cluster-regional-version-alias": {before: "version: v1.34, releaseChannel: stable"},
		"nodepool-autoscaling-taints":    {before: "loggingService: logging.googleapis.com/kubernetes, releaseChannel: regular"},
		"nodepool-setsize":               {before: "monitoringService: monitoring.googleapis.com/kubernetes, clusterNetwork: {gatewayAPIChannel: disabled}"},
	} {
		t.Run(recording, func(t *testing.T) {
			g := NewWithT(t)
			replies := firstAndLast(t, recording, "clusters", &pb.Cluster{})
			changes := func(spec string, live *pb.Cluster) (fields []string) {
				cluster := clusterOf(spec)
				cluster.Live = live
				live.ResourceLabels[OwnerLabel] = cluster.Mark
				for _, change := range cluster.Plan().Changes {
					fields = append(fields, change.Field)
				}
				return fields
			}
			if c.after == "" {
				c.after = c.before
			}
			g.Expect(changes("", replies[0])).To(BeEmpty())
			g.Expect(changes(defaults+c.before, replies[0])).To(BeEmpty())
			g.Expect(changes(defaults+c.after, replies[1])).To(BeEmpty())
			g.Expect(changes(defaults+c.after, replies[0])).To(Equal(c.between))
		})
	}
}

func TestRealPoolsThatMatchTheirSpecPlanNothing(t *testing.T) {
	const defaults = `machineType: e2-medium, diskSizeGb: 100, diskType: pd-balanced, imageType: cos_containerd, maxPodsPerNode: 110, nodeLocations: [us-central1-a],
		management: {autoUpgrade: true, autoRepair: true}, upgradeSettings: {surge: {maxSurge: 1}}, additionalLabels: {}, linuxNodeConfig: {},
		kubeletConfig: {cpuManagerPolicy: none, cpuCFSQuota: true}, nodeSecurity: {enableIntegrityMonitoring: true, enableSecureBoot: false}, `
	changes := func(spec string, live *pb.NodePool) []string {
		pool := poolOf(defaults + "nodePoolName: " + live.GetName() + ", " + spec)
		pool.Cluster, pool.Replicas, pool.Size, pool.VersionFloor = &pb.Cluster{NodePools: []*pb.NodePool{live}}, 2, 2, "v1.27.0"
		return summaries(pool.Plan())
	}
	g := NewWithT(t)
	// A resize rewrites initialNodeCount, which is no difference.
	for _, reply := range firstAndLast(t, "nodepool-setsize", "nodePools", &pb.NodePool{}) {
		g.Expect(changes("scaling: {enableAutoscaling: false}", reply)).To(BeEmpty())
	}
	replies := firstAndLast(t, "nodepool-autoscaling-taints", "nodePools", &pb.NodePool{})
	const after = "kubernetesTaints: [{key: newKey, value: newValue, effect: NoSchedule}]"
	g.Expect(changes("kubernetesTaints: [{key: originalKey, value: originalValue, effect: NoSchedule}]", replies[0])).To(BeEmpty())
	g.Expect(changes(after, replies[1])).To(BeEmpty())
	g.Expect(changes(after, replies[0])).To(ConsistOf("kubernetesTaints: set newKey:NO_SCHEDULE=newValue"))
}
