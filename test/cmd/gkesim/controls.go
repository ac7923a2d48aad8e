package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	"cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/quintet-operators/quintet/test/gkesim"
)

var effects = map[string]gkesim.Effect{
	"Reject": gkesim.Reject, "LoseReply": gkesim.LoseReply, "FailOperation": gkesim.FailOperation,
	"Ignore": gkesim.Ignore, "Hold": gkesim.Hold, "Stall": gkesim.Stall,
}

// controls shows what the simulator holds and has been asked, and takes faults.
func controls(sim *gkesim.Simulator) http.Handler {
	var (
		mu      sync.Mutex
		removes = map[string]func(){}
	)
	replace := func(name string, remove func()) {
		mu.Lock()
		defer mu.Unlock()
		if old := removes[name]; old != nil {
			old()
		}
		removes[name] = remove
	}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /projects/{project}/clusters", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, protojson.Format(&containerpb.ListClustersResponse{Clusters: sim.Clusters(r.PathValue("project"))}))
	})
	mux.HandleFunc("GET /projects/{project}/calls", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(sim.Calls(r.PathValue("project")).Counts())
	})
	mux.HandleFunc("GET /projects/{project}/writes", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(sim.Calls(r.PathValue("project")).Writes().Counts())
	})
	mux.HandleFunc("PUT /faults/{name}", func(w http.ResponseWriter, r *http.Request) {
		fault, err := decodeFault(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		replace(r.PathValue("name"), sim.Inject(fault))
	})
	mux.HandleFunc("DELETE /faults/{name}", func(_ http.ResponseWriter, r *http.Request) {
		replace(r.PathValue("name"), nil)
	})
	return mux
}

func decodeFault(r *http.Request) (gkesim.Fault, error) {
	body := struct {
		Project, Method, Resource, Effect, Message string
		Times                                      int
		Code                                       codes.Code
	}{Effect: "Reject", Code: codes.Unavailable, Message: "This fault was asked for."}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return gkesim.Fault{}, err
	}
	effect, ok := effects[body.Effect]
	if !ok {
		return gkesim.Fault{}, fmt.Errorf("effect: %q is unknown", body.Effect)
	}
	return gkesim.Fault{
		Project: body.Project, Method: body.Method, Resource: body.Resource, Times: body.Times,
		Effect: effect, Err: status.Error(body.Code, body.Message),
	}, nil
}
