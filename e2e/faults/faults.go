package main

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
	"time"
)

type fault struct {
	name   string
	strike func(*trial) error
	// calm says that the fault is an orderly one, and that the handlers behave meanwhile: no outcome may be unknown.
	calm bool
}

var faults = []fault{
	{name: "rolling-restart", strike: (*trial).rollingRestart, calm: true},
	{name: "kill-worker", strike: (*trial).killWorker},
	{name: "freeze-worker", strike: (*trial).freezeWorker},
	{name: "kill-api", strike: (*trial).killAPI},
	{name: "kill-temporal", strike: (*trial).killTemporal},
	{name: "crash-postgres", strike: (*trial).crashPostgres},
	{name: "kill-everything", strike: (*trial).killEverything},
}

func faultNames() (names []string) {
	for _, f := range faults {
		names = append(names, f.name)
	}
	return names
}

func (t *trial) rollingRestart() error {
	for _, n := range slices.Concat(t.workers, t.apis) {
		if code := n.Stop(syscall.SIGTERM); code != 0 {
			return fmt.Errorf("the %s exited with %d after SIGTERM:\n%s", n.role, code, n.Log())
		}
		if err := t.start(n); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) killWorker() error {
	victim := t.busiestWorker()
	victim.Stop(syscall.SIGKILL)
	t.awaitTakeover(victim)
	return t.start(victim)
}

// freezeWorker thaws its victim once others have done what it was about to do, which is when only the fence stops it.
func (t *trial) freezeWorker() error {
	victim := t.busiestWorker()
	victim.Signal(syscall.SIGSTOP)
	t.awaitTakeover(victim)
	time.Sleep(2 * time.Second)
	victim.Signal(syscall.SIGCONT)
	return nil
}

func (t *trial) killAPI() error {
	for _, n := range t.apis {
		n.Stop(syscall.SIGKILL)
		if err := t.start(n); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) killTemporal() error {
	t.site.Stack.Stop(syscall.SIGKILL)
	t.outage()
	return t.startTemporal()
}

func (t *trial) crashPostgres() error {
	if err := t.crashDatabase(); err != nil {
		return err
	}
	t.outage()
	return t.startDatabase()
}

func (t *trial) killEverything() error {
	nodes := slices.Concat(t.workers, t.apis)
	for _, n := range nodes {
		n.Stop(syscall.SIGKILL)
	}
	t.site.Stack.Stop(syscall.SIGKILL)
	err := errors.Join(t.crashDatabase(), t.startDatabase(), t.startTemporal())
	for _, n := range nodes {
		err = errors.Join(err, t.start(n))
	}
	return err
}

// outage is sometimes shorter than a heartbeat's time-out, and sometimes longer.
func (t *trial) outage() { time.Sleep(time.Duration(1+t.dice.IntN(16)) * time.Second) }

// busiestWorker waits for a worker to have a few jobs in hand, since a fault that hits none proves nothing.
func (t *trial) busiestWorker() (victim *node) {
	enough := time.Now().Add(3 * waveTime)
	eventually(func() bool {
		victim = slices.MaxFunc(t.workers, func(a, b *node) int { return len(t.heldBy(a.name)) - len(t.heldBy(b.name)) })
		return len(t.heldBy(victim.name)) >= min(1+t.jobs/20, 5) || time.Now().After(enough)
	})
	return victim
}

// awaitTakeover times how long the jobs of a worker that has just died go unheard of.
func (t *trial) awaitTakeover(victim *node) {
	died, orphans := time.Now(), t.heldBy(victim.name)
	var slowest time.Duration
	for _, j := range orphans {
		if !eventually(func() bool { return !j.resumed(died).IsZero() }) {
			t.report.breach("job %d never moved on after its worker died", j.n)
			return
		}
		slowest = max(slowest, j.resumed(died).Sub(died).Round(100*time.Millisecond))
	}
	t.log("  its %d jobs moved on within %s", len(orphans), slowest)
	t.report.takeovers += len(orphans)
	t.report.slowestTakeover = max(t.report.slowestTakeover, slowest)
}
