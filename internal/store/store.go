// Package store keeps everything in PostgreSQL, sealed where a user or a model wrote it.
// A method that changes a job returns Changes, and leaves it to its caller to tell anyone. lifecycle.go has the rules for a job.
package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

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
	keys *seal.Keyring
	// chunks has an entry for each connection that is carrying part of a file.
	chunks chan struct{}
	// groups takes the plain checkpoints, and checkedGroups those that must read before they commit.
	groups, checkedGroups groupCommit
	// totalsKey is the key of the hashes that name totals, once it has been read.
	totalsKey atomic.Pointer[[]byte]
	// erasureKeys has the sealed erasure key of each project that has one, as it was last read.
	erasureKeys sync.Map
}

// New returns the store on a pool from Connect.
func New(pool *pgxpool.Pool, keys *seal.Keyring) *Store {
	s := &Store{pool: pool, keys: keys, chunks: make(chan struct{}, chunkSlots), groups: groupCommit{writing: make(chan struct{}, 1)}}
	s.checkedGroups.writing = make(chan struct{}, 1)
	s.declareDocuments()
	return s
}

// Connect opens a pool. Its size is 16 unless the URL sets pool_max_conns.
func Connect(ctx context.Context, databaseURL string) (*pgxpool.Pool, error) {
	config, err := poolConfig(databaseURL)
	if err != nil {
		return nil, err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, unreachable(err)
	}
	return pool, nil
}

// Ping reports whether PostgreSQL answers.
func (s *Store) Ping(ctx context.Context) error { return s.pool.Ping(ctx) }

func poolConfig(databaseURL string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(databaseURL)
	if err != nil {
		// The parser's own message can repeat a password.
		return nil, errors.New("DATABASE_URL cannot be read: write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters percent-encoded")
	}
	if !strings.Contains(databaseURL, "pool_max_conns") {
		config.MaxConns = 16
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 5 * time.Second
	}
	// A frozen process must not keep a job's row locked against the worker that takes over.
	config.ConnConfig.RuntimeParams["idle_in_transaction_session_timeout"] = "10s"
	config.AfterConnect = func(_ context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{Name: "uuid", OID: pgtype.UUIDOID, Codec: uuidCodec{}})
		conn.TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC}})
		return nil
	}
	return config, nil
}

func unreachable(err error) error {
	return fmt.Errorf("PostgreSQL cannot be reached: check DATABASE_URL (%s)", strings.Join(strings.Fields(err.Error()), " "))
}

// The SQLSTATE codes that the store acts on.
const (
	foreignKeyViolation = "23503"
	uniqueViolation     = "23505"
	deadlockDetected    = "40P01"
	undefinedTable      = "42P01"
	lockNotAvailable    = "55P03"
)

func sqlState(err error) string {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code
	}
	return ""
}

// Down reports whether err means that PostgreSQL is away, so that trying again later may work.
func Down(err error) bool {
	if state := sqlState(err); state != "" {
		class := state[:2]
		return class == "08" || class == "53" || class == "57"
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
