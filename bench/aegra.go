package main

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync/atomic"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

// startAegra runs the open LangGraph server once for each core, since one Python process can use only one.
// Its clock stops when the run returns, and Nightshift's only when the callback arrives.
func (l *lab) startAegra(bool) (contestant, error) {
	if l.python == "" {
		return contestant{}, errors.New("give -python a Python 3.12 or later that has bench/aegra/requirements.txt installed")
	}
	database, databaseURL, err := l.newDatabase()
	if err != nil {
		return contestant{}, err
	}
	python, err := filepath.Abs(l.python)
	if err != nil {
		return contestant{}, err
	}
	servers := make([]rivalServer, runtime.NumCPU())
	var pids []int
	for i := range servers {
		servers[i], err = l.startServer(func(at *port.Claim) *exec.Cmd {
			cmd := exec.Command(python, "-m", "uvicorn", "aegra_api.main:app", "--host", port.Host, "--port", strconv.Itoa(at.Number), "--no-access-log")
			cmd.Dir = filepath.Join(harness.Root(), "bench", "aegra")
			cmd.Env = []string{
				"DATABASE_URL=" + databaseURL, "ENV_MODE=PRODUCTION", "LOG_LEVEL=WARNING", "OTEL_TARGETS=", "LANGSMITH_TRACING=false",
				"HOME=" + l.stack.Dir, "PYTHONPYCACHEPREFIX=" + filepath.Join(l.stack.Dir, "pycache"),
				"BENCH_PEERS=" + l.server.URL, "BENCH_INSTRUCTIONS=" + instructions, "BENCH_TOOL=" + string(core.JSON(tool)),
			}
			return cmd
		})
		if err != nil {
			return contestant{}, err
		}
		pids = append(pids, servers[i].pid)
	}
	var turn atomic.Int64
	return contestant{name: "Aegra", pids: pids, database: database, submit: func(t task) (ticket, error) {
		state, err := servers[int(turn.Add(1))%len(servers)].Call(http.MethodPost, "/threads/"+core.NewID().String()+"/runs/wait", harness.M{
			"assistant_id": "desk", "input": harness.M{"messages": []harness.M{{"role": "user", "content": t.query()}}},
		})
		if err == nil && state.Get("messages|@reverse|0.content").Str != t.answer() {
			err = fmt.Errorf("a run on Aegra ended with %s", state.Raw)
		}
		return ticket{await: func() error { return nil }}, err
	}}, nil
}
