package postgres

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

const childDirVar = "POSTGRES_TEST_DIR"

func TestMain(m *testing.M) {
	if dir := os.Getenv(childDirVar); dir != "" {
		server, err := Start(context.Background(), dir)
		if err != nil {
			panic(err)
		}
		fmt.Println(server.URL("postgres"))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	// Each test makes a cluster, which is too slow for -short.
	if flag.Parse(); !testing.Short() {
		m.Run()
	}
}

func start(t *testing.T, dir string) *Server {
	server, err := Start(t.Context(), dir)
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

// startProcess runs a server under a parent of its own, from a relative path and in a foreign locale.
func startProcess(t *testing.T, dir string) (url string, kill func()) {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.Command(self)
	cmd.Dir = filepath.Dir(dir)
	cmd.Env = append(os.Environ(), childDirVar+"="+filepath.Base(dir), "LC_ALL=de_DE.ISO-8859-1")
	cmd.Stderr = os.Stderr
	_, err = cmd.StdinPipe()
	require.NoError(t, err)
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(line), kill
}

func query(t *testing.T, url, sql string) (value string) {
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	require.NoError(t, conn.QueryRow(t.Context(), sql).Scan(&value))
	require.NoError(t, conn.Close(t.Context()))
	return value
}

func postmaster(t *testing.T, dir string) int {
	pid, err := leadingNumber(filepath.Join(dir, "data", "postmaster.pid"))
	require.NoError(t, err)
	return pid
}

func TestLifeInAPrivateFolder(t *testing.T) {
	t.Parallel()
	private := filepath.Join(t.TempDir(), "private")
	dir := filepath.Join(private, `my "data" [é]`)
	require.NoError(t, os.MkdirAll(filepath.Join(dir, stagePrefix+"interrupted", "base"), 0o700))
	server := start(t, dir)
	require.NoDirExists(t, filepath.Join(dir, stagePrefix+"interrupted"))
	for range 2 {
		require.NoError(t, server.CreateDatabase(t.Context(), "a b"))
	}
	url := server.URL("a b")
	require.Equal(t, "on", query(t, url, "SHOW fsync"))
	require.Equal(t, "127.0.0.1", query(t, url, "SHOW listen_addresses"))
	require.Error(t, execute(t.Context(), strings.Replace(url, server.password, "wrong", 1), "SELECT 1"))
	require.NoError(t, execute(t.Context(), url, "CREATE TABLE kept AS SELECT 'yes' AS value"))

	group, err := syscall.Getpgid(postmaster(t, dir))
	require.NoError(t, err)
	require.NotEqual(t, syscall.Getpgrp(), group, "Ctrl-C would reach PostgreSQL")
	info, err := os.Stat(private)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o700), info.Mode().Perm())

	_, err = Start(t.Context(), dir)
	require.ErrorContains(t, err, "in use by another process")
	require.NotContains(t, err.Error(), "\n")

	server.Stop()
	require.Equal(t, "yes", query(t, start(t, dir).URL("a b"), "SELECT value FROM kept"))
}

func TestItEndsWithItsParent(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "pg")
	url, kill := startProcess(t, dir)
	require.Equal(t, "UTF8", query(t, url, "SHOW server_encoding"))
	kill()
	pidFile := filepath.Join(dir, "data", "postmaster.pid")
	require.Eventually(t, func() bool {
		_, err := os.Stat(pidFile)
		return os.IsNotExist(err)
	}, time.Minute, pollInterval)
}

func TestALeftoverServerIsReplaced(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "pg")
	_, kill := startProcess(t, dir)
	leftover := postmaster(t, dir)
	watchdog, err := syscall.Getpgid(leftover)
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(watchdog, syscall.SIGKILL))
	kill()

	start(t, dir)
	require.NotEqual(t, leftover, postmaster(t, dir))
}

func TestACrashLosesNothingAndAReusedPidIsLeftAlone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := start(t, dir)
	require.NoError(t, execute(t.Context(), server.URL("postgres"), "CREATE TABLE kept AS SELECT 'yes' AS value"))
	require.NoError(t, syscall.Kill(postmaster(t, dir), syscall.SIGKILL))
	server.Stop()
	server = start(t, dir)
	require.Equal(t, "yes", query(t, server.URL("postgres"), "SELECT value FROM kept"))
	server.Stop()

	owner, err := chooseAccount(folder(dir).data())
	require.NoError(t, err)
	bystander := owner.command("sleep", "600")
	require.NoError(t, bystander.Start())
	t.Cleanup(func() { _ = bystander.Process.Kill() })
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data", "postmaster.pid"), fmt.Appendln(nil, bystander.Process.Pid), 0o644))
	start(t, dir)
	require.NoError(t, bystander.Process.Kill())
	require.EqualError(t, bystander.Wait(), "signal: killed")
}

func TestDataOfAnotherVersionNamesIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "data"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data", "PG_VERSION"), []byte("99\n"), 0o600))
	_, err := Start(t.Context(), dir)
	require.ErrorContains(t, err, "install PostgreSQL 99")
}
