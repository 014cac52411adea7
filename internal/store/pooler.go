package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5"
)

// pooling is how long a connection keeps the server process behind it.
type pooling int

const (
	noPooling pooling = iota
	sessionPooling
	transactionPooling
)

const (
	// probeRounds is how often each sign of a pooler is looked for, because its other clients can hide one.
	probeRounds  = 8
	probeTimeout = 30 * time.Second
)

// detectPooling finds out what a connection leads to, by watching which server processes answer it.
func detectPooling(ctx context.Context, config *pgx.ConnConfig) (pooling, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	config = config.Copy()
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	seen := map[uint32]bool{}
	for round := range probeRounds {
		dialled := time.Now()
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return 0, err
		}
		var pid uint32
		var age time.Duration
		err = conn.QueryRow(ctx, "SELECT pid, clock_timestamp() - backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()").Scan(&pid, &age)
		// PostgreSQL tells a client its process's id. A pooler makes one up, but so do some proxies that pool nothing.
		direct, reused, shared := pid == conn.PgConn().PID(), seen[pid] || age > time.Since(dialled), false
		if err == nil && !direct && round == 0 {
			shared, err = sharesProcess(ctx, conn, pid)
		}
		_ = conn.Close(ctx)
		switch {
		case err != nil || direct:
			return noPooling, err
		case shared:
			return transactionPooling, nil
		case reused:
			return sessionPooling, nil
		}
		seen[pid] = true
	}
	return noPooling, nil
}

// sharesProcess reports whether conn loses the server process pid while a second connection has a transaction open.
func sharesProcess(ctx context.Context, conn *pgx.Conn, pid uint32) (shared bool, err error) {
	const processID = "SELECT pg_backend_pid()"
	other, err := pgx.ConnectConfig(ctx, conn.Config())
	if err != nil {
		return false, err
	}
	defer func() { _ = other.Close(ctx) }()
	for round := 0; round < probeRounds && !shared && err == nil; round++ {
		err = pgx.BeginFunc(ctx, other, func(tx pgx.Tx) error {
			theirs, err := scanValue[uint32](tx.QueryRow(ctx, processID))
			if shared = theirs == pid; shared || err != nil {
				return err
			}
			ours, err := scanValue[uint32](conn.QueryRow(ctx, processID))
			shared = ours != pid
			return err
		})
	}
	return shared, err
}

// checkSameDatabase takes a lock in a session, and requires the pool to find it taken.
func (d *Database) checkSameDatabase(ctx context.Context) error {
	conn, err := d.Dial(ctx)
	if err != nil {
		return unreachable("DATABASE_DIRECT_URL", err)
	}
	defer func() { _ = conn.Close(ctx) }()
	lock := rand.Int64()
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock($1)", lock); err != nil {
		return err
	}
	if free, err := scanValue[bool](d.Pool.QueryRow(ctx, "SELECT pg_try_advisory_xact_lock($1)", lock)); err != nil || !free {
		return err
	}
	return errors.New("DATABASE_DIRECT_URL and DATABASE_URL lead to different databases: point both at the same one")
}
