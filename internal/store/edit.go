package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Edit collects what one change to a project's definitions has read, and what it will write.
type Edit struct {
	store  *Store
	by     core.Caller
	reads  []read
	writes []func(*pgx.Batch)
	// checks run under the lock, once the reads are confirmed.
	checks []func(context.Context, pgx.Tx) error

	// The writes take these away from open jobs.
	narrowed     []uuid.UUID
	withdrawn    map[core.Failure][]uuid.UUID
	removedTools []removedTool
	// Effects is set once the edit has been stored.
	Effects Effects
}

// read is a query that an edit depends on, with a hash of the rows that it returned.
type read struct {
	sql  string
	args []any
	hash []byte
}

// Table is where an edit reads and writes one kind of definition. Its writes are only queued.
type Table[T any] interface {
	// Named returns the definitions that have one of some names, and perhaps others. A schedule or a trigger is also named by its id.
	Named(ctx context.Context, e *Edit, names []string) ([]T, error)
	// Every returns all of the project's definitions, oldest first.
	Every(ctx context.Context, e *Edit) ([]T, error)
	Save(e *Edit, doc T)
	Remove(e *Edit, doc T)
	// Audit names an action on a definition in the audit log.
	Audit(e *Edit, doc T, verb string)
}

// errChangedMeanwhile rolls back an edit whose reads are out of date.
var errChangedMeanwhile = errors.New("the definitions have changed")

// An edit gives up once it has been tried minAttempts times and for editPatience. Quick edits that take turns at one
// row each need many attempts, and a slow one needs long for a few.
const (
	minAttempts  = 5
	editPatience = 10 * time.Second
)

var errKeepsChanging = &core.Error{
	Kind: core.Conflict, RetryAfter: time.Second,
	Message: "nothing was changed, because other requests keep changing the definitions that this one depends on: try again",
}

// EditDefinitions is the one way to change a project's definitions. plan runs outside any transaction, so it may be
// slow. Its writes are then stored together, under the project's lock, if all that it read is still the same.
// Otherwise plan runs again, and in the end the edit gives up with Conflict. A refusal is confirmed in the same way, so it
// never rests on half of another edit.
func (s *Store) EditDefinitions(ctx context.Context, by core.Caller, plan func(*Edit) error) error {
	return s.editUntil(ctx, time.Now().Add(editPatience), by, plan)
}

func (s *Store) editUntil(ctx context.Context, deadline time.Time, by core.Caller, plan func(*Edit) error) error {
	for attempts := 0; attempts < minAttempts || time.Now().Before(deadline); attempts++ {
		e := &Edit{store: s, by: by}
		refusal := plan(e)
		if refusal != nil {
			if e.writes, e.checks = nil, nil; core.KindOf(refusal) == "" {
				return refusal
			}
		}
		// One query sees one moment, so it needs no confirming.
		if len(e.writes) == 0 && len(e.reads) <= 1 {
			return refusal
		}
		if err := s.transact(ctx, func(tx pgx.Tx) error { return e.commit(ctx, tx) }); !errors.Is(err, errChangedMeanwhile) {
			return cmp.Or(err, refusal)
		}
	}
	return errKeepsChanging
}

func (e *Edit) commit(ctx context.Context, tx pgx.Tx) error {
	if _, err := scanID(tx.QueryRow(ctx, "SELECT id FROM projects WHERE id = $1 FOR NO KEY UPDATE", e.by.ProjectID)); err != nil {
		return missingProject(err)
	}
	for _, r := range e.reads {
		hash, err := r.run(ctx, tx, func(pgx.Row) error { return nil })
		if err != nil {
			return err
		}
		if !bytes.Equal(hash, r.hash) {
			return errChangedMeanwhile
		}
	}
	for _, check := range e.checks {
		if err := check(ctx, tx); err != nil {
			return err
		}
	}
	batch := &pgx.Batch{}
	for _, write := range e.writes {
		write(batch)
	}
	if err := tx.SendBatch(ctx, batch).Close(); err != nil || len(e.writes) == 0 {
		return err
	}
	return e.applyToJobs(ctx, tx)
}

// run calls each for every row, and returns a hash of them all.
func (r read) run(ctx context.Context, db querier, each func(pgx.Row) error) ([]byte, error) {
	rows, _ := db.Query(ctx, r.sql, r.args...) // the error comes back through rows
	defer rows.Close()
	hash := sha256.New()
	for rows.Next() {
		for _, column := range rows.RawValues() {
			sum := sha256.Sum256(column)
			hash.Write(sum[:])
		}
		if err := each(rows); err != nil {
			return nil, err
		}
	}
	return hash.Sum(nil), rows.Err()
}

// readFor runs a query that the edit then depends on. Its rows must have a fixed order, and $1 is the project.
func readFor[T any](ctx context.Context, e *Edit, scan scanner[T], sql string, args ...any) (found []T, err error) {
	r := read{sql: sql, args: append([]any{e.by.ProjectID}, args...)}
	r.hash, err = r.run(ctx, e.store.pool, func(row pgx.Row) error {
		item, err := scan(row)
		found = append(found, item)
		return err
	})
	e.reads = append(e.reads, r)
	return found, err
}

// Unconfirmed runs reads that the edit does not depend on, so that it need not start again if their rows change.
func (e *Edit) Unconfirmed(reads func() error) error {
	defer func(before []read) { e.reads = before }(e.reads)
	return reads()
}

// queue adds a statement to the edit's transaction.
func (e *Edit) queue(sql string, args ...any) {
	e.writes = append(e.writes, func(batch *pgx.Batch) { batch.Queue(sql, args...) })
}

func (e *Edit) audit(action, target string) {
	e.queue(insertAudit, auditRow(e.by, core.AuditEntry{Action: action, Target: target})...)
}
