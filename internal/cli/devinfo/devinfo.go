// Package devinfo is how other programs find a running `nightshift dev`.
package devinfo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Info is the content of dev.json.
type Info struct {
	APIURL          string `json:"api_url"`
	ProjectID       string `json:"project_id"`
	APIKey          string `json:"api_key"`
	TemporalAddress string `json:"temporal_address"`
	TemporalUIURL   string `json:"temporal_ui_url"`
	MetricsURL      string `json:"metrics_url"`
	// Env is what a separate worker, api or codes import needs to join the stack.
	Env map[string]string `json:"env"`
	// Dir is the folder that it was found in.
	Dir string `json:"-"`
}

// A note is a file in Home that holds a stack's folder. portNote is followed by the port of the stack's API.
const lastNote, portNote = "last-dev", "dev-on-"

// ErrNotRunning means that no dev.json was found.
var ErrNotRunning = errors.New("`nightshift dev` is not running")

// Home is where Nightshift keeps a user's files.
func Home() (string, error) {
	base, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("pass --data-dir: %w", err)
	}
	return filepath.Join(base, "nightshift"), nil
}

// Path is where a stack that lives in dir has its dev.json.
func Path(dir string) string { return filepath.Join(dir, "dev.json") }

// Publish writes dev.json, and notes dir as the stack that was started last, and as the one on its port.
func Publish(dir string, info Info) error {
	content, err := json.MarshalIndent(info, "", "  ")
	if err != nil {
		return err
	}
	if err := WriteFile(Path(dir), append(content, '\n')); err != nil {
		return err
	}
	// A user without a home still has a working stack, which only --data-dir can find.
	if home, err := Home(); err == nil && os.MkdirAll(home, 0o700) == nil {
		forgetStopped(home)
		_, port := hostAndPort(info.APIURL)
		_ = WriteFile(filepath.Join(home, lastNote), []byte(dir))
		_ = WriteFile(filepath.Join(home, portNote+port), []byte(dir))
	}
	return nil
}

// forgetStopped removes the notes of the ports whose stacks have stopped.
func forgetStopped(home string) {
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		// A name with a point is that of a note that is being written.
		if name := entry.Name(); strings.HasPrefix(name, portNote) && !strings.Contains(name, ".") {
			if _, err := findNoted(name); errors.Is(err, ErrNotRunning) {
				_ = os.Remove(filepath.Join(home, name))
			}
		}
	}
}

// Find reads the dev.json in dir or, if dir is empty, that of the stack which was started last.
func Find(dir string) (info Info, err error) {
	if dir == "" {
		return findNoted(lastNote)
	}
	content, err := os.ReadFile(Path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return info, ErrNotRunning
	} else if err != nil {
		return info, err
	}
	info.Dir = dir
	err = json.Unmarshal(content, &info)
	return info, err
}

// FindAt reads the dev.json of the stack whose API has an address.
func FindAt(apiURL string) (Info, error) {
	host, port := hostAndPort(apiURL)
	info, err := findNoted(portNote + port)
	if foundHost, foundPort := hostAndPort(info.APIURL); err == nil && (foundHost != host || foundPort != port) {
		return Info{}, ErrNotRunning
	}
	return info, err
}

// findNoted reads the dev.json in the folder that a note names.
func findNoted(note string) (Info, error) {
	home, err := Home()
	if err != nil {
		return Info{}, ErrNotRunning
	}
	dir, err := os.ReadFile(filepath.Join(home, note))
	if err != nil || len(dir) == 0 {
		return Info{}, ErrNotRunning
	}
	return Find(string(dir))
}

func hostAndPort(address string) (host, port string) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return "", ""
	} else if strings.EqualFold(parsed.Hostname(), "localhost") {
		return "127.0.0.1", parsed.Port()
	}
	return parsed.Hostname(), parsed.Port()
}

// WriteFile writes a file that only its owner can read, whole or not at all.
func WriteFile(name string, content []byte) error {
	file, err := os.CreateTemp(filepath.Dir(name), filepath.Base(name)+".*")
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), name)
}
