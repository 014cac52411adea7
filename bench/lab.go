package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
)

// lab is what every contestant shares: the peers, and the Temporal and PostgreSQL of a `nightshift dev` that is given no jobs.
// Each contestant has a namespace and a database of its own there.
type lab struct {
	options
	*peers
	stack  *harness.Stack
	server *httptest.Server
	meter  meter
	named  int
	// program is the build that is measured, or empty for the harness's own.
	program string
	// undo has the functions that stop what the current suite has started.
	undo []func()
}

func openLab(opts options) (*lab, error) {
	stack, err := harness.Start(nil, "--no-worker")
	if err != nil {
		return nil, err
	}
	db, err := pgx.Connect(context.Background(), stack.Env["DATABASE_URL"])
	if err != nil {
		stack.Close()
		return nil, err
	}
	l := &lab{options: opts, peers: newPeers(), stack: stack, meter: meter{db, stack.Pid()}}
	l.server = httptest.NewServer(l.mux)
	return l, nil
}

// build compiles the program in a folder of the repository, and returns its path. Nightshift and its rivals get the same flags.
// They give the build of Nightshift that is deployed, which leaves out the embedded Temporal and its memory.
func (l *lab) build(folder string) (string, error) {
	program := filepath.Join(harness.Root(), ".tools", filepath.Base(folder)+"-production")
	build := exec.Command("go", "build", "-tags=production", "-ldflags=-s -w", "-o", program, ".")
	build.Dir = filepath.Join(harness.Root(), folder)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", folder, err, output)
	}
	return program, nil
}

func (l *lab) clear() {
	for _, undo := range slices.Backward(l.undo) {
		undo()
	}
	l.undo = nil
}

func (l *lab) close() {
	l.clear()
	l.server.CloseClientConnections()
	l.server.Close()
	_ = l.meter.db.Close(context.Background())
	l.stack.Close()
}

func (l *lab) count(n int) int { return max(int(float64(n)*l.scale), 1) }

func (l *lab) newName() string {
	l.named++
	return "bench" + strconv.Itoa(l.named)
}

// newNamespace registers a namespace, and returns its name and a client for it.
func (l *lab) newNamespace() (string, client.Client, error) {
	name := l.newName()
	temporal, err := client.Dial(client.Options{
		HostPort: l.stack.TemporalAddress, Namespace: name, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler)),
		ConnectionOptions: client.ConnectionOptions{GrpcCompression: &client.GrpcCompressionNone{}},
	})
	if err != nil {
		return "", nil, err
	}
	l.undo = append(l.undo, temporal.Close)
	_, err = temporal.WorkflowService().RegisterNamespace(context.Background(), &workflowservice.RegisterNamespaceRequest{
		Namespace: name, WorkflowExecutionRetentionPeriod: durationpb.New(24 * time.Hour),
	})
	return name, temporal, err
}

// newDatabase makes an empty database.
func (l *lab) newDatabase() (name, databaseURL string, err error) {
	address, err := url.Parse(l.stack.Env["DATABASE_URL"])
	if err != nil {
		return "", "", err
	}
	name = l.newName()
	err = postgres.CreateDatabase(context.Background(), address.String(), name)
	address.Path = "/" + name
	return name, address.String(), err
}

// installation is Nightshift with one project.
type installation struct {
	contestant
	harness.Account
	site        harness.Site
	api, worker *harness.Process
}

// roles lists the processes of a contestant. The last one serves the API.
func roles(apart bool) []string {
	if apart {
		return []string{"worker", "api"}
	}
	return []string{"serve"}
}

// install starts Nightshift as one `serve`, or as an `api` and a `worker`. Settings that are not in more keep their defaults.
func (l *lab) install(apart bool, more map[string]string) (*installation, error) {
	return l.installBuild("nightshift", l.program, apart, more)
}

func (l *lab) installBuild(name, program string, apart bool, more map[string]string) (*installation, error) {
	namespace, temporal, err := l.newNamespace()
	if err != nil {
		return nil, err
	}
	database, databaseURL, err := l.newDatabase()
	if err != nil {
		return nil, err
	}
	in := &installation{site: harness.Site{Stack: l.stack, Program: program, Env: map[string]string{
		"TEMPORAL_NAMESPACE": namespace, "DATABASE_URL": databaseURL, "OPENAI_BASE_URL": l.server.URL + "/v1", "NIGHTSHIFT_PUBLIC_URL": "",
	}}}
	var apiURL string
	var pids []int
	for _, role := range roles(apart) {
		in.site.Env["PGAPPNAME"] = role
		process, address, err := in.site.Join(role, more)
		if err != nil {
			return nil, err
		}
		l.undo = append(l.undo, func() { process.Stop(syscall.SIGKILL) })
		pids = append(pids, process.Pid())
		if in.api, apiURL = process, address; in.worker == nil {
			in.worker = process
		}
	}
	in.Account, err = l.account(in.site, apiURL, "/tool")
	in.contestant = l.rest(name, in.User, temporal)
	in.pids, in.database = pids, database
	return in, err
}

// account makes a project whose tool is served at a path of the peers.
func (l *lab) account(site harness.Site, apiURL, toolPath string) (harness.Account, error) {
	return site.Account(apiURL, harness.M{"instructions": instructions, "model": modelName, "max_steps": 200}, harness.M{
		"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters, "url": l.server.URL + toolPath, "timeout_seconds": 600,
	})
}
