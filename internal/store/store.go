// Package store keeps everything in PostgreSQL, sealed where a user or a model wrote it.
// A method that changes a job returns Changes, and leaves it to its caller to tell anyone. lifecycle.go has the rules for a job.
package store

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

// Store is Nightshift's database.
type Store struct {
	Agents     Agents
	Tools      Documents[core.WebhookTool]
	MCPServers Documents[core.MCPServer]
	Schedules  Documents[core.Schedule]
	Triggers   Documents[core.Trigger]

	pool *pgxpool.Pool
	// dial opens a session outside the pool.
	dial  func(context.Context) (*pgx.Conn, error)
	begin pgx.TxOptions
	keys  *seal.Keyring
	// chunks has an entry for each connection that is carrying part of a file.
	chunks chan struct{}
	// groups takes the writes that need one round trip, and checkedGroups the checkpoints that must read before they commit.
	groups        *groupCommit[*write]
	checkedGroups *groupCommit[*checkpointWrite]
	// totalsKey is the key of the hashes that name totals, once it has been read.
	totalsKey atomic.Pointer[[]byte]
	// erasureKeys has the sealed erasure key of each project that has one, as it was last read.
	erasureKeys sync.Map
}

// New returns the store on a pool from Connect.
func New(pool *pgxpool.Pool, keys *seal.Keyring) *Store {
	return (&Database{Pool: pool, session: pool.Config().ConnConfig}).Store(keys)
}

// Store returns the store on this database.
func (d *Database) Store(keys *seal.Keyring) *Store {
	config := d.Pool.Config()
	s := &Store{pool: d.Pool, dial: d.Dial, keys: keys}
	// A job costs PostgreSQL about half of what it costs this process, so one connection keeps up with two cores.
	s.groups = newGroupCommit[*write](min((runtime.GOMAXPROCS(0)+1)/2, int(config.MaxConns+3)/4))
	s.checkedGroups = newGroupCommit[*checkpointWrite](1)
	s.chunks = make(chan struct{}, min(chunkSlots, (config.MaxConns+2)/3))
	if config.ConnConfig.DefaultQueryExecMode != pgx.QueryExecModeCacheStatement {
		// The connections keep no settings between transactions.
		s.begin.BeginQuery = "BEGIN; SET LOCAL" + limitIdleTransaction
	}
	s.declareDocuments()
	return s
}

// The SQLSTATE codes that the store acts on.
const (
	foreignKeyViolation = "23503"
	uniqueViolation     = "23505"
	deadlockDetected    = "40P01"
	readOnlyTransaction = "25006"
	undefinedTable      = "42P01"
	lockNotAvailable    = "55P03"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// Down reports whether err means that PostgreSQL is away or read-only, so that trying again later may work.
func Down(err error) bool {
	if state := sqlState(err); state != "" {
		class := state[:2]
		return class == "08" || class == "53" || class == "57" || state == readOnlyTransaction
	}
	var network net.Error
	var connect *pgconn.ConnectError
	return errors.As(err, &network) || errors.As(err, &connect) || errors.Is(err, io.ErrUnexpectedEOF) || pgconn.SafeToRetry(err)
}

// missing turns "no rows" into an error for the caller.
func missing(err error, format string, args ...any) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return core.Errorf(core.NotFound, format, args...)
	}
	return err
}

func (s *Store) seal(v any) []byte { return s.keys.Seal(core.JSON(v)) }

// opened scans a sealed column into v, and leaves v alone if the column is null.
func (s *Store) opened(v any) pgtype.BytesScanner { return opener{s.keys, v} }

type opener struct {
	keys *seal.Keyring
	into any
}

func (o opener) ScanBytes(sealed []byte) error {
	if sealed == nil {
		return nil
	}
	plain, err := o.keys.Open(sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, o.into)
}

// sealIf gives SQL null when there is nothing to store.
func (s *Store) sealIf(present bool, v any) []byte {
	if !present {
		return nil
	}
	return s.seal(v)
}
