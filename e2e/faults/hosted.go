package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
)

func (t *trial) standbyDir() string { return filepath.Join(t.site.Stack.Dir, "standby") }

func (t *trial) startStandby() (err error) {
	t.standby, err = t.database.StartStandby(context.Background(), t.standbyDir())
	return err
}

// promoteStandby is a switchover. The primary stops once the standby has all of its log. The standby then takes its address,
// and is read-only there until it is promoted.
func (t *trial) promoteStandby(*wave) error {
	t.database.Stop()
	t.standby.Stop()
	data := filepath.Join(t.databaseDir(), "data")
	err := errors.Join(os.RemoveAll(data), os.Rename(filepath.Join(t.standbyDir(), "data"), data),
		os.Truncate(filepath.Join(data, "postgresql.auto.conf"), 0)) // It names the primary, whose address is now its own.
	if err != nil {
		return err
	}
	if err := t.startDatabase(); err != nil {
		return err
	}
	t.outage()
	if err := t.database.Promote(context.Background()); err != nil {
		return err
	}
	return t.awaitRenewal()
}

// awaitRenewal waits for a worker to renew its lease. If the next fault killed them all first, the failover would count as a restore.
func (c *cluster) awaitRenewal() error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, c.database.URL(databaseName))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	if !eventually(func() bool {
		return conn.QueryRow(ctx, "SELECT FROM continuity WHERE renewed_at > pg_postmaster_start_time()").Scan() == nil
	}) {
		return errors.New("no worker renewed its lease on the promoted standby")
	}
	return nil
}

// moveBehindPgBouncer restarts one API and one worker behind a pooler in session mode, and the others in transaction mode.
func (t *trial) moveBehindPgBouncer() error {
	if err := t.startPoolers(); err != nil {
		return err
	}
	t.killNodes()
	return t.startNodes()
}

func (c *cluster) startPoolers() error {
	direct := c.database.URL(databaseName)
	for i, mode := range []string{"session", "transaction"} {
		pooler, err := postgres.StartPgBouncer(context.Background(), filepath.Join(c.site.Stack.Dir, mode), direct, "pool_mode = "+mode, "default_pool_size = 15")
		if err != nil {
			return err
		}
		settings := map[string]string{"DATABASE_URL": pooler.URL}
		if mode == "transaction" {
			settings["DATABASE_DIRECT_URL"] = direct
		}
		c.poolers, c.apis[i].pooled, c.workers[i].pooled = append(c.poolers, pooler), settings, settings
	}
	return nil
}

func (c *cluster) killPoolers() {
	for _, pooler := range c.poolers {
		pooler.Kill()
	}
	c.poolers = nil
}

// killPgBouncer kills both poolers and starts them again. Once the wave's jobs have ended behind them, the processes go back
// to direct connections.
func (t *trial) killPgBouncer(w *wave) error {
	t.killPoolers()
	t.outage()
	if err := t.startPoolers(); err != nil {
		return err
	}
	<-w.submitted
	t.settle(w.jobs, t.settled)
	for _, j := range w.jobs {
		if !t.settled(j) {
			t.report.breach(j, "it did not end behind PgBouncer")
		}
	}
	t.killNodes()
	t.killPoolers()
	for _, n := range t.nodes() {
		n.pooled = nil
	}
	return t.startNodes()
}
