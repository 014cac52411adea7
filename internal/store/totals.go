package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// A total is one sealed row, so a copy of the database shows neither an amount nor what was counted. A transaction locks the totals
// that it needs after the rows of its jobs, does the arithmetic here, and writes them back with the steps that change them.

// LoadTotalsKey reads the key of the hashes that name totals, and makes it if the database has none. A process calls it as it starts.
func (s *Store) LoadTotalsKey(ctx context.Context) error {
	var key []byte
	batch := &pgx.Batch{}
	batch.Queue("INSERT INTO totals_key VALUES ($1, $2) ON CONFLICT DO NOTHING", uuid.Nil, s.seal([]byte(rand.Text())))
	batch.Queue("SELECT data FROM totals_key").QueryRow(func(row pgx.Row) error { return row.Scan(s.opened(&key)) })
	if err := s.send(ctx, batch); err != nil {
		return err
	}
	s.totalsKey.Store(&key)
	return nil
}

// totalID returns the id of a total's row. Without the key in it, a guess at a call's arguments could be tested against a dump.
func (s *Store) totalID(key uuid.UUID) [16]byte {
	return [16]byte(hmacOf(*s.totalsKey.Load(), key[:]))
}

func hmacOf(key, message []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write(message)
	return mac.Sum(nil)
}

// ledger is the totals that one transaction reads and changes.
type ledger struct {
	store  *Store
	totals core.Totals
	// keys maps the id of each row to its total's key.
	keys map[[16]byte]uuid.UUID
	// locked has the ids of the rows that may change.
	locked map[[16]byte]bool
	// changed has the latest charge of each total that must be written, with its project. Both are zero for one that was only amended.
	changed map[uuid.UUID]*booking
}

type booking struct {
	core.Charge
	project uuid.UUID
}

func (s *Store) newLedger() *ledger {
	return &ledger{store: s, totals: core.Totals{}, keys: map[[16]byte]uuid.UUID{}, locked: map[[16]byte]bool{}, changed: map[uuid.UUID]*booking{}}
}

// need names totals that may change, which queueRead must lock and read.
func (l *ledger) need(charges ...core.Charge) {
	for _, c := range charges {
		id := l.store.totalID(c.Key)
		l.keys[id], l.locked[id] = c.Key, true
	}
}

// consult names a total that queueRead must read.
func (l *ledger) consult(key uuid.UUID) { l.keys[l.store.totalID(key)] = key }

// queueRead locks and reads the totals. They may have no rows yet, so their ids are locked, in a fixed order.
func (l *ledger) queueRead(batch *pgx.Batch) {
	if len(l.keys) == 0 {
		return
	}
	ids, locked := slices.Collect(maps.Keys(l.keys)), slices.SortedFunc(maps.Keys(l.locked), func(a, b [16]byte) int { return bytes.Compare(a[:], b[:]) })
	batch.Queue("SELECT pg_advisory_xact_lock(uuid_hash_extended(id, 0)) FROM unnest($1::uuid[]) id", locked)
	queueRows(batch.Queue("SELECT id, data FROM totals WHERE id = ANY ($1)", ids), func(row pgx.Row) error {
		var id uuid.UUID
		var total core.Total
		err := row.Scan(&id, l.store.opened(&total))
		l.totals[l.keys[id]] = &total
		return err
	})
}

// book is core.Totals.Book for totals that are then written.
func (l *ledger) book(project uuid.UUID, checks []core.Check, charges []core.Charge) map[uuid.UUID]core.Excess {
	for _, c := range charges {
		l.changed[c.Key] = &booking{c, project}
	}
	return l.totals.Book(checks, charges)
}

// amend changes the totals of some earlier charges, unless they have expired.
func (l *ledger) amend(charges []core.Charge, change func(*core.Total, core.Charge)) {
	for _, c := range charges {
		if total := l.totals[c.Key]; total != nil {
			change(total, c)
			l.changed[c.Key] = cmp.Or(l.changed[c.Key], &booking{})
		}
	}
}

// queueWrite stores the totals that have changed. A row lasts up to a tenth longer than its window, so that its time of expiry,
// which is indexed, seldom has to move.
func (l *ledger) queueWrite(batch *pgx.Batch) {
	var ids, projects [][16]byte
	var sessions []pgtype.UUID
	var data [][]byte
	var expiries []pgtype.Timestamptz
	for id, key := range l.keys {
		change, changed := l.changed[key]
		switch {
		case !changed:
		case change.project == uuid.Nil:
			batch.Queue("UPDATE totals SET data = $2 WHERE id = $1", id, l.store.seal(l.totals[key]))
		default:
			slack := change.Window / 10
			ids, projects, data = append(ids, id), append(projects, change.project), append(data, l.store.seal(l.totals[key]))
			sessions = append(sessions, pgtype.UUID{Bytes: change.Session, Valid: change.Session != uuid.Nil})
			expiries = append(expiries, pgtype.Timestamptz{Time: change.At.Add(change.Window + slack).Truncate(slack), Valid: slack > 0})
		}
	}
	if len(ids) > 0 {
		batch.Queue(`INSERT INTO totals SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::bytea[], $5::timestamptz[])
			ON CONFLICT (id) DO UPDATE SET data = excluded.data, expires_at = excluded.expires_at`, ids, projects, sessions, data, expiries)
	}
}
