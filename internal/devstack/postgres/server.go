// Package postgres runs a private PostgreSQL server on loopback, as a child that never outlives this process.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

const (
	superuser    = "postgres"
	startTimeout = 2 * time.Minute
	pollInterval = 10 * time.Millisecond
)

// settings leave fsync and synchronous_commit on: a commit survives a power cut.
var settings = []string{
	"listen_addresses=" + port.Host,
	"unix_socket_directories=",
	"max_connections=400",
	"max_wal_size=256MB", // Bounds the replay after a crash.
	"jit=off",
	"timezone=UTC",
	"log_checkpoints=off",
	"log_error_verbosity=terse", // An error's detail quotes the row.
	"log_min_error_statement=panic",
}

// Server is a running PostgreSQL.
type Server struct {
	address  string
	password string
	programs programs
	undo     []func()
	stop     sync.Once
}

// Start runs PostgreSQL on the data in dir, creating it if need be, and returns once it accepts connections.
// ctx bounds only the start.
func Start(ctx context.Context, dir string) (*Server, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Server{}
	if err := s.start(ctx, folder(dir)); err != nil {
		s.Stop()
		return nil, fmt.Errorf("start PostgreSQL: %w", err)
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, dir folder) error {
	lock, err := dir.lock()
	if err != nil {
		return err
	}
	s.undo = append(s.undo, func() { _ = lock.Close() })

	owner, err := chooseAccount(dir.data())
	if err != nil {
		return err
	}
	major, err := dir.major()
	if err != nil {
		return err
	}
	programs, err := findPrograms(ctx, owner, major)
	if err != nil {
		return err
	}
	s.programs, s.undo = programs, append(s.undo, programs.release)
	if major == 0 {
		if err := dir.initialize(ctx, programs, owner); err != nil {
			return err
		}
	}
	if s.password, err = dir.password(); err != nil {
		return err
	}
	return s.launch(ctx, dir, programs, owner)
}

func (s *Server) launch(ctx context.Context, dir folder, programs programs, owner account) error {
	data, err := dir.takeData(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = data.Close() }()

	claim, err := port.Kept(dir.path("port"), 0)
	if err != nil {
		return err
	}
	s.address = claim.Address()
	s.undo = append(s.undo, claim.Release)

	cmd := owner.command(programs.path("postgres"), "-p", strconv.Itoa(claim.Number))
	cmd.Args = append(cmd.Args, "-D", owner.passFile(cmd, data))
	for _, setting := range settings {
		cmd.Args = append(cmd.Args, "-c", setting)
	}
	postmaster, err := startChild(cmd, dir.path("postgres.log"))
	if err != nil {
		return err
	}
	s.undo = append(s.undo, postmaster.stop)
	return awaitReady(ctx, postmaster, s.URL("postgres"))
}

func awaitReady(ctx context.Context, postmaster *child, databaseURL string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := execute(ctx, databaseURL, "SELECT 1")
		if err == nil || hasCode(err, "28P01") { // invalid_password: waiting would not help.
			return err
		}
		select {
		case <-postmaster.done:
			return postmaster.failure()
		case <-ctx.Done():
			return fmt.Errorf("%w while waiting for it to accept connections; see %s", ctx.Err(), postmaster.log)
		case <-time.After(pollInterval):
		}
	}
}

// URL is the superuser's connection string for a database. It contains the password.
func (s *Server) URL(database string) string {
	u := url.URL{
		Scheme:   "postgres",
		User:     url.UserPassword(superuser, s.password),
		Host:     s.address,
		Path:     "/" + database,
		RawQuery: "sslmode=disable",
	}
	return u.String()
}

// CreateDatabase creates an empty database, unless one of that name exists.
func (s *Server) CreateDatabase(ctx context.Context, name string) error {
	return CreateDatabase(ctx, s.URL("postgres"), name)
}

// CreateDatabase creates an empty database on the server at serverURL, unless one of that name exists.
func CreateDatabase(ctx context.Context, serverURL, name string) error {
	err := execute(ctx, serverURL, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize()+" TEMPLATE template0")
	// duplicate_database, or the unique_violation that the loser of a race gets.
	if err != nil && !hasCode(err, "42P04", "23505") {
		return fmt.Errorf("create database %s: %w", name, err)
	}
	return nil
}

// Stop disconnects all clients, shuts PostgreSQL down cleanly and frees the folder. Further calls do nothing.
func (s *Server) Stop() {
	s.stop.Do(func() {
		for _, undo := range slices.Backward(s.undo) {
			undo()
		}
	})
}

func execute(ctx context.Context, databaseURL, statement string) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func hasCode(err error, codes ...string) bool {
	var refusal *pgconn.PgError
	return errors.As(err, &refusal) && slices.Contains(codes, refusal.Code)
}
