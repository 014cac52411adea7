package runner

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// loadFile reads a file that one of the session's steps names. Whose it is was checked when that step was made.
func (j *job) loadFile(ctx context.Context, file core.File) ([]byte, error) {
	content := bytes.NewBuffer(make([]byte, 0, file.Size))
	err := j.Store.CopyFile(ctx, content, file)
	return content.Bytes(), err
}

// storeFile stores a file that a tool answered with, for as long as the job is kept.
func (j *job) storeFile(ctx context.Context, mediaType string, content io.Reader) (core.File, error) {
	stored, err := j.Store.CreateFile(ctx, store.NewFile{
		ProjectID: j.claimed.ProjectID, Owner: j.plan.Grant, MediaType: mediaType, Content: content, UsedBy: j.claimed.ID,
	})
	if err != nil && core.KindOf(err) == "" {
		slog.Warn("a tool's file was not stored", "job_id", j.claimed.ID, "error", err)
	}
	return stored.File, err
}

// latestAttachments returns the files of the session's last request that had any.
func latestAttachments(history []core.Step) []core.File {
	for _, step := range slices.Backward(history) {
		if step.Kind == core.Accepted && len(step.Request.Attachments) > 0 {
			return step.Request.Attachments
		}
	}
	return nil
}
