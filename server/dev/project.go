package dev

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/cli/devinfo"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// project returns the stack's project and a key to it: the same key at every start, unless it has been revoked.
func (s *Stack) project(ctx context.Context) (core.Caller, string, error) {
	admin := s.server.Admin()
	works := func(key string) bool {
		_, err := admin.Access.AuthenticateKey(ctx, key)
		return err == nil
	}
	key, err := loadOrCreateSecret(s.opts.Dir, "api.key", works, func() (string, error) {
		projects, err := s.server.Store.Projects(ctx)
		if err != nil {
			return "", err
		}
		if len(projects) == 0 {
			_, key, err := admin.Access.CreateProject(ctx, "dev")
			return key.Value, err
		}
		key, err := admin.Access.CreateKey(ctx, core.Caller{ProjectID: projects[0].ID}, access.KeyRequest{Name: "dev"})
		return key.Value, err
	})
	if err != nil {
		return core.Caller{}, "", err
	}
	caller, err := admin.Access.AuthenticateKey(ctx, key)
	return caller, key, err
}

// loadOrCreateSecret reads a secret from a file in the stack's folder. If it is missing or not good, it writes a new one.
func loadOrCreateSecret(dir, name string, good func(string) bool, generate func() (string, error)) (string, error) {
	file := filepath.Join(dir, name)
	content, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if err == nil && good(string(content)) {
		return string(content), nil
	}
	secret, err := generate()
	if err != nil {
		return "", err
	}
	return secret, devinfo.WriteFile(file, []byte(secret))
}
