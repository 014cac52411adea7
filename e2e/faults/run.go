package main

import (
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

// waveTime is how long the submits around one fault are spread over. The fault strikes in its second half.
const waveTime = 4 * time.Second

type options struct {
	seed         uint64
	jobs, rounds int
	only         string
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
	callbackURL string
	report      report
}

func run(opts options) (report, error) {
	t := &trial{options: opts, world: &world{seed: opts.seed}, dice: rand.New(rand.NewPCG(opts.seed, 0))}
	plan := t.plan()
	if len(plan) == 0 || opts.jobs < len(plan) {
		return t.report, fmt.Errorf("give at least one round, a job for each fault, and to -only one of %s", strings.Join(faultNames(), ", "))
	}
	for n := range opts.jobs {
		t.ledger = append(t.ledger, &job{n: n, calm: plan[n*len(plan)/opts.jobs].calm, asked: map[int]int{}, calls: map[int][]string{}, told: map[int]string{}})
	}
	peers := httptest.NewServer(t.handler())
	defer func() { peers.CloseClientConnections(); peers.Close() }()
	var err error
	if t.cluster, err = startCluster(opts.unfenced); err != nil {
		return t.report, err
	}
	defer t.close()
	t.callbackURL = peers.URL + "/callback"
	agent := harness.M{"instructions": "Do as asked.", "model": "openai/" + t.site.Stack.Model(t.model)}
	if t.account, err = t.site.Account(t.apis[0].url, agent, tools(peers.URL+"/tool")...); err != nil {
		return t.report, err
	}

	for i, f := range plan {
		wave := slices.DeleteFunc(slices.Clone(t.ledger), func(j *job) bool { return j.n*len(plan)/opts.jobs != i })
		t.log("%d/%d: %s, amid %d jobs", i+1, len(plan), f.name, len(wave))
		if err := t.endure(f, wave); err != nil {
			return t.report, fmt.Errorf("%s: %w", f.name, err)
		}
	}
	t.log("waiting for the last jobs and callbacks")
	t.settle(t.ledger)
	t.report.faults = len(plan)
	for _, j := range t.ledger {
		t.report.check(j, t.refusals(j))
	}
	return t.report, nil
}

// plan puts the calm faults first, so that no other fault's aftermath is blamed on them.
func (t *trial) plan() []fault {
	var calm, rough []fault
	for _, f := range slices.Repeat(faults, max(t.rounds, 0)) {
		switch {
		case t.only != "" && t.only != f.name:
		case f.calm:
			calm = append(calm, f)
		default:
			rough = append(rough, f)
		}
	}
	t.dice.Shuffle(len(rough), func(a, b int) { rough[a], rough[b] = rough[b], rough[a] })
	return append(calm, rough...)
}

func (t *trial) endure(f fault, wave []*job) error {
	var submits errgroup.Group
	for i, j := range wave {
		submits.Go(func() error {
			time.Sleep(waveTime * time.Duration(i) / time.Duration(len(wave)))
			return t.submit(j)
		})
	}
	time.Sleep(waveTime/2 + time.Duration(t.dice.Int64N(int64(waveTime/4))))
	err := errors.Join(f.strike(t), submits.Wait())
	if f.calm {
		t.settle(wave)
	}
	return err
}

// submit repeats a request under one Idempotency-Key until some API process accepts it.
func (t *trial) submit(j *job) (err error) {
	n := strconv.Itoa(j.n)
	user, try := t.account.User.With("Idempotency-Key", n), j.n
	body := harness.M{"query": n, "callback_url": t.callbackURL, "callback_secret": "a-callback-secret", "metadata": harness.M{"n": j.n}}
	eventually(func() bool {
		try++
		user.URL = t.apis[try%len(t.apis)].url
		accepted, refusal := user.Call(http.MethodPost, "/v1/agents/desk", body)
		j.id, err = accepted.Get("job_id").Str, refusal
		return err == nil
	})
	return err
}

// settle waits until Nightshift says that it owes the jobs nothing more, or has had long enough.
func (t *trial) settle(jobs []*job) {
	eventually(func() bool {
		for ; len(jobs) > 0; jobs = jobs[1:] {
			j := jobs[0]
			j.polled, _ = t.account.User.Call(http.MethodGet, "/v1/agents/jobs/"+j.id, nil)
			if status := j.polled.Get("callback.status").Str; status == "" || status == "pending" {
				return false
			}
		}
		return true
	})
	for _, j := range jobs {
		j.polled, _ = t.account.User.Call(http.MethodGet, "/v1/agents/jobs/"+j.id, nil)
	}
}

// eventually reports whether a condition was met within the harness's patience.
func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(harness.Patience); !condition(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
