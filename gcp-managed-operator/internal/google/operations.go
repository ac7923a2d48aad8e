package google

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"golang.org/x/time/rate"
	"google.golang.org/api/compute/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	infrav1 "github.com/quintet-operators/quintet/gcp-managed-operator/api/v1beta1"
)

const (
	// GKE refuses more operations than this on one cluster at a time.
	maxOperationsPerCluster = 5
	// WatchLifetime is how long a watch lasts unless it is renewed, so that a deleted object ends its polling.
	WatchLifetime = 5 * time.Minute
)

// Outcome is the state of an operation.
type Outcome struct {
	Done bool
	// Forgotten says that Google no longer knows the operation, so its result is unknown.
	Forgotten bool
	Failure   string
}

func apiOf(operation string) api {
	if segment(operation, "locations") != "" {
		return gkeAPI
	}
	return computeAPI
}

// Outcome reads an operation.
func (s *Session) Outcome(ctx context.Context, name string) (Outcome, error) {
	read := s.gkeOutcome
	if apiOf(name) == computeAPI {
		read = s.computeOutcome
	}
	outcome, err := read(s.in(ctx, apiOf(name), name), name)
	if isNotFound(err) {
		return Outcome{Done: true, Forgotten: true}, nil
	}
	return outcome, reading(name, err)
}

func (s *Session) gkeOutcome(ctx context.Context, name string) (Outcome, error) {
	operation, err := s.gke.GetOperation(ctx, &pb.GetOperationRequest{Name: name})
	outcome := Outcome{Done: operation.GetStatus() == pb.Operation_DONE}
	if failure := operation.GetError(); failure.GetCode() != 0 {
		outcome.Failure = cmp.Or(failure.GetMessage(), "GKE gave no reason")
	}
	return outcome, err
}

func (s *Session) computeOutcome(ctx context.Context, name string) (Outcome, error) {
	var (
		operation *compute.Operation
		err       error
	)
	if region := segment(name, "regions"); region != "" {
		operation, err = s.compute.RegionOperations.Get(projectOf(name), region, path.Base(name)).Context(ctx).Do()
	} else {
		operation, err = s.compute.GlobalOperations.Get(projectOf(name), path.Base(name)).Context(ctx).Do()
	}
	if err != nil {
		return Outcome{}, err
	}
	var failures []string
	if operation.Error != nil {
		for _, failure := range operation.Error.Errors {
			failures = append(failures, cmp.Or(failure.Message, failure.Code))
		}
	}
	return Outcome{Done: operation.Status == "DONE", Failure: strings.Join(failures, "; ")}, nil
}

// Blocker returns a running operation that GKE would refuse a write for, or nil. An empty pool
// stands for the cluster itself, which no other operation may overlap.
func (s *Session) Blocker(ctx context.Context, cluster, pool string) *infrav1.Operation {
	listing, err := s.board(gkeAPI, projectOf(cluster)).list(ctx, s)
	if err != nil {
		return nil // The listing may have been another identity's, and GKE refuses an overlap anyway.
	}
	others := 0
	for _, id := range slices.Sorted(maps.Keys(listing.running)) {
		operation := listing.running[id]
		// The link has the project's number, and says zones for a zonal cluster.
		link := operation.GetTargetLink()
		location := cmp.Or(segment(link, "locations"), segment(link, "zones"))
		if segment(link, "clusters") != path.Base(cluster) || location != segment(cluster, "locations") || operation.GetOperationType() == pb.Operation_AUTO_REPAIR_NODES {
			continue
		}
		others++
		if target := segment(link, "nodePools"); pool == "" || target == "" || target == pool || others >= maxOperationsPerCluster {
			return gkeOperation(cluster, operation)
		}
	}
	return nil
}

// Watch calls wake once, when the operation has ended. A waiter has one watch at a time.
// However many are watched, a project's operations are listed once in each poll interval.
func (s *Session) Watch(operation, waiter string, wake func()) {
	b := s.board(apiOf(operation), projectOf(operation))
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.watches == nil {
		b.watches = map[string]watch{}
		go b.poll(s.cloud.lifetime)
	}
	b.watches[waiter] = watch{id: path.Base(operation), session: s, since: time.Now(), wake: wake}
}

// board follows the operations of one API in one project, for all identities. A listing only
// says when to look: each object reads its operation as itself.
type board struct {
	cloud   *Cloud
	service api
	project string
	latest  memo[listing]

	mu      sync.Mutex
	watches map[string]watch // nil while nothing polls
}

type watch struct {
	id      string
	session *Session
	since   time.Time
	wake    func()
}

// listing has the unfinished operations by ID. Those of Compute Engine have no value.
type listing struct {
	asked   time.Time
	running map[string]*pb.Operation
}

func (s *Session) board(service api, project string) *board {
	endpoint := s.identity.Endpoints.Container
	if service == computeAPI {
		endpoint = s.identity.Endpoints.Compute
	}
	stored, _ := s.cloud.boards.LoadOrStore([3]string{string(service), endpoint, project}, &board{cloud: s.cloud, service: service, project: project})
	return stored.(*board)
}

func (b *board) poll(ctx context.Context) {
	interval := b.cloud.config.PollInterval
	for next := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(time.Until(next), interval/10)):
		}
		current, err := b.list(ctx, b.anyWaiter())
		if next = current.asked.Add(interval); err != nil {
			next = time.Now().Add(2 * interval)
			log.FromContext(ctx).V(1).Info("Polling operations failed", "project", b.project, "error", err.Error())
		}
		due, more := b.collect(current)
		for _, wake := range due {
			wake()
		}
		if !more {
			return
		}
	}
}

// anyWaiter picks at random, so that one whose credentials fail does not blind the others.
func (b *board) anyWaiter() *Session {
	b.mu.Lock()
	defer b.mu.Unlock()
	watches := slices.Collect(maps.Values(b.watches))
	return watches[rand.N(len(watches))].session
}

// collect takes out the watches that are over, and reports whether any are left.
func (b *board) collect(current listing) (due []func(), more bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for waiter, watched := range b.watches {
		_, running := current.running[watched.id]
		// An older listing says nothing, since the operation may have begun after it.
		if !running && current.asked.After(watched.since) || time.Since(watched.since) > WatchLifetime {
			due = append(due, watched.wake)
			delete(b.watches, waiter)
		}
	}
	if len(b.watches) == 0 {
		b.watches = nil
	}
	return due, b.watches != nil
}

func (b *board) list(ctx context.Context, as *Session) (listing, error) {
	cloud := b.cloud
	return b.latest.get("", cloud.config.PollInterval, func() (listing, error) {
		// Polling has a budget of its own, so that a burst of other calls does not delay it.
		budget := cloud.budget("poll/"+string(b.service)+"/"+b.project, rate.Every(cloud.config.PollInterval), 1)
		ctx := context.WithValue(ctx, callerKey{}, caller{session: as, service: b.service + "-poll", budget: budget})
		current, fetch := listing{asked: time.Now(), running: map[string]*pb.Operation{}}, b.listGKE
		if b.service == computeAPI {
			fetch = b.listCompute
		}
		if err := fetch(ctx, as, current.running); err != nil {
			return listing{}, reading("the operations of project "+b.project, err)
		}
		return current, nil
	})
}

func (b *board) listGKE(ctx context.Context, as *Session, running map[string]*pb.Operation) error {
	reply, err := as.gke.ListOperations(ctx, &pb.ListOperationsRequest{Parent: "projects/" + b.project + "/locations/-"})
	for _, operation := range reply.GetOperations() {
		if operation.GetStatus() != pb.Operation_DONE {
			running[operation.GetName()] = operation
		}
	}
	return err
}

func (b *board) listCompute(ctx context.Context, as *Session, running map[string]*pb.Operation) error {
	return as.compute.GlobalOperations.AggregatedList(b.project).Filter("status != DONE").Pages(ctx, func(page *compute.OperationAggregatedList) error {
		for _, scope := range page.Items {
			for _, operation := range scope.Operations {
				if operation.Status != "DONE" {
					running[operation.Name] = nil
				}
			}
		}
		return nil
	})
}
