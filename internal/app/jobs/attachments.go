package jobs

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// attachments looks up the files that a submit names.
func (s *Service) attachments(ctx context.Context, caller core.Caller, agent core.Agent, names []string) ([]core.File, error) {
	if len(names) == 0 {
		return nil, nil
	}
	if agent.Model == "" {
		return nil, core.Invalidf("attachments", "%s runs without a model, so it cannot read files: set NIGHTSHIFT_MODEL, or put the text in the query", agent.Name)
	}
	ids := make([]uuid.UUID, len(names))
	for i, name := range names {
		var err error
		if ids[i], err = uuid.Parse(name); err != nil {
			return nil, core.Invalidf("attachments", "item %d is not a file_id: upload the file with POST /v1/files, and give the id from its answer", i)
		}
	}
	files, err := s.Store.Attachments(ctx, caller, ids)
	var total int64
	for _, file := range files {
		total += file.Size
	}
	if total > core.MaxAttachedBytes {
		return nil, core.Errorf(core.TooLarge, "the attachments are larger than %d MiB together: attach fewer to one job", core.MaxAttachedBytes>>20)
	}
	return files, err
}
