package streams

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

var errRevoked = core.Errorf(core.Unauthorized, "the project key has been revoked")

// firstKeyCheck is when a reader's key is first looked up, in case it was revoked just as the request came in.
const firstKeyCheck = time.Second

// untilRevoked returns a context that ends when the caller's key is revoked.
// A token needs no watching, because disabling or erasing its subject ends every job that it can see.
func (s *Service) untilRevoked(caller core.Caller) (_ context.Context, stop func()) {
	if caller.KeyID == uuid.Nil {
		return context.Background(), func() {}
	}
	ctx, cancel := context.WithCancel(context.Background())
	notices := s.Bus.Subscribe(caller.KeyID)
	go func() {
		defer notices.Close()
		for pause := firstKeyCheck; ; pause = pollInterval {
			select {
			case <-ctx.Done():
				return
			case <-notices.Ready:
				notices.Take()
			case <-time.After(pause):
			}
			if s.revoked(caller) {
				cancel()
				return
			}
		}
	}()
	return ctx, cancel
}

// revoked is false if the key cannot be read. It has a context of its own, because cancelling a query would cost its connection.
func (s *Service) revoked(caller core.Caller) bool {
	ctx, cancel := context.WithTimeout(context.Background(), pollInterval)
	defer cancel()
	_, err := s.Store.Key(ctx, caller.ProjectID, caller.KeyID)
	return core.KindOf(err) == core.NotFound
}
