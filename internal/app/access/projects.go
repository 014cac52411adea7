package access

import (
	"context"
	"log/slog"
	"strings"
	"unicode/utf8"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// CreateProject makes a project and its first key.
func (s *Service) CreateProject(ctx context.Context, name string) (core.Project, NewKey, error) {
	if err := CheckProjectName(name); err != nil {
		return core.Project{}, NewKey{}, err
	}
	project, err := s.Store.CreateProject(ctx, name)
	if err != nil {
		return project, NewKey{}, err
	}
	key, err := s.CreateKey(ctx, core.Caller{ProjectID: project.ID}, KeyRequest{Name: "first"})
	return project, key, err
}

// CheckProjectName refuses a name that is empty, too long or not one line.
func CheckProjectName(name string) error {
	if n := utf8.RuneCountInString(strings.TrimSpace(name)); n == 0 || n > 200 {
		return core.Invalidf("name", "must have 1 to 200 characters")
	}
	return core.CheckLabel("name", name)
}

// Project reads the caller's project.
func (s *Service) Project(ctx context.Context, caller core.Caller) (core.Project, error) {
	return s.Store.Project(ctx, caller.ProjectID)
}

// DeleteProject deletes the project and all that it has, its audit log too.
func (s *Service) DeleteProject(ctx context.Context, caller core.Caller) error {
	slog.Info("deleting a project", "project_id", caller.ProjectID, "key_id", caller.KeyID)
	return s.Store.DeleteProject(context.WithoutCancel(ctx), caller.ProjectID)
}
