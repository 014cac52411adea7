package access

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// SignIn is a session of the console.
type SignIn = store.SignIn

// StartSignIn starts a console session for the caller's key, and returns its id. With isLink it stands for a sign-in link instead.
func (s *Service) StartSignIn(ctx context.Context, caller core.Caller, isLink bool, lifetime time.Duration) (uuid.UUID, error) {
	id := core.NewID()
	return id, s.Store.InsertSignIn(ctx, id, caller.KeyID, isLink, core.Now().Add(lifetime))
}

// SignIn reads a session. It is NotFound once it has expired or was signed out of, or its key has been revoked.
func (s *Service) SignIn(ctx context.Context, id uuid.UUID) (SignIn, error) {
	return s.Store.SignIn(ctx, id)
}

// SignOut ends a session, and every sign-in link of its key.
func (s *Service) SignOut(ctx context.Context, in SignIn) error { return s.Store.DeleteSignIn(ctx, in) }

// RecordForm reports whether this is the first time that a session has sent a form with this content.
func (s *Service) RecordForm(ctx context.Context, in SignIn, content string) (first bool, err error) {
	return s.Store.RecordForm(ctx, in.ID, core.Digest(content))
}
