package runner

import (
	"context"
	"errors"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/agent"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool/rerun"
)

// useRecording turns a run into a rerun's. The run loses the toolbox that can send calls, and gets the original job's
// history, clock and tool results.
func (j *job) useRecording(ctx context.Context, run *agent.Run) error {
	earlier, original, err := j.Store.Recording(ctx, j.plan.Rerun.Of)
	if errors.Is(err, store.ErrNoRecording) {
		return core.ErrFenced // The rerun has been deleted with its original.
	} else if err != nil {
		return err
	}
	own := run.History
	own[0].OriginalAt = original[0].At
	j.attachments = latestAttachments(slices.Concat(earlier, own))
	// The tools may have been listed already, without the attachments of earlier turns.
	j.tools = nil
	run.History, run.Toolbox = slices.Concat(earlier, own), rerun.NewToolbox(j.Tools, original, own)
	return nil
}
