package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/devstack/port"
	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
)

const databaseName = "nightshift"

// cluster is two API processes and two workers on a PostgreSQL of their own. Their Temporal, with its database,
// is a `nightshift dev` that is given no jobs, so each can be killed without the other.
type cluster struct {
	site     harness.Site
	database *postgres.Server
	// standby and poolers run only during their faults.
	standby       *postgres.Server
	poolers       []*postgres.PgBouncer
	apis, workers []*node
	started       int
	ports         []*port.Claim
}

type node struct {
	*harness.Process
	role string
	// name is new at each start. It is the node's model key, so the model knows who is calling.
	name string
	url  string
	// pooled has the settings that put the node behind a pooler.
	pooled map[string]string
}

func startCluster(unfenced bool) (_ *cluster, err error) {
	stack, err := harness.Start(nil, "--no-worker")
	if err != nil {
		return nil, err
	}
	c := &cluster{site: harness.Site{Stack: stack}}
	defer func() {
		if err != nil {
			c.close()
		}
	}()
	if err := c.moveTemporal(); err != nil {
		return nil, err
	}
	if err := c.startDatabase(); err != nil {
		return nil, err
	}
	if err := c.database.CreateDatabase(context.Background(), databaseName); err != nil {
		return nil, err
	}
	c.site.Env = map[string]string{"DATABASE_URL": c.database.URL(databaseName)}
	for range 2 {
		claim, err := port.Free()
		if err != nil {
			return nil, err
		}
		api, worker := &node{role: "api", url: "http://" + claim.Address()}, &node{role: "worker"}
		c.ports, c.apis, c.workers = append(c.ports, claim), append(c.apis, api), append(c.workers, worker)
	}
	c.site.Env["NIGHTSHIFT_PUBLIC_URL"] = c.apis[0].url
	if err := c.startNodes(); err != nil {
		return nil, err
	}
	if unfenced {
		err = c.removeFence()
	}
	return c, err
}

func (c *cluster) nodes() []*node { return slices.Concat(c.workers, c.apis) }

func (c *cluster) startNodes() error {
	for _, n := range c.nodes() {
		if err := c.start(n); err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) killNodes() {
	for _, n := range c.nodes() {
		if n.Process != nil {
			n.Stop(syscall.SIGKILL)
		}
	}
}

func (c *cluster) start(n *node) (err error) {
	c.started++
	n.name = n.role + strconv.Itoa(c.started)
	env := map[string]string{"OPENAI_API_KEY": n.name, "NIGHTSHIFT_LISTEN": strings.TrimPrefix(n.url, "http://")}
	maps.Copy(env, n.pooled)
	n.Process, _, err = c.site.Join(n.role, env)
	return err
}

// moveTemporal leaves the default port, which any other stack on this machine would take during an outage.
func (c *cluster) moveTemporal() error {
	stack := c.site.Stack
	stack.Stop(syscall.SIGKILL)
	spare, err := port.Free()
	if err != nil {
		return err
	}
	spare.Release()
	if err := os.WriteFile(filepath.Join(stack.Dir, "data", "temporal.port"), []byte(strconv.Itoa(spare.Number)), 0o600); err != nil {
		return err
	}
	return stack.Restart()
}

func (c *cluster) startTemporal() error {
	stack := c.site.Stack
	before := stack.TemporalAddress
	if err := stack.Restart(); err != nil || stack.TemporalAddress == before {
		return err
	}
	return fmt.Errorf("another program took Temporal's address, %s", before)
}

func (c *cluster) databaseDir() string { return filepath.Join(c.site.Stack.Dir, "database") }

func (c *cluster) startDatabase() (err error) {
	c.database, err = postgres.Start(context.Background(), c.databaseDir())
	return err
}

// withDatabaseDown crashes the database, does something, and starts it again.
// On SIGQUIT every PostgreSQL process exits at once, and the next start replays the log.
func (c *cluster) withDatabaseDown(meanwhile func() error) error {
	content, err := os.ReadFile(filepath.Join(c.databaseDir(), "data", "postmaster.pid"))
	if err != nil {
		return err
	}
	var pid int
	if _, err := fmt.Sscan(string(content), &pid); err != nil {
		return err
	}
	if err := syscall.Kill(pid, syscall.SIGQUIT); err != nil {
		return err
	}
	c.database.Stop()
	if err := meanwhile(); err != nil {
		return err
	}
	return c.startDatabase()
}

// removeFence gives every run of a job the same number, so no write is ever refused as stale.
func (c *cluster) removeFence() error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, c.site.Env["DATABASE_URL"])
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, `
		CREATE FUNCTION unfence() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.attempt = least(NEW.attempt, 1); RETURN NEW; END $$;
		CREATE TRIGGER unfence BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION unfence()`)
	return err
}

func (c *cluster) close() {
	c.killNodes()
	for _, claim := range c.ports {
		claim.Release()
	}
	c.killPoolers()
	if c.standby != nil {
		c.standby.Stop()
	}
	if c.database != nil {
		c.database.Stop()
	}
	c.site.Stack.Close()
}
