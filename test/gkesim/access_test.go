package gkesim_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net/http"
	"testing"
	"time"

	container "cloud.google.com/go/container/apiv1"
	pb "cloud.google.com/go/container/apiv1/containerpb"
	iam "cloud.google.com/go/iam/credentials/apiv1"
	"cloud.google.com/go/iam/credentials/apiv1/credentialspb"
	. "github.com/onsi/gomega"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/option"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/durationpb"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/quintet-operators/quintet/test/gkesim"
)

const (
	account = "robot@somewhere.iam.gserviceaccount.com"
	scope   = "https://www.googleapis.com/auth/cloud-platform"
)

func TestEveryKindOfCredentialsGetsAToken(t *testing.T) {
	g := NewWithT(t)
	t.Setenv("GCE_METADATA_HOST", sim.MetadataHost())
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(sim.CA())
	trusting := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	ctx := context.WithValue(t.Context(), oauth2.HTTPClient, trusting)
	principalOf := func(source oauth2.TokenSource) string {
		token, err := source.Token()
		g.Expect(err).NotTo(HaveOccurred())
		email, _ := sim.Principal(token.AccessToken)
		return email
	}

	g.Expect(principalOf(google.ComputeTokenSource(""))).To(Equal(gkesim.AmbientAccount))
	for kind, file := range map[google.CredentialsType][]byte{
		google.ServiceAccount:             sim.ServiceAccountKey(account),
		google.AuthorizedUser:             sim.AuthorizedUser(account),
		google.ImpersonatedServiceAccount: sim.ImpersonatedServiceAccount(account),
	} {
		credentials, err := google.CredentialsFromJSONWithType(ctx, file, kind, scope)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(principalOf(credentials.TokenSource)).To(Equal(account), "%s", kind)
	}
}

func TestAnUnknownTokenIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t, sim)
	options, _ := sim.ClientOptions()
	unknown := option.WithTokenSource(oauth2.StaticTokenSource(&oauth2.Token{AccessToken: "unknown"}))
	gke, err := container.NewClusterManagerClient(t.Context(), append(options, unknown)...)
	u.Expect(err).NotTo(HaveOccurred())
	defer gke.Close()
	_, err = gke.GetCluster(t.Context(), &pb.GetClusterRequest{Name: u.path()})
	u.Expect(err).To(beRefused(codes.Unauthenticated, "invalid authentication"))
}

func (u *user) token(lifetime time.Duration) string {
	options, _ := u.sim.ClientOptions()
	client, err := iam.NewIamCredentialsClient(u.t.Context(), options...)
	u.Expect(err).NotTo(HaveOccurred())
	defer client.Close()
	reply, err := client.GenerateAccessToken(u.t.Context(), &credentialspb.GenerateAccessTokenRequest{
		Name: "projects/-/serviceAccounts/" + account, Scope: []string{scope}, Lifetime: durationpb.New(lifetime),
	})
	u.Expect(err).NotTo(HaveOccurred())
	return reply.GetAccessToken()
}

// registered lists the provider IDs of the Nodes behind the cluster's endpoint.
func (u *user) registered(token string) ([]string, error) {
	cluster := u.cluster()
	ca, err := base64.StdEncoding.DecodeString(cluster.GetMasterAuth().GetClusterCaCertificate())
	u.Expect(err).NotTo(HaveOccurred())
	config := &rest.Config{Host: "https://" + cluster.GetEndpoint(), BearerToken: token}
	config.CAData = ca
	nodes, err := coreclient.NewForConfigOrDie(config).Nodes().List(u.t.Context(), metav1.ListOptions{})
	var ids []string
	for _, node := range nodes.Items {
		ids = append(ids, node.Spec.ProviderID)
	}
	return ids, err
}

func TestEndpointServesTheClustersOwnNodes(t *testing.T) {
	t.Parallel()
	u := newUser(t, startWith(t, gkesim.Options{Workload: apiServer.Config}))
	u.finish(u.create(withPools("a")))
	u.finish(u.create(&pb.Cluster{Name: "other", InitialNodeCount: 1}))
	token := u.token(time.Hour)
	u.Eventually(u.registered).WithArguments(token).Should(And(HaveLen(3), ConsistOf(u.nodes("a"))))

	u.finish(u.updatePool("a", &pb.UpdateNodePoolRequest{DiskSizeGb: 50}))
	u.Expect(u.sim.RotateCA(u.path())).To(Succeed())
	u.Eventually(u.registered).WithArguments(token).Should(ConsistOf(u.nodes("a")))

	_, err := u.registered(u.token(time.Nanosecond))
	u.Expect(err).To(MatchError(apierrors.IsUnauthorized, "IsUnauthorized"))
}
