package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Beside its pool a process keeps up to four sessions: for LISTEN, NOTIFY, its key's lock and a worker's lease.
const (
	// defaultPoolSize makes 15 connections in all.
	defaultPoolSize = 11
	// sessionPoolSize lets an API, a worker and a command share 15. A pooler in session mode gives each client a server
	// connection for as long as it stays, and makes the others wait.
	sessionPoolSize = 3
)

// limitIdleTransaction follows SET or SET LOCAL. A frozen process must not keep a job's row locked against the worker that
// takes over. It is not sent as a start-up parameter, because poolers refuse those.
const limitIdleTransaction = " idle_in_transaction_session_timeout = '10s'"

var errReadOnly = errors.New("the server is read-only, and Nightshift needs the primary")

// Database is a process's connections to PostgreSQL.
type Database struct {
	Pool *pgxpool.Pool
	// session leads to connections that keep their state between transactions.
	session *pgx.ConnConfig

	mu sync.Mutex
	// dropped is closed and replaced to end every session.
	dropped chan struct{}
}

// Open connects to PostgreSQL and brings its schema up to date.
// directURL may be empty, unless databaseURL leads to a pooler in transaction mode.
func Open(ctx context.Context, databaseURL, directURL string) (*Database, error) {
	d, err := connect(ctx, databaseURL, directURL)
	if err != nil {
		return nil, err
	}
	if err := d.migrate(ctx, migrations); err != nil {
		d.Pool.Close()
		return nil, err
	}
	return d, nil
}

// Connect opens a pool, and leaves the schema alone.
func Connect(ctx context.Context, databaseURL string) (*pgxpool.Pool, error) {
	d, err := connect(ctx, databaseURL, "")
	if err != nil {
		return nil, err
	}
	return d.Pool, nil
}

func connect(ctx context.Context, databaseURL, directURL string) (*Database, error) {
	d := &Database{dropped: make(chan struct{})}
	config, mode, err := d.configure(ctx, "DATABASE_URL", databaseURL)
	if err != nil {
		return nil, err
	}
	session, sessionMode := config, mode
	if directURL != "" {
		if session, sessionMode, err = d.configure(ctx, "DATABASE_DIRECT_URL", directURL); err != nil {
			return nil, err
		}
	}
	if sessionMode == transactionPooling {
		name := "DATABASE_URL"
		if directURL != "" {
			name = "DATABASE_DIRECT_URL"
		}
		return nil, fmt.Errorf("%s leads to a pooler in transaction mode, where LISTEN and migrations cannot work: "+
			"set DATABASE_DIRECT_URL to the same database without the pooler, or through one in session mode", name)
	}
	d.session = session.ConnConfig

	if !strings.Contains(databaseURL, "pool_max_conns") {
		config.MaxConns = defaultPoolSize
		if mode == sessionPooling {
			config.MaxConns = sessionPoolSize
			slog.InfoContext(ctx, "DATABASE_URL leads to a pooler in session mode, so the pool is small: add pool_max_conns if the pooler has room", "pool_max_conns", config.MaxConns)
		}
	}
	config.AfterConnect = func(_ context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{Name: "uuid", OID: pgtype.UUIDOID, Codec: uuidCodec{}})
		conn.TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC}})
		return nil
	}
	if d.Pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	if directURL != "" {
		if err := d.checkSameDatabase(ctx); err != nil {
			d.Pool.Close()
			return nil, err
		}
	}
	return d, nil
}

// configure reads the URL in a setting, and fits the connections to whatever stands between here and PostgreSQL.
func (d *Database) configure(ctx context.Context, setting, url string) (*pgxpool.Config, pooling, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's own message can repeat a password.
		return nil, 0, fmt.Errorf("%s cannot be read: write it as postgres://USER:PASSWORD@HOST:5432/DATABASE, with special characters percent-encoded", setting)
	}
	conn := config.ConnConfig
	delete(conn.RuntimeParams, "pgbouncer") // Hosts put this hint for Prisma in their URLs, and no server knows it.
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, 5*time.Second)
	conn.ValidateConnect = requireWritable("")
	mode, err := detectPooling(ctx, conn)
	switch {
	case pgconn.Timeout(err):
		return nil, 0, unreachable(setting+", and that any pooler there has two server connections free", err)
	case err != nil:
		return nil, 0, unreachable(setting, err)
	case mode == transactionPooling:
		// A prepared statement would stay behind on a server connection that the next transaction does not get.
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	default:
		conn.ValidateConnect = requireWritable("SET" + limitIdleTransaction)
	}
	keepOpen := conn.OnPgError
	conn.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		if err.Code == readOnlyTransaction {
			d.dropConnections()
		}
		return keepOpen(conn, err)
	}
	return config, mode, nil
}

// requireWritable refuses a new connection to a read-only server, and runs setUp on any other. A URL's next host is then tried.
// The refused connection closes inside a transaction, which makes a pooler drop its own connection to that server too.
func requireWritable(setUp string) pgconn.ValidateConnectFunc {
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		results, err := conn.Exec(ctx, "BEGIN; SHOW transaction_read_only").ReadAll()
		switch {
		case err != nil && strings.Contains(err.Error(), "statement pooling"):
			return fmt.Errorf("put the pooler in transaction or session mode, not statement mode: %w", err)
		case err != nil:
			return err
		case string(results[1].Rows[0][0]) == "on":
			return errReadOnly
		}
		return conn.Exec(ctx, "COMMIT;"+setUp).Close()
	}
}

// Dial opens a session outside the pool. It is cut if the server turns out to be read-only.
func (d *Database) Dial(ctx context.Context) (*pgx.Conn, error) {
	d.mu.Lock()
	dropped := d.dropped
	d.mu.Unlock()
	conn, err := pgx.ConnectConfig(ctx, d.session)
	if err != nil {
		return nil, err
	}
	socket, closed := conn.PgConn().Conn(), conn.PgConn().CleanupDone()
	go func() {
		select {
		case <-dropped:
			_ = socket.Close()
		case <-closed:
		}
	}()
	return conn, nil
}

// dropConnections ends every connection. After a failover the old ones lead to a server that stays read-only,
// and only a new one finds the new primary.
func (d *Database) dropConnections() {
	d.Pool.Reset()
	d.mu.Lock()
	defer d.mu.Unlock()
	close(d.dropped)
	d.dropped = make(chan struct{})
}

// Ping reports whether PostgreSQL answers and takes writes.
func (d *Database) Ping(ctx context.Context) error {
	var readOnly bool
	if err := d.Pool.QueryRow(ctx, "SELECT current_setting('transaction_read_only')::bool").Scan(&readOnly); err != nil || !readOnly {
		return err
	}
	d.dropConnections()
	return errReadOnly
}

func unreachable(setting string, err error) error {
	return fmt.Errorf("PostgreSQL cannot be reached: check %s (%s)", setting, strings.Join(strings.Fields(err.Error()), " "))
}
