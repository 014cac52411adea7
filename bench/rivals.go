package main

import (
	"errors"
	"net/http"
	"os/exec"
	"path/filepath"

	"github.com/nightshift-agents/nightshift/bench/desk"
	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

// rival is what Nightshift is compared with.
type rival struct {
	// suffix ends the names of the rows.
	suffix      string
	description string
	// apart has both sides run an API process and a worker process, so that no workflow starts eagerly.
	apart bool
	start func(l *lab, apart bool) (contestant, error)
}

var (
	baseline      = rival{description: "an activity per call, tuned", start: (*lab).startBaseline}
	baselineApart = rival{suffix: "_apart", description: "an activity per call, tuned, also in two processes", apart: true, start: (*lab).startBaseline}
	aegra         = rival{suffix: "_aegra", description: "Aegra", start: (*lab).startAegra}
	dbos          = rival{suffix: "_dbos", description: "DBOS for Go", start: (*lab).startDBOS}
)

// pair starts Nightshift and a rival.
func (l *lab) pair(r rival) (ours, theirs contestant, err error) {
	if theirs, err = r.start(l, r.apart); err != nil {
		return ours, theirs, err
	}
	in, err := l.install(r.apart, nil)
	if err != nil {
		return ours, theirs, err
	}
	return in.contestant, theirs, nil
}

// field starts Nightshift, a rival, and the build that -beside names if it names one.
func (l *lab) field(r rival) ([]contestant, error) {
	ours, theirs, err := l.pair(r)
	if err != nil || l.beside == "" {
		return []contestant{ours, theirs}, err
	}
	other, err := l.installBuild(filepath.Base(l.beside), l.beside, r.apart, nil)
	if err != nil {
		return nil, err
	}
	return []contestant{ours, theirs, other.contestant}, nil
}

func (l *lab) startBaseline(apart bool) (contestant, error) {
	program, err := l.build("bench/baseline")
	if err != nil {
		return contestant{}, err
	}
	namespace, temporal, err := l.newNamespace()
	if err != nil {
		return contestant{}, err
	}
	var api rivalServer
	var pids []int
	for _, role := range roles(apart) {
		if api, err = l.startDesk(program, desk.Config{Role: role, Temporal: l.stack.TemporalAddress, Namespace: namespace}); err != nil {
			return contestant{}, err
		}
		pids = append(pids, api.pid)
	}
	c := l.rest("baseline", api.Caller, temporal)
	c.pids = pids
	return c, nil
}

func (l *lab) startDBOS(bool) (contestant, error) {
	program, err := l.build("bench/dbos")
	if err != nil {
		return contestant{}, err
	}
	database, databaseURL, err := l.newDatabase()
	if err != nil {
		return contestant{}, err
	}
	api, err := l.startDesk(program, desk.Config{DatabaseURL: databaseURL})
	c := l.rest("DBOS", api.Caller, nil)
	c.pids, c.database = []int{api.pid}, database
	return c, err
}

// rivalServer is one of a rival's processes.
type rivalServer struct {
	harness.Caller
	pid int
}

// startDesk runs a program that is built on package desk, with the benchmark's agent added to its config.
func (l *lab) startDesk(program string, config desk.Config) (rivalServer, error) {
	config.ModelURL, config.Model, config.Instructions = l.server.URL+"/v1", modelName, instructions
	config.Tool, config.ToolURL = tool, l.server.URL+"/tool"
	return l.startServer(func(at *port.Claim) *exec.Cmd {
		config.Listen = at.Address()
		cmd := exec.Command(program)
		cmd.Env = []string{desk.ConfigVariable + "=" + string(core.JSON(config))}
		return cmd
	})
}

// startServer runs a rival's server, and waits for it to answer GET /health.
func (l *lab) startServer(command func(*port.Claim) *exec.Cmd) (rivalServer, error) {
	claim, err := port.Free()
	if err != nil {
		return rivalServer{}, err
	}
	l.undo = append(l.undo, claim.Release)
	api := rivalServer{Caller: harness.Caller{URL: "http://" + claim.Address()}}
	process, err := harness.Launch(l.stack.Dir, "rival", command(claim))
	if err != nil {
		return api, err
	}
	l.undo, api.pid = append(l.undo, process.End), process.Pid()
	if err := until(func() bool { _, err := api.Call(http.MethodGet, "/health", nil); return err == nil || process.Exited() }); err != nil || process.Exited() {
		return api, errors.New("a rival's server did not start:\n" + process.Log())
	}
	return api, nil
}
