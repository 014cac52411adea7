package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/procfs"
)

// party is something that spends processor time on a contestant's jobs.
type party int

const (
	ownProcesses party = iota
	ownDatabase
	temporalServer
	// postgresUpkeep is PostgreSQL's work for all databases: writing its log, checkpoints and vacuuming.
	postgresUpkeep
	peersAndClients
	parties
)

var partyNames = [parties]string{"its processes", "its database", "Temporal with its databases", "PostgreSQL's upkeep", "peers and clients"}

// cost is what has been spent: processor time in milliseconds, and bytes.
type cost struct {
	processor [parties]float64
	// ownBytes and temporalBytes are the sizes of databases, with their indexes and dead rows. logBytes is PostgreSQL's write-ahead log.
	ownBytes, temporalBytes, logBytes float64
}

// plus returns c + factor × more.
func (c cost) plus(factor float64, more cost) cost {
	for p, spent := range more.processor {
		c.processor[p] += factor * spent
	}
	c.ownBytes += factor * more.ownBytes
	c.temporalBytes += factor * more.temporalBytes
	c.logBytes += factor * more.logBytes
	return c
}

func (c cost) processorTime() (sum float64) {
	for _, spent := range c.processor {
		sum += spent
	}
	return sum
}

func (c cost) storedBytes() float64 { return c.ownBytes + c.temporalBytes }

func (c cost) String() string {
	var shares []string
	for p, spent := range c.processor {
		shares = append(shares, fmt.Sprintf("%s %.2f", partyNames[p], spent))
	}
	return fmt.Sprintf("%.2f ms (%s); %.0f bytes in its database, %.0f in Temporal's and %.0f of write-ahead log",
		c.processorTime(), strings.Join(shares, ", "), c.ownBytes, c.temporalBytes, c.logBytes)
}

// meter reads what a contestant and the shared servers have spent. It needs Linux's /proc.
type meter struct {
	db *pgx.Conn
	// stack is the process that embeds Temporal.
	stack int
}

// costOf returns what is spent while work runs. A process that ends meanwhile counts only if it is PostgreSQL's.
func (m meter) costOf(c contestant, work func() error) (cost, error) {
	before, err := m.read(c)
	if err != nil {
		return cost{}, err
	}
	if err := work(); err != nil {
		return cost{}, err
	}
	after, err := m.read(c)
	return after.plus(-1, before), err
}

func (m meter) read(c contestant) (total cost, err error) {
	var self int
	var own, temporal []int
	err = m.db.QueryRow(context.Background(), `
		SELECT pg_backend_pid(),
			ARRAY(SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND datname = $1),
			ARRAY(SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND datname LIKE 'temporal%'),
			coalesce(sum(pg_database_size(oid)) FILTER (WHERE datname = $1), 0), sum(pg_database_size(oid)) FILTER (WHERE datname LIKE 'temporal%'),
			pg_current_wal_lsn() - '0/0'
		FROM pg_database`, c.database).Scan(&self, &own, &temporal, &total.ownBytes, &total.temporalBytes, &total.logBytes)
	if err != nil {
		return total, err
	}
	processes, err := processes()
	if err != nil {
		return total, err
	}
	postmaster := processes[self].PPID
	for pid, p := range processes {
		spent := 1000 * p.CPUTime()
		switch {
		case slices.Contains(c.pids, pid):
			total.processor[ownProcesses] += spent
		case slices.Contains(own, pid):
			total.processor[ownDatabase] += spent
		case pid == m.stack || slices.Contains(temporal, pid):
			total.processor[temporalServer] += spent
		case pid == os.Getpid():
			total.processor[peersAndClients] += spent
		case pid == postmaster:
			// Its children that have ended are counted in hundredths of a second.
			total.processor[postgresUpkeep] += spent + 10*float64(p.CUTime+p.CSTime)
		case p.PPID == postmaster && pid != self:
			total.processor[postgresUpkeep] += spent
		}
	}
	return total, nil
}

func processes() (map[int]procfs.ProcStat, error) {
	all, err := procfs.AllProcs()
	if err != nil {
		return nil, fmt.Errorf("processor time is read from Linux's /proc: %w", err)
	}
	found := map[int]procfs.ProcStat{}
	for _, process := range all {
		if stat, err := process.Stat(); err == nil { // It fails for a process that has just ended.
			found[process.PID] = stat
		}
	}
	return found, nil
}
