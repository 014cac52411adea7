package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// restoreDump loses every process and the database, and then loads a dump as docs/operations.md says.
func (t *trial) restoreDump(w *wave) error {
	dump := filepath.Join(t.site.Stack.Dir, "backup.dump")
	err := t.backUp(w, func() error {
		return command("pg_dump", "--format=custom", "--file", dump, t.database.URL(databaseName))
	})
	if err != nil {
		return err
	}
	t.killNodes()
	if err := command("pg_restore", "--create", "--clean", "--if-exists", "--dbname", t.database.URL("postgres"), dump); err != nil {
		return err
	}
	return t.startNodes()
}

// restoreSnapshot puts a copy of the database's files back while every process keeps running.
func (t *trial) restoreSnapshot(w *wave) error {
	data, snapshot := filepath.Join(t.databaseDir(), "data"), filepath.Join(t.site.Stack.Dir, "snapshot")
	err := t.backUp(w, func() error {
		return t.withDatabaseDown(func() error { return command("cp", "-a", data, snapshot) })
	})
	if err != nil {
		return err
	}
	began := time.Now()
	err = t.withDatabaseDown(func() error {
		if err := os.RemoveAll(data); err != nil {
			return err
		}
		return os.Rename(snapshot, data)
	})
	if err != nil {
		return err
	}
	// A job that is accepted before a worker notices the restore is held too, so the next wave waits for that.
	within(30*time.Second, func() bool { return t.restoredSince(began) })
	return nil
}

// restoredSince reports whether Nightshift has recorded a restore since the moment.
func (t *trial) restoredSince(moment time.Time) (recorded bool) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, t.database.URL(databaseName))
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close(ctx) }()
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM continuity WHERE restored_at > $1)", moment).Scan(&recorded)
	return err == nil && recorded
}

// backUp takes a backup, and returns once the jobs have had side effects that it knows nothing of.
// It waits for the wave's submits first, because a job that is accepted after a backup is lost with the restore.
func (t *trial) backUp(w *wave, take func() error) error {
	<-w.submitted
	for _, j := range t.ledger[:w.jobs[len(w.jobs)-1].n+1] {
		if !t.settled(j) {
			j.mu.Lock()
			j.restored = true
			j.mu.Unlock()
		}
	}
	if err := take(); err != nil {
		return err
	}
	time.Sleep(250 * time.Millisecond) // The calls that the backup knows of arrive.
	before := t.sideEffects.Load()
	within(3*waveTime, func() bool { return t.sideEffects.Load()-before > int64(len(w.jobs)/4) })
	t.log("  the backup lacks at least %d side effects", t.sideEffects.Load()-before)
	return nil
}

// operate is the person who decides held calls, until ctx ends. They approve a call unless the handler's own records show that it has acted on it.
func (t *trial) operate(ctx context.Context) {
	for core.Sleep(ctx, 250*time.Millisecond) == nil {
		// A request that fails during an outage is made again in the next round.
		approvals, _ := t.account.Owner.Call(http.MethodGet, "/v1/approvals", nil)
		for _, held := range approvals.Get("data").Array() {
			// A follow-up that a restore may have lost does no harm twice.
			approved := held.Get("tool").Str == scheduleFollowUp || t.ledger[held.Get("arguments.n").Int()].decide(held)
			route := "/v1/agents/jobs/" + held.Get("job_id").Str + "/approvals/" + held.Get("call_id").Str
			_, _ = t.account.Owner.Call(http.MethodPost, route, harness.M{"approved": approved})
		}
	}
}

func (j *job) decide(approval gjson.Result) (approved bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	approved = !anyActed(j.calls[int(approval.Get("arguments.step").Int())])
	j.held[approval.Get("call_id").Str] = decision{approval.Get("reason").Str, approved}
	return approved
}

func command(name string, args ...string) error {
	if output, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, output)
	}
	return nil
}
