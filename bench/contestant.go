package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/bench/baseline"
	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

// patience is how long anything may take before the benchmark gives up.
const patience = 10 * time.Minute

// contestant is something that runs jobs.
type contestant struct {
	name     string
	submit   func(task) (ticket, error)
	temporal client.Client
}

// ticket is an accepted job. await returns once the job's right answer has arrived.
type ticket struct {
	id    string
	await func() error
}

func (c contestant) run(t task) error {
	job, err := c.submit(t)
	if err != nil {
		return err
	}
	return job.await()
}

// rest is a contestant that takes a job by POST and reports it by callback.
func (l *lab) rest(name string, api harness.Caller, temporal client.Client) contestant {
	return contestant{name: name, temporal: temporal, submit: func(t task) (ticket, error) {
		key, arrived := l.expect()
		accepted, err := api.Call(http.MethodPost, "/v1/agents/desk", baseline.Job{
			Query: t.query(), CallbackURL: l.server.URL + "/callback/" + key, CallbackSecret: "a-callback-secret",
		})
		return ticket{accepted.Get("job_id").Str, func() error {
			select {
			case body := <-arrived:
				if body.Get("result.text").Str != t.answer() {
					return fmt.Errorf("a job of %s ended with %s", name, body.Raw)
				}
				return nil
			case <-time.After(patience):
				return fmt.Errorf("a job of %s sent no callback", name)
			}
		}}, err
	}}
}

// baselineVariable turns this program into the baseline, which so gets a process of its own as Nightshift does.
const baselineVariable = "NIGHTSHIFT_BENCH_BASELINE"

func becomeBaselineIfAsked() {
	settings := os.Getenv(baselineVariable)
	if settings == "" {
		return
	}
	var config baseline.Config
	if err := json.Unmarshal([]byte(settings), &config); err != nil {
		log.Fatal(err)
	}
	log.Fatal(baseline.Serve(config))
}

func (l *lab) startBaseline() (contestant, error) {
	namespace, temporal, err := l.newNamespace()
	if err != nil {
		return contestant{}, err
	}
	self, err := os.Executable()
	if err != nil {
		return contestant{}, err
	}
	api, err := l.startServer(func(at *port.Claim) *exec.Cmd {
		cmd := exec.Command(self)
		cmd.Env = []string{baselineVariable + "=" + string(core.JSON(baseline.Config{
			Listen: at.Address(), Temporal: l.stack.TemporalAddress, Namespace: namespace,
			ModelURL: l.server.URL + "/v1", Model: modelName, Instructions: instructions, Tool: tool, ToolURL: l.server.URL + "/tool",
		}))}
		return cmd
	})
	return l.rest("baseline", api, temporal), err
}

// startServer runs another contestant's server, and waits for it to answer GET /health.
func (l *lab) startServer(command func(*port.Claim) *exec.Cmd) (harness.Caller, error) {
	claim, err := port.Free()
	if err != nil {
		return harness.Caller{}, err
	}
	l.undo = append(l.undo, claim.Release)
	api := harness.Caller{URL: "http://" + claim.Address()}
	process, err := harness.Launch(l.stack.Dir, "contestant", command(claim))
	if err != nil {
		return api, err
	}
	l.undo = append(l.undo, process.End)
	if err := until(func() bool { _, err := api.Call(http.MethodGet, "/health", nil); return err == nil || process.Exited() }); err != nil || process.Exited() {
		return api, errors.New("a contestant's server did not start:\n" + process.Log())
	}
	return api, nil
}
