package store

import (
	"context"
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// where builds a WHERE clause from only the filters that are set, so that PostgreSQL can pick the best index for them.
type where struct {
	clauses []string
	args    []any
}

func inProject(project uuid.UUID) *where { return new(where).and("project_id = ?", project) }

// ownedBy selects the rows of a key's whole project, or those of a token's own subject in its own tenant.
func ownedBy(caller core.Caller) *where {
	w := inProject(caller.ProjectID)
	if token := caller.Token; token != nil {
		w.and("subject = ? AND coalesce(tenant_id, '') = ?", token.Subject, token.TenantID)
	}
	return w
}

// visibleTo selects the jobs or sessions that a caller may see. A token sees none that is hidden.
func visibleTo(caller core.Caller) *where {
	if caller.Token == nil {
		return ownedBy(caller)
	}
	return ownedBy(caller).and("visibility <> 'hidden'")
}

// filesVisibleTo selects the files that a caller may see. A token sees none that only hidden jobs use.
func filesVisibleTo(caller core.Caller) *where {
	if caller.Token == nil {
		return ownedBy(caller)
	}
	return ownedBy(caller).and(`(expires_at IS NOT NULL OR EXISTS (
		SELECT FROM file_uses JOIN jobs ON jobs.id = job_id WHERE file_id = files.id AND visibility <> 'hidden'))`)
}

// and adds a clause in which each ? stands for the next argument.
func (w *where) and(clause string, args ...any) *where {
	for _, arg := range args {
		w.args = append(w.args, arg)
		clause = strings.Replace(clause, "?", "$"+strconv.Itoa(len(w.args)), 1)
	}
	w.clauses = append(w.clauses, clause)
	return w
}

// equal adds a filter on a column if value is not its type's zero.
func equal[T comparable](w *where, column string, value T) {
	if core.NonZero(value) != nil {
		w.and(column+" = ?", value)
	}
}

// inTreeOf selects a job with its subagents and theirs, unless the job is uuid.Nil.
func (w *where) inTreeOf(job uuid.UUID) *where {
	if job == uuid.Nil {
		return w
	}
	return w.and("(jobs.id = ? OR jobs.parent_id = ? OR jobs.parent_id IS NOT NULL AND jobs.root_id = ?)", job, job, job)
}

// during selects rows by creation time. It also bounds the id, because the indexes are on ids and not on times. An id
// is a UUIDv7 whose timestamp is within idSlack of its row's created_at.
func (w *where) during(p core.Period) *where {
	const idSlack = time.Minute
	if !p.Since.IsZero() {
		w.and("id >= ? AND created_at >= ?", firstID(p.Since.Add(-idSlack)), p.Since)
	}
	if !p.Until.IsZero() {
		w.and("id < ? AND created_at < ?", firstID(p.Until.Add(idSlack)), p.Until)
	}
	return w
}

// firstID is the lowest UUIDv7 of a millisecond.
func firstID(t time.Time) (id uuid.UUID) {
	binary.BigEndian.PutUint64(id[:], uint64(max(t.UnixMilli(), 0))<<16)
	return id
}

func (w *where) String() string { return " WHERE " + strings.Join(w.clauses, " AND ") }

type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

type scanner[T any] func(pgx.Row) (T, error)

func all[T any](ctx context.Context, db querier, scan scanner[T], sql string, args ...any) ([]T, error) {
	rows, _ := db.Query(ctx, sql, args...) // the error comes back through rows
	return collect(rows, scan)
}

func collect[T any](rows pgx.Rows, scan scanner[T]) ([]T, error) {
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (T, error) { return scan(row) })
}

func scanValue[T any](row pgx.Row) (value T, err error) {
	err = row.Scan(&value)
	return value, err
}

func scanID(row pgx.Row) (uuid.UUID, error) { return scanValue[uuid.UUID](row) }

// newestFirst returns a page of a table that has an id.
func newestFirst[T any](ctx context.Context, db querier, selection string, w *where, p core.Paging, scan scanner[T], id func(T) uuid.UUID) (core.Page[T], error) {
	return newestFirstBy(ctx, db, selection, w, []string{"id"}, p, scan, id)
}

// newestFirstBy is newestFirst with the columns to sort by. The last is the id, and w must allow only one value for each other.
func newestFirstBy[T any](ctx context.Context, db querier, selection string, w *where, order []string, p core.Paging, scan scanner[T], id func(T) uuid.UUID) (core.Page[T], error) {
	cursor := func(item T) string { return id(item).String() }
	return bothWays(p, descending, cursor, func(p core.Paging, d direction) (core.Page[T], error) {
		if err := w.beyond(p.Cursor, d); err != nil {
			return core.Page[T]{}, err
		}
		return page(ctx, db, selection+w.String()+" ORDER BY "+strings.Join(order, d.order+", ")+d.order, w.args, p, scan, cursor)
	})
}

// maxPageBytes ends a page of large rows early. A thousand requests of 1 MiB would otherwise be held in memory at once.
const maxPageBytes = 8 << 20

// page runs an ordered query and returns one page of it. The query is planned for its arguments each time, because a
// cached plan that suits a common value, such as status completed, can read a whole table for a rare one.
func page[T any](ctx context.Context, db querier, sql string, args []any, p core.Paging, scan scanner[T], cursor func(T) string) (core.Page[T], error) {
	args = append([]any{pgx.QueryExecModeCacheDescribe}, args...)
	rows, _ := db.Query(ctx, fmt.Sprintf("%s LIMIT %d", sql, p.Size()+1), args...) // the error comes back through rows
	defer rows.Close()
	found, size := core.Page[T]{Data: []T{}}, 0
	for rows.Next() {
		if len(found.Data) == p.Size() || size >= maxPageBytes {
			found.NextCursor = new(cursor(found.Data[len(found.Data)-1]))
			break
		}
		for _, column := range rows.RawValues() {
			size += len(column)
		}
		item, err := scan(rows)
		if err != nil {
			return core.Page[T]{}, err
		}
		found.Data = append(found.Data, item)
	}
	rows.Close()
	return found, rows.Err()
}
