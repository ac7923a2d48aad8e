// Command gkesim runs the GKE simulator, with a real API server behind its clusters' endpoints.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quintet-operators/quintet/shared/operatortest"
	"github.com/quintet-operators/quintet/test/gkesim"
)

func main() {
	var options gkesim.Options
	flag.StringVar(&options.Address, "address", "127.0.0.1:8443", "IP address and port of the Google APIs")
	flag.StringVar(&options.MetadataAddress, "metadata-address", "127.0.0.1:8481", "address of the metadata server")
	flag.DurationVar(&options.OperationTime, "operation-time", 2*time.Second, "how long each operation runs")
	flag.DurationVar(&options.TokenLifetime, "token-lifetime", time.Hour, "how long an access token lasts")
	flag.IntVar(&options.RequestsPerMinute, "requests-per-minute", 0, "each project's quota of calls, or 0 for none")
	flag.TextVar(&options.EndpointRange, "endpoint-range", netip.Prefix{}, "local addresses on whose port 443 to serve clusters; takes root")
	control := flag.String("control-address", "127.0.0.1:8480", "address of the HTTP API for calls, clusters and faults")
	dir := flag.String("dir", ".", "where to write ca.crt and credentials.json")
	flag.Parse()

	if err := run(options, *control, *dir); err != nil {
		fmt.Fprintln(os.Stderr, "gkesim:", err)
		os.Exit(1)
	}
}

func run(options gkesim.Options, controlAddress, dir string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	log.SetLogger(logr.Discard())

	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	// The API server is in bin/tools, which is found from the working directory.
	self, err := os.Executable()
	if err = errors.Join(err, os.Chdir(filepath.Dir(self))); err != nil {
		return err
	}
	workload := operatortest.NewAPIServer()
	if options.Workload, err = workload.Start(); err != nil {
		return fmt.Errorf("starting the API server (`make test-tools` installs it): %w", err)
	}
	defer func() { err = errors.Join(err, workload.Stop()) }()

	sim, err := gkesim.Start(options)
	if err != nil {
		return err
	}
	defer sim.Close()
	key := sim.ServiceAccountKey("operator@gkesim.iam.gserviceaccount.com")
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "ca.crt"), sim.CA(), 0o644),
		os.WriteFile(filepath.Join(dir, "credentials.json"), key, 0o600),
	); err != nil {
		return err
	}

	fmt.Printf("Serving the Google APIs at %s, and their controls at http://%s.\n", sim.URL(), controlAddress)
	control := &http.Server{Addr: controlAddress, Handler: controls(sim), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = control.Close() })
	if err := control.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
