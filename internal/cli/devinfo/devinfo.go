// Package devinfo is how other programs find a running `nightshift dev`.
package devinfo

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
}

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

// Publish writes dev.json, and notes dir as the stack that Find looks for.
func Publish(dir string, info Info) error {
	content, err := json.MarshalIndent(info, "", "  ")
	if err != nil {
		return err
	}
	// A user without a home still has a working stack, which only --data-dir can find.
	if home, err := Home(); err == nil && os.MkdirAll(home, 0o700) == nil {
		_ = WriteFile(filepath.Join(home, "last-dev"), []byte(dir))
	}
	return WriteFile(Path(dir), append(content, '\n'))
}

// Find reads the dev.json in dir or, if dir is empty, that of the stack which was started last.
func Find(dir string) (info Info, err error) {
	if dir == "" {
		home, err := Home()
		if err != nil {
			return info, ErrNotRunning
		}
		last, err := os.ReadFile(filepath.Join(home, "last-dev"))
		if err != nil {
			return info, ErrNotRunning
		}
		dir = string(last)
	}
	content, err := os.ReadFile(Path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return info, ErrNotRunning
	} else if err != nil {
		return info, err
	}
	err = json.Unmarshal(content, &info)
	return info, err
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
