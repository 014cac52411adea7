package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/bench/desk"
	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// patience is how long anything may take before the benchmark gives up.
const patience = 15 * time.Minute

// contestant is something that runs jobs.
type contestant struct {
	name     string
	submit   func(task) (ticket, error)
	temporal client.Client
	// pids are its processes, and database is the name of its own database, if it has one.
	pids     []int
	database string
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
		accepted, err := api.Call(http.MethodPost, "/v1/agents/desk", desk.Job{
			Query: t.query(), CallbackURL: l.server.URL + "/callback/" + key, CallbackSecret: "a-callback-secret",
		})
		return ticket{accepted.Get("job_id").Str, func() error { return awaitAnswer(name, t, arrived) }}, err
	}}
}

// awaitAnswer waits for a job's callback, which must have the task's answer. The name says whose job it is.
func awaitAnswer(name string, t task, arrived <-chan gjson.Result) error {
	select {
	case body := <-arrived:
		if body.Get("result.text").Str != t.answer() {
			return fmt.Errorf("a job of %s ended with %s", name, body.Raw)
		}
		return nil
	case <-time.After(patience):
		return fmt.Errorf("a job of %s sent no callback", name)
	}
}
