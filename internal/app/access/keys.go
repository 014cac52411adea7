package access

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// KeyName is what can be changed on a key. Its role cannot be, so a key that has been handed out never gains rights.
type KeyName struct {
	Name string `json:"name,omitempty" maxLength:"200"`
}

// KeyRequest asks for a key.
type KeyRequest struct {
	Name string          `json:"name,omitempty" maxLength:"200"`
	Role core.Credential `json:"role,omitempty" enum:"admin,operator,deploy" doc:"admin, the default, can do everything. operator reads, approves, cancels and redelivers. deploy defines agents, tools and MCP servers."`
}

// NewKey is a key with its value, which is shown this once.
type NewKey struct {
	core.Key
	Value string `json:"key" doc:"The key itself. It is shown only this once."`
}

// CreateKey adds a key to the caller's project.
func (s *Service) CreateKey(ctx context.Context, caller core.Caller, req KeyRequest) (NewKey, error) {
	if err := core.CheckLabel("name", req.Name); err != nil {
		return NewKey{}, err
	}
	role := cmp.Or(req.Role, core.AdminKey)
	if role != core.AdminKey && role != core.OperatorKey && role != core.DeployKey {
		return NewKey{}, core.Invalidf("role", "must be admin, operator or deploy")
	}
	value := liveKeyPrefix + rand.Text()
	if s.Development {
		value = testKeyPrefix + rand.Text()
	}
	key := core.Key{ID: core.NewID(), Name: req.Name, Role: role, Prefix: value[:len(liveKeyPrefix)+4], CreatedAt: core.Now()}
	return NewKey{key, value}, s.Store.InsertKey(ctx, caller, key, hashKey(value))
}

// Keys lists the project's keys.
func (s *Service) Keys(ctx context.Context, caller core.Caller, p core.Paging) (core.Page[core.Key], error) {
	return s.Store.Keys(ctx, caller.ProjectID, p)
}

// Key reads one key.
func (s *Service) Key(ctx context.Context, caller core.Caller, id uuid.UUID) (core.Key, error) {
	return s.Store.Key(ctx, caller.ProjectID, id)
}

// UpdateKey changes a key's name.
func (s *Service) UpdateKey(ctx context.Context, caller core.Caller, id uuid.UUID, patch spec.Patch) (core.Key, error) {
	key, err := s.Key(ctx, caller, id)
	if err != nil {
		return key, err
	}
	name := KeyName{key.Name}
	if err := spec.ApplyPatch(&name, patch); err != nil {
		return key, err
	}
	if err := core.CheckLabel("name", name.Name); err != nil {
		return key, err
	}
	return s.Store.RenameKey(ctx, caller, id, name.Name)
}

// RevokeKey stops a key at once, with its open streams and polls. Tokens that it minted stay valid until they expire.
func (s *Service) RevokeKey(ctx context.Context, caller core.Caller, id uuid.UUID) error {
	return s.Announcer.Result(s.Store.RevokeKey(ctx, caller, id))
}
