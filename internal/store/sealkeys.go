package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

// ErrKeyInUse means that values would be sealed by an older key as fast as Reseal replaced them.
var ErrKeyInUse = errors.New("a running process still seals with another key: restart every process with the new key first in NIGHTSHIFT_ENCRYPTION_KEY, then reseal")

// keyLock names a key's advisory lock. The processes that seal with the key share it, and Reseal takes it alone.
func keyLock(header []byte) int64 {
	return int64(binary.BigEndian.Uint64(append([]byte("key"), header...)))
}

// AdoptKeys refuses a keyring that lacks a key which stored data may be sealed by.
// Until release is called, Reseal will not retire the key that this process seals with.
func (s *Store) AdoptKeys(ctx context.Context) (release func(), err error) {
	conn, err := s.holdKey(ctx)
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	var holding sync.WaitGroup
	holding.Go(func() {
		for {
			if conn != nil {
				_, _ = conn.WaitForNotification(life) // none comes, so it returns when the connection is lost
				_ = conn.Close(life)
			}
			if core.Sleep(life, time.Second) != nil {
				return
			}
			conn, _ = s.holdKey(life) // tried again until PostgreSQL is back
		}
	})
	return func() { end(); holding.Wait() }, nil
}

// holdKey records the sealing key, and returns the connection that holds its lock.
func (s *Store) holdKey(ctx context.Context) (_ *pgx.Conn, err error) {
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, unreachable("DATABASE_URL", err)
	}
	defer func() {
		if err != nil {
			_ = conn.Close(ctx)
		}
	}()
	headers := s.keys.Headers()
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock_shared($1)", keyLock(headers[0])); err != nil {
		return nil, err
	}
	// The table's lock lets only one of two first processes with different keys start.
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "LOCK seal_keys IN EXCLUSIVE MODE"); err != nil {
			return err
		}
		var lacking bool
		if err := tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM seal_keys WHERE header <> ALL ($1))", headers).Scan(&lacking); err != nil {
			return err
		}
		if lacking {
			return fmt.Errorf("%w, and run `nightshift reseal` before you drop one", seal.ErrUnknownKey)
		}
		_, err := tx.Exec(ctx, "INSERT INTO seal_keys VALUES ($1) ON CONFLICT DO NOTHING", headers[0])
		return err
	})
	if err != nil {
		return nil, err
	}
	return conn, nil
}

// retireKeys runs reseal while no process can seal with any key but the first, and then forgets the others.
func (s *Store) retireKeys(ctx context.Context, reseal func() error) error {
	conn, err := s.dial(ctx)
	if err != nil {
		return unreachable("DATABASE_URL", err)
	}
	defer func() { _ = conn.Close(ctx) }()
	headers := s.keys.Headers()
	var retired [][]byte
	for _, header := range headers {
		if keyLock(header) == keyLock(headers[0]) {
			continue
		}
		var alone bool
		if err := conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1)", keyLock(header)).Scan(&alone); err != nil {
			return err
		}
		if !alone {
			return ErrKeyInUse
		}
		retired = append(retired, header)
	}
	if err := reseal(); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, "DELETE FROM seal_keys WHERE header = ANY ($1)", retired)
	return err
}
