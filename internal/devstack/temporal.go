package devstack

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/temporal"

	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

const preferredTemporalPort = 7233

// TemporalOptions says where an embedded Temporal keeps its state and where it listens.
type TemporalOptions struct {
	// PostgresURL names any database on a loopback PostgreSQL, as a superuser.
	// Temporal's two databases are created beside it.
	PostgresURL string
	// Dir takes temporal.log and the chosen ports.
	Dir string
	// Port is the exact port to listen on. Zero means the last one used, 7233 or any other, whichever is free.
	Port int
	// UI also serves Temporal UI.
	UI bool
	// Keywords names the search attributes that the namespace gets.
	Keywords []string
}

// Temporal is a Temporal server running in this process.
type Temporal struct {
	Address   string
	Namespace string
	// UIURL is empty unless TemporalOptions.UI was set.
	UIURL string

	running teardown
}

// StartTemporal brings Temporal's schema up to date and returns once the namespace is usable.
// ctx bounds only the start. Only one server at a time may use a PostgreSQL.
func StartTemporal(ctx context.Context, opts TemporalOptions) (*Temporal, error) {
	t := &Temporal{Namespace: namespace}
	if err := t.start(ctx, opts); err != nil {
		t.Stop()
		return nil, fmt.Errorf("start Temporal: %w", err)
	}
	return t, nil
}

// Stop shuts the server down. Further calls do nothing.
func (t *Temporal) Stop() { t.running.run() }

func (t *Temporal) start(ctx context.Context, opts TemporalOptions) error {
	if err := os.MkdirAll(opts.Dir, 0o700); err != nil {
		return err
	}
	ports, err := t.claimPorts(opts)
	if err != nil {
		return err
	}
	t.Address = ports[primitives.FrontendService].Address()
	postgresURL, err := parsePostgresURL(opts.PostgresURL)
	if err != nil {
		return err
	}
	for _, store := range []store{mainStore, visibilityStore} {
		if err := store.migrate(ctx, postgresURL); err != nil {
			return fmt.Errorf("set up database %s: %w", store.database, err)
		}
	}

	logPath := filepath.Join(opts.Dir, "temporal.log")
	logFile, err := os.OpenFile(logPath, os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	t.running.add(func() { _ = logFile.Close() })

	server, err := temporal.NewServer(
		temporal.ForServices(temporal.DefaultServices),
		temporal.WithConfig(serverConfig(postgresURL, ports)),
		temporal.WithStaticHosts(ports.hosts()),
		temporal.WithDynamicConfigClient(tuning()),
		temporal.WithLogger(serverLogger(logFile)),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
	)
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	t.running.add(func() { _ = server.Stop() })
	if err := prepareNamespace(ctx, t.Address, opts.Keywords); err != nil {
		return fmt.Errorf("%w; see %s", err, logPath)
	}
	if opts.UI {
		return t.startUI(ctx, opts.Dir)
	}
	return nil
}

func (t *Temporal) claimPorts(opts TemporalOptions) (servicePorts, error) {
	ports := servicePorts{}
	for _, name := range temporal.DefaultServices {
		service := primitives.ServiceName(name)
		claim, err := claimPort(service, opts)
		if err != nil {
			return nil, err
		}
		t.running.add(claim.Release)
		ports[service] = claim
	}
	return ports, nil
}

func claimPort(service primitives.ServiceName, opts TemporalOptions) (*port.Claim, error) {
	switch {
	case service != primitives.FrontendService:
		return port.Free()
	case opts.Port != 0:
		return port.Exact(opts.Port)
	default:
		return port.Kept(filepath.Join(opts.Dir, "temporal.port"), preferredTemporalPort)
	}
}
