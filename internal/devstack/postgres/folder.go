package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// folder is the absolute path of the folder that holds a server's data, password, port and log.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) data() string { return f.path("data") }

// lock makes this process the folder's only user until the file is closed or the process dies.
func (f folder) lock() (*os.File, error) {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(f.path("lock"), os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	// A process that was killed a moment ago holds its lock until the kernel has finished with it.
	for deadline := time.Now().Add(500 * time.Millisecond); ; time.Sleep(pollInterval) {
		if err = tryLock(file); !errors.Is(err, syscall.EWOULDBLOCK) || time.Now().After(deadline) {
			break
		}
	}
	if err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("%s is in use by another process: stop that one, or choose another data folder", f)
	}
	return nil, fmt.Errorf("lock %s: %w", f, err)
}

// major is the PostgreSQL version that the data needs, or 0 if there is no data yet.
func (f folder) major() (int, error) {
	if _, err := os.Stat(f.data()); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	major, err := leadingNumber(filepath.Join(f.data(), "PG_VERSION"))
	if err != nil {
		return 0, fmt.Errorf("%s is not usable as PostgreSQL data; choose another data folder: %w", f.data(), err)
	}
	return major, nil
}

func (f folder) password() (string, error) {
	password, err := os.ReadFile(f.path("password"))
	if err != nil {
		return "", fmt.Errorf("the data needs its password; restore that file, or choose another data folder: %w", err)
	}
	return strings.TrimSpace(string(password)), nil
}

// takeData opens and locks the data folder. Every PostgreSQL process inherits the descriptor and with it the lock.
// So a held lock means a leftover server, which is stopped, and a free one means that the pid file is stale,
// even if its number now belongs to another process.
func (f folder) takeData(ctx context.Context) (*os.File, error) {
	data, err := os.Open(f.data())
	if err != nil {
		return nil, err
	}
	if err := f.evict(ctx, data); err != nil {
		_ = data.Close()
		return nil, err
	}
	return data, nil
}

func (f folder) evict(ctx context.Context, data *os.File) error {
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	pidFile := filepath.Join(f.data(), "postmaster.pid")
	for asked := false; ; {
		if err := tryLock(data); err == nil {
			return os.RemoveAll(pidFile)
		} else if !errors.Is(err, syscall.EWOULDBLOCK) {
			return fmt.Errorf("lock %s: %w", f.data(), err)
		}
		if pid, err := leadingNumber(pidFile); err == nil && pid > 1 && !asked {
			_ = syscall.Kill(pid, syscall.SIGINT)
			asked = true
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("an earlier PostgreSQL still uses %s; end its processes: %w", f.data(), ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}

func tryLock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

func leadingNumber(file string) (int, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	line, _, _ := strings.Cut(string(content), "\n")
	return strconv.Atoi(line)
}
