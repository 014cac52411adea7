// Package files stores and reads the files that jobs are given.
package files

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/filetype"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store *store.Store
	// UnusedMiB is how much one subject may have of files that no job uses.
	UnusedMiB int
}

// keyAllowance multiplies the limit on unused files for the project key, which uploads for batches and not for one person.
const keyAllowance = 10

// roomRetryAfter is longer than the SDKs wait, so that they report a full allowance at once.
const roomRetryAfter = 5 * time.Minute

// Upload is a file as it arrives.
type Upload struct {
	Name, ContentType, IdempotencyKey string
	// Size is negative if it is not known.
	Size    int64
	Content io.Reader
}

// Upload stores a file for the caller's subject.
func (s *Service) Upload(ctx context.Context, caller core.Caller, up Upload) (core.FileInfo, error) {
	if up.Size > core.MaxFileSize {
		return core.FileInfo{}, core.ErrFileTooLarge
	}
	mediaType, content, err := filetype.Detect(up.ContentType, up.Content)
	if err != nil {
		return core.FileInfo{}, err
	}
	n := store.NewFile{
		ProjectID: caller.ProjectID, Owner: caller.Grant(), Name: up.Name, MediaType: mediaType, Content: content,
		MaxSize: up.Size, UnusedLimit: int64(s.UnusedMiB) << 20,
	}
	if up.Size < 0 {
		n.MaxSize = core.MaxFileSize
	}
	if caller.Token == nil {
		n.UnusedLimit *= keyAllowance
	}
	if up.IdempotencyKey != "" {
		n.Key = core.Digest("file", caller.ProjectID, n.Owner.TenantID, n.Owner.Subject, up.IdempotencyKey)
	}
	file, err := s.Store.CreateFile(ctx, n)
	if errors.Is(err, store.ErrNoRoom) {
		err = core.TooManyf(roomRetryAfter, "you would have more than %d MiB of files that no job uses: attach or delete some, or raise NIGHTSHIFT_MAX_UNUSED_FILES_MIB", n.UnusedLimit>>20)
	}
	return file, err
}

// Get reads what is known about a file.
func (s *Service) Get(ctx context.Context, caller core.Caller, id uuid.UUID) (core.FileInfo, error) {
	return s.Store.File(ctx, caller, id)
}

// List lists the files that the caller may see.
func (s *Service) List(ctx context.Context, caller core.Caller, f core.FileFilter, p core.Paging) (core.Page[core.FileInfo], error) {
	return s.Store.Files(ctx, caller, f, p)
}

// Open returns a file, and the function that writes its content.
func (s *Service) Open(ctx context.Context, caller core.Caller, id uuid.UUID) (core.File, func(io.Writer) error, error) {
	info, err := s.Store.File(ctx, caller, id)
	return info.File, func(to io.Writer) error { return s.Store.CopyFile(ctx, to, info.File) }, err
}

// Delete deletes a file. A later turn of a session that used it is told that it is gone.
func (s *Service) Delete(ctx context.Context, caller core.Caller, id uuid.UUID) error {
	if _, err := s.Store.File(ctx, caller, id); err != nil {
		return err
	}
	return s.Store.DeleteFile(ctx, caller, id)
}
