package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

type options struct {
	seed         uint64
	jobs, rounds int
	only         []string
	pause        time.Duration
	unfenced     bool
	log          func(format string, args ...any)
}

// trial is one run: a cluster, the world around it, and a wave of jobs for each fault.
type trial struct {
	*cluster
	*world
	options
	dice        *rand.Rand
	account     harness.Account
	app         *app
	callbackURL string
	report      report
}

func run(opts options) (report, error) {
	t := &trial{options: opts, world: &world{seed: opts.seed}, dice: rand.New(rand.NewPCG(opts.seed, 0)), report: report{waits: map[wait]int{}}}
	waves, err := t.plan()
	if err != nil {
		return t.report, err
	}
	peers := httptest.NewServer(t.handler())
	defer func() { peers.CloseClientConnections(); peers.Close() }()
	if t.app, err = startApp(t.handler()); err != nil {
		return t.report, err
	}
	defer func() { t.app.stop(); t.app.Release() }()
	if t.cluster, err = startCluster(opts.unfenced); err != nil {
		return t.report, err
	}
	defer t.close()
	if err := t.setUpProject(peers.URL); err != nil {
		return t.report, err
	}

	ctx, stopOperator := context.WithCancel(context.Background())
	defer stopOperator()
	go t.operate(ctx)

	for i, w := range waves {
		t.log("%d/%d: %s, amid %d jobs", i+1, len(waves), w.name, len(w.jobs))
		if err := t.endure(w); err != nil {
			return t.report, fmt.Errorf("%s: %w", w.name, err)
		}
	}
	t.log("waiting for the last jobs and callbacks")
	t.settle(t.ledger, t.settled)
	t.settle(t.ledger, (*job).waitsAreOver)
	t.report.faults = len(waves)
	for _, j := range t.ledger {
		t.report.check(j, t.refusals(j))
	}
	return t.report, nil
}

func (t *trial) setUpProject(receiverURL string) (err error) {
	t.callbackURL = receiverURL + "/callback"
	agent := harness.M{"instructions": "Do as asked.", "model": "openai/" + t.site.Stack.Model(t.model)}
	if t.account, err = t.site.Account(t.apis[0].url, agent, tools("http://"+t.app.Address()+"/tool")...); err != nil {
		return err
	}
	if _, err := t.account.Owner.Call(http.MethodPut, t.account.Base+"/webhook", harness.M{"url": receiverURL + "/events"}); err != nil {
		return err
	}
	t.account.User, err = t.account.As("user-1", "follow_ups")
	return err
}

// plan orders the faults and shares the jobs among them. The calm faults come first, so that no other fault's aftermath is blamed on them.
func (t *trial) plan() ([]*wave, error) {
	for _, name := range t.only {
		if !slices.Contains(faultNames(), name) {
			return nil, fmt.Errorf("there is no fault %q: give -only some of %s", name, strings.Join(faultNames(), ","))
		}
	}
	var calm, rough []*wave
	for _, f := range slices.Repeat(faults, max(t.rounds, 0)) {
		switch {
		case t.only != nil && !slices.Contains(t.only, f.name):
		case f.calm:
			calm = append(calm, newWave(f))
		default:
			rough = append(rough, newWave(f))
		}
	}
	t.dice.Shuffle(len(rough), func(a, b int) { rough[a], rough[b] = rough[b], rough[a] })
	waves := slices.Concat(calm, rough)
	if len(waves) == 0 || t.jobs < len(waves) {
		return nil, errors.New("give at least one round, and a job for each fault")
	}
	for n := range t.jobs {
		w := waves[n*len(waves)/t.jobs]
		j := newJob(n, w)
		t.ledger, w.jobs = append(t.ledger, j), append(w.jobs, j)
	}
	return waves, nil
}

// endure submits a wave's jobs and has its fault strike among them.
func (t *trial) endure(w *wave) error {
	if w.prepare != nil {
		if err := w.prepare(t); err != nil {
			return err
		}
	}
	var submits errgroup.Group
	for i, j := range w.jobs {
		submits.Go(func() error {
			time.Sleep(waveTime * time.Duration(i) / time.Duration(len(w.jobs)))
			return t.submit(j)
		})
	}
	go func() {
		_ = submits.Wait() // The error is reported below.
		close(w.submitted)
	}()
	time.Sleep(waveTime/2 + time.Duration(t.dice.Int64N(int64(waveTime/4))))
	err := errors.Join(w.strike(t, w), submits.Wait())
	if w.calm {
		t.settle(w.jobs, t.settled)
	}
	return err
}

// submit repeats a request under one Idempotency-Key until some API process accepts it.
func (t *trial) submit(j *job) (err error) {
	n := strconv.Itoa(j.n)
	user, try := t.account.User.With("Idempotency-Key", n), j.n
	body := harness.M{"query": n, "callback_url": t.callbackURL, "callback_secret": "a-callback-secret", "metadata": harness.M{"n": j.n}}
	if j.wait == runsLater {
		j.runAt = time.Now().Add(time.Duration(1+t.roll(j, forRunAt, 0, 0).IntN(12)) * time.Second).Truncate(time.Second)
		body["run_at"] = j.runAt
	}
	eventually(func() bool {
		try++
		user.URL = t.apis[try%len(t.apis)].url
		accepted, refusal := user.Call(http.MethodPost, "/v1/agents/desk", body)
		j.id, err = accepted.Get("job_id").Str, refusal
		return err == nil
	})
	t.byID.Store(j.id, j)
	return err
}

// settle waits until the jobs are done, or have had long enough.
func (t *trial) settle(jobs []*job, done func(*job) bool) {
	open, limit := slices.Clone(jobs), harness.Patience
	if t.unfenced {
		limit = 20 * time.Second // Without the fence a stale run can reopen a job, which then never settles.
	}
	within(limit, func() bool {
		open = slices.DeleteFunc(open, done)
		return len(open) == 0
	})
}

// settled polls a job, and reports whether Nightshift says that it owes the job nothing more.
func (t *trial) settled(j *job) bool {
	j.polled, _ = t.account.User.Call(http.MethodGet, "/v1/agents/jobs/"+j.id, nil)
	status := j.polled.Get("callback.status").Str
	return status != "" && status != "pending"
}

// eventually reports whether a condition was met within the harness's patience.
func eventually(condition func() bool) bool { return within(harness.Patience, condition) }

func within(limit time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(limit); !condition(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
