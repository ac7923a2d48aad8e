package google

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	resourcemanager "cloud.google.com/go/resourcemanager/apiv3"
	tagspb "cloud.google.com/go/resourcemanager/apiv3/resourcemanagerpb"
	"google.golang.org/api/iterator"
	"google.golang.org/api/option"
	"google.golang.org/protobuf/proto"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

// Cluster returns a GKE cluster with its node pools, or nil if there is none. The caller must not change it.
func (s *Session) Cluster(ctx context.Context, name string) (*pb.Cluster, error) {
	return s.clusters.get(name, s.cloud.config.ShareReadsFor, func() (*pb.Cluster, error) {
		cluster, err := optional(s.gke.GetCluster(s.in(ctx, gkeAPI, name), &pb.GetClusterRequest{Name: name}))
		return cluster, reading(name, err)
	})
}

// Forget makes the next read of a cluster a fresh one.
func (s *Session) Forget(cluster string) {
	s.clusters.forget(cluster)
	s.instances.forget(cluster)
}

// Versions returns the versions on offer in projects/P/locations/L.
func (s *Session) Versions(ctx context.Context, location string) (*pb.ServerConfig, error) {
	return s.versions.get(location, 10*time.Minute, func() (*pb.ServerConfig, error) {
		config, err := s.gke.GetServerConfig(s.in(ctx, gkeAPI, location), &pb.GetServerConfigRequest{Name: location})
		return config, reading("the versions of "+location, err)
	})
}

// ClustersOn returns the GKE clusters of a project that use one of its networks.
func (s *Session) ClustersOn(ctx context.Context, project, network string) ([]*pb.Cluster, error) {
	parent := "projects/" + project + "/locations/-"
	reply, err := s.gke.ListClusters(s.in(ctx, gkeAPI, parent), &pb.ListClustersRequest{Parent: parent})
	if missing := reply.GetMissingZones(); len(missing) > 0 {
		err = fmt.Errorf("no answer from %s", strings.Join(missing, ", "))
	}
	var users []*pb.Cluster
	for _, cluster := range reply.GetClusters() {
		if path.Base(cluster.GetNetwork()) == network {
			users = append(users, cluster)
		}
	}
	return users, reading("the clusters of project "+project, err)
}

// Send makes a call about a cluster, and returns its operation, or nil if the call is complete.
func (s *Session) Send(ctx context.Context, cluster string, request proto.Message) (*infrav1.Operation, error) {
	defer s.Forget(cluster)
	var (
		operation *pb.Operation
		err       error
	)
	switch ctx := s.in(ctx, gkeAPI, cluster); request := request.(type) {
	case *pb.CreateClusterRequest:
		operation, err = s.gke.CreateCluster(ctx, request)
	case *pb.UpdateClusterRequest:
		operation, err = s.gke.UpdateCluster(ctx, request)
	case *pb.SetLabelsRequest:
		operation, err = s.gke.SetLabels(ctx, request)
	case *pb.SetMaintenancePolicyRequest:
		operation, err = s.gke.SetMaintenancePolicy(ctx, request)
	case *pb.DeleteClusterRequest:
		operation, err = s.gke.DeleteCluster(ctx, request)
	case *pb.CreateNodePoolRequest:
		operation, err = s.gke.CreateNodePool(ctx, request)
	case *pb.UpdateNodePoolRequest:
		operation, err = s.gke.UpdateNodePool(ctx, request)
	case *pb.SetNodePoolSizeRequest:
		operation, err = s.gke.SetNodePoolSize(ctx, request)
	case *pb.SetNodePoolAutoscalingRequest:
		operation, err = s.gke.SetNodePoolAutoscaling(ctx, request)
	case *pb.SetNodePoolManagementRequest:
		operation, err = s.gke.SetNodePoolManagement(ctx, request)
	case *pb.DeleteNodePoolRequest:
		operation, err = s.gke.DeleteNodePool(ctx, request)
	default:
		return nil, s.sendTagBinding(ctx, cluster, request)
	}
	if err != nil {
		return nil, err
	}
	return gkeOperation(cluster, operation), nil
}

// gkeOperation makes a full name of the bare ID that GKE returns.
func gkeOperation(cluster string, operation *pb.Operation) *infrav1.Operation {
	location, _, _ := strings.Cut(cluster, "/clusters/")
	return &infrav1.Operation{Name: location + "/operations/" + operation.GetName(), Type: operation.GetOperationType().String()}
}

// Tags maps the namespaced names of the tag values that are bound to a cluster to their IDs.
func (s *Session) Tags(ctx context.Context, cluster, parent string) (map[string]string, error) {
	client, err := s.tagBindings(ctx, cluster)
	if err != nil {
		return nil, err
	}
	bound := map[string]string{}
	for tags := client.ListEffectiveTags(s.in(ctx, tagsAPI, cluster), &tagspb.ListEffectiveTagsRequest{Parent: parent}); ; {
		tag, err := tags.Next()
		switch {
		case errors.Is(err, iterator.Done):
			return bound, nil
		case err != nil:
			return nil, reading("the tags of "+cluster, err)
		case !tag.GetInherited():
			bound[tag.GetNamespacedTagValue()] = tag.GetTagValue()
		}
	}
}

// sendTagBinding waits for the result, because these operations are normally done in the first reply.
func (s *Session) sendTagBinding(ctx context.Context, cluster string, request proto.Message) error {
	client, err := s.tagBindings(ctx, cluster)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(s.in(ctx, tagsAPI, cluster), callTimeout)
	defer cancel()
	switch request := request.(type) {
	case *tagspb.CreateTagBindingRequest:
		operation, err := client.CreateTagBinding(ctx, request)
		if err == nil {
			_, err = operation.Wait(ctx)
		}
		return err
	case *tagspb.DeleteTagBindingRequest:
		operation, err := client.DeleteTagBinding(ctx, request)
		if err == nil {
			err = operation.Wait(ctx)
		}
		return err
	default:
		return fmt.Errorf("no method takes a %T", request)
	}
}

// tagBindings connects to the cluster's location: the global endpoint does not know its tags.
func (s *Session) tagBindings(ctx context.Context, cluster string) (*resourcemanager.TagBindingsClient, error) {
	connection, err := s.cloud.connection(cmp.Or(s.identity.Endpoints.ResourceManager, "https://"+segment(cluster, "locations")+"-cloudresourcemanager.googleapis.com"))
	if err != nil {
		return nil, err
	}
	client, err := resourcemanager.NewTagBindingsClient(ctx, option.WithGRPCConn(connection))
	if err != nil {
		return nil, err
	}
	*client.CallOptions = resourcemanager.TagBindingsCallOptions{}
	return client, nil
}
