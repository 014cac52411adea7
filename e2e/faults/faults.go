package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

type fault struct {
	name   string
	strike func(*trial, *wave) error
	// prepare, if set, runs before the wave is submitted.
	prepare func(*trial) error
	// calm says that the fault must lose nothing. The handlers behave meanwhile, so no outcome may be unknown.
	calm bool
	// longCalls keeps model and tool calls open through the fault. The model behaves too, so none of its calls may be repeated.
	longCalls bool
}

var faults = []fault{
	{name: "rolling-restart", strike: (*trial).rollingRestart, calm: true},
	{name: "pause-temporal", strike: (*trial).pauseTemporal, calm: true, longCalls: true},
	{name: "kill-worker", strike: (*trial).killWorker},
	{name: "freeze-worker", strike: (*trial).freezeWorker},
	{name: "kill-api", strike: (*trial).killAPI},
	{name: "restart-app", strike: (*trial).restartApp},
	{name: "kill-temporal", strike: (*trial).killTemporal},
	{name: "lose-temporal", strike: (*trial).loseTemporal},
	{name: "crash-postgres", strike: (*trial).crashPostgres},
	{name: "promote-standby", strike: (*trial).promoteStandby, prepare: (*trial).startStandby},
	{name: "kill-pgbouncer", strike: (*trial).killPgBouncer, prepare: (*trial).moveBehindPgBouncer},
	{name: "kill-everything", strike: (*trial).killEverything},
	{name: "restore-dump", strike: (*trial).restoreDump},
	{name: "restore-snapshot", strike: (*trial).restoreSnapshot},
}

func faultNames() (names []string) {
	for _, f := range faults {
		names = append(names, f.name)
	}
	return names
}

func (t *trial) rollingRestart(*wave) error {
	for _, n := range t.nodes() {
		if code := n.Stop(syscall.SIGTERM); code != 0 {
			return fmt.Errorf("the %s exited with %d after SIGTERM:\n%s", n.role, code, n.Log())
		}
		if err := t.start(n); err != nil {
			return err
		}
	}
	return nil
}

// pauseTemporal freezes Temporal while the workers stay healthy. Its connections stay open, and nothing on them is answered.
func (t *trial) pauseTemporal(w *wave) error {
	eventually(func() bool { return w.open.Load() > 0 })
	t.site.Stack.Signal(syscall.SIGSTOP)
	t.report.longCalls += int(w.open.Load())
	time.Sleep(t.pause / 2)
	close(w.halfway)
	time.Sleep(t.pause / 2)
	t.site.Stack.Signal(syscall.SIGCONT)
	time.Sleep(2 * time.Second) // Temporal fires its overdue time-outs while the calls are still open.
	close(w.over)
	return nil
}

func (t *trial) killWorker(*wave) error {
	victim := t.busiestWorker()
	victim.Stop(syscall.SIGKILL)
	t.awaitTakeover(victim)
	return t.start(victim)
}

// freezeWorker lets its victim go on once another worker has done what the victim was about to do.
func (t *trial) freezeWorker(*wave) error {
	victim := t.busiestWorker()
	victim.Signal(syscall.SIGSTOP)
	t.awaitTakeover(victim)
	time.Sleep(2 * time.Second)
	victim.Signal(syscall.SIGCONT)
	return nil
}

func (t *trial) killAPI(*wave) error {
	for _, n := range t.apis {
		n.Stop(syscall.SIGKILL)
		if err := t.start(n); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) killTemporal(*wave) error {
	t.site.Stack.Stop(syscall.SIGKILL)
	t.outage()
	return t.startTemporal()
}

// loseTemporal replaces Temporal by an empty one at the same address, while the processes keep running.
func (t *trial) loseTemporal(*wave) error {
	stack := t.site.Stack
	stack.Stop(syscall.SIGKILL)
	// The files are moved and not deleted, because their PostgreSQL may still be shutting down.
	if err := os.Rename(filepath.Join(stack.Dir, "data", "postgres"), filepath.Join(stack.Dir, "lost-"+core.NewID().String())); err != nil {
		return err
	}
	return t.startTemporal()
}

func (t *trial) crashPostgres(*wave) error {
	return t.withDatabaseDown(func() error { t.outage(); return nil })
}

func (t *trial) killEverything(*wave) error {
	t.killNodes()
	t.site.Stack.Stop(syscall.SIGKILL)
	if err := t.withDatabaseDown(t.startTemporal); err != nil {
		return err
	}
	return t.startNodes()
}

// outage is sometimes shorter than a worker's lease, and sometimes longer.
func (t *trial) outage() { time.Sleep(time.Duration(1+t.dice.IntN(16)) * time.Second) }

// busiestWorker waits for a worker to have a few jobs in hand, since a fault that hits none proves nothing.
func (t *trial) busiestWorker() (victim *node) {
	within(3*waveTime, func() bool {
		victim = slices.MaxFunc(t.workers, func(a, b *node) int { return len(t.runningOn(a.name)) - len(t.runningOn(b.name)) })
		return len(t.runningOn(victim.name)) >= min(1+t.jobs/20, 5)
	})
	return victim
}

// awaitTakeover measures how long it takes until the peers hear of each job of a worker that has just died.
func (t *trial) awaitTakeover(victim *node) {
	died, orphans := time.Now(), t.runningOn(victim.name)
	var slowest time.Duration
	for _, j := range orphans {
		if !eventually(func() bool { return !j.resumed(died).IsZero() }) {
			t.report.breach(j, "it never moved on after its worker died")
			return
		}
		slowest = max(slowest, j.resumed(died).Sub(died).Round(100*time.Millisecond))
	}
	t.log("  its %d jobs moved on within %s", len(orphans), slowest)
	t.report.takeovers += len(orphans)
	t.report.slowestTakeover = max(t.report.slowestTakeover, slowest)
}
