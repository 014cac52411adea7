package postgres

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const oldestMajor = 15

// distributionFolders are where Debian, Red Hat, Alpine, Homebrew, MacPorts and Postgres.app keep the server.
var distributionFolders = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/usr/libexec/postgresql*",
	"/usr/local/pgsql/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/opt/local/lib/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

var versionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// programs is a folder with initdb and postgres. release lets a download be pruned again.
type programs struct {
	dir     string
	release func()
}

func (p programs) path(name string) string { return filepath.Join(p.dir, name) }

// findPrograms returns a PostgreSQL that owner can run, of the given major version, or of any supported one for 0.
func findPrograms(ctx context.Context, owner account, major int) (programs, error) {
	for _, dir := range installedFolders(ctx) {
		installed := programs{dir: dir, release: func() {}}
		found, err := installed.major(owner)
		if err == nil && (found == major || major == 0 && found >= oldestMajor) {
			return installed, nil
		}
	}
	downloaded, err := download(ctx, owner, major)
	if err == nil {
		return downloaded, nil
	}
	wanted := fmt.Sprintf("%d or later", oldestMajor)
	if major != 0 {
		wanted = fmt.Sprintf("%d, which made this data,", major)
	}
	return programs{}, fmt.Errorf("install PostgreSQL %s and put initdb and postgres on PATH: none is usable here, and a download failed: %w", wanted, err)
}

func installedFolders(ctx context.Context) []string {
	var dirs []string
	if path, err := exec.LookPath("postgres"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	if out, err := exec.CommandContext(ctx, "pg_config", "--bindir").Output(); err == nil {
		dirs = append(dirs, strings.TrimSpace(string(out)))
	}
	for _, pattern := range distributionFolders {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches) // Newest first.
		dirs = append(dirs, matches...)
	}
	return dirs
}

// major runs the server as owner, so it also fails for programs that owner cannot reach or that lack a library.
func (p programs) major(owner account) (int, error) {
	if _, err := exec.LookPath(p.path("initdb")); err != nil {
		return 0, err
	}
	out, err := owner.command(p.path("postgres"), "--version").CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("run %s: %w: %q", p.path("postgres"), err, out)
	}
	match := versionPattern.FindSubmatch(out)
	if match == nil {
		return 0, fmt.Errorf("%s names no version: %q", p.path("postgres"), out)
	}
	return strconv.Atoi(string(match[1]))
}
