package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// chunkSize is how much of a file an upload or a download has in memory.
	chunkSize = 128 << 10
	// chunkSlots is how many connections may carry chunks at once, so that files cannot take the pool from jobs.
	chunkSlots = 4
	// minCountedSize is the least that a file counts toward its owner's limit, which thereby also bounds their number.
	minCountedSize = 1 << 20
	// abandonedAfter is when the chunks of an upload expire, if its process died before it could delete them.
	abandonedAfter = core.UploadTimeout + time.Minute
	cleanUpTimeout = 10 * time.Second
)

// ErrNoRoom means that a file would take its owner past NewFile.UnusedLimit.
var ErrNoRoom = errors.New("too many unused files")

// NewFile is a file about to be stored.
type NewFile struct {
	ProjectID uuid.UUID
	// Owner gives the subject and the tenant.
	Owner           core.Grant
	Name, MediaType string
	Content         io.Reader
	// MaxSize is the most that Content can hold.
	MaxSize int64
	// UnusedLimit, if set, is the most bytes of unused files that the owner may have.
	UnusedLimit int64
	// Key, if set, makes a repeated upload return the first one's file.
	Key []byte
	// UsedBy, if set, is the job whose tool answered with the file.
	UsedBy uuid.UUID
}

// CreateFile stores a file as it is read. Nothing of it is kept unless all of it arrives.
func (s *Store) CreateFile(ctx context.Context, n NewFile) (file core.FileInfo, err error) {
	id := core.NewID()
	if err := s.reserveFile(ctx, id, n); err != nil {
		return file, err
	}
	defer func() {
		if err != nil || file.ID != id.String() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
			defer cancel()
			_, _ = s.pool.Exec(ctx, deleteFile, id) // it expires otherwise
		}
	}()
	sum := sha256.New()
	size, err := s.writeChunks(ctx, id, io.TeeReader(n.Content, sum))
	if err != nil {
		return file, err
	}
	whole := sealedFile{core.File{ID: id.String(), MediaType: n.MediaType, Name: n.Name, Size: size}, hex.EncodeToString(sum.Sum(nil))}
	if file, err = s.completeFile(ctx, n, whole); sqlState(err) != uniqueViolation {
		return file, err
	}
	file, err = s.fileWhere(ctx, inProject(n.ProjectID).and("key_hash = ?", n.Key))
	if err == nil && (file.SHA256 != whole.SHA256 || file.Name != n.Name) {
		err = &core.Error{Kind: core.Conflict, Field: "Idempotency-Key", Message: "was used with another file: send the same file and name, or a new key"}
	}
	return file, err
}

// reserveFile makes the file's row. An owner's uploads do this one at a time, so that together they keep to the limit.
func (s *Store) reserveFile(ctx context.Context, id uuid.UUID, n NewFile) error {
	subject, tenant := core.NonZero(n.Owner.Subject), core.NonZero(n.Owner.TenantID)
	return s.transact(ctx, func(tx pgx.Tx) error {
		if n.UnusedLimit > 0 {
			if err := checkRoom(ctx, tx, n); err != nil {
				return err
			}
		}
		_, err := tx.Exec(ctx, "INSERT INTO files (id, project_id, subject, tenant_id, size, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6, now() + $7)",
			id, n.ProjectID, subject, tenant, n.MaxSize, core.Now(), abandonedAfter)
		return err
	})
}

func checkRoom(ctx context.Context, tx pgx.Tx, n NewFile) error {
	if err := Lock(ctx, tx, "files "+n.ProjectID.String()+n.Owner.Subject); err != nil {
		return err
	}
	w := inProject(n.ProjectID).and("expires_at > now() AND coalesce(tenant_id, '') = ?", n.Owner.TenantID)
	if n.Owner.Subject == "" {
		w.and("subject IS NULL")
	}
	equal(w, "subject", n.Owner.Subject)
	var taken int64
	err := tx.QueryRow(ctx, fmt.Sprintf("SELECT coalesce(sum(greatest(size, %d)), 0)::bigint FROM files%s", minCountedSize, w), w.args...).Scan(&taken)
	if err == nil && taken+max(n.MaxSize, minCountedSize) > n.UnusedLimit {
		return ErrNoRoom
	}
	return err
}

func (s *Store) writeChunks(ctx context.Context, id uuid.UUID, content io.Reader) (size int64, err error) {
	chunk := bytes.NewBuffer(make([]byte, 0, chunkSize+bytes.MinRead))
	for seq := 0; ; seq++ {
		chunk.Reset()
		n, err := chunk.ReadFrom(io.LimitReader(content, chunkSize))
		if size += n; size > core.MaxFileSize {
			return size, core.ErrFileTooLarge
		}
		if err != nil || n == 0 {
			return size, err
		}
		err = s.withChunkSlot(ctx, func() error {
			_, err := s.pool.Exec(ctx, "INSERT INTO file_chunks (file_id, seq, data) VALUES ($1, $2, $3)", id, seq, s.keys.Seal(chunk.Bytes()))
			return err
		})
		if sqlState(err) == foreignKeyViolation {
			return size, errErasedUpload
		} else if err != nil {
			return size, err
		}
	}
}

var errErasedUpload = core.Errorf(core.Conflict, "the owner's data was erased during the upload: send the file again")

// completeFile makes the file visible. It fails with a unique violation if another file holds the key.
func (s *Store) completeFile(ctx context.Context, n NewFile, whole sealedFile) (file core.FileInfo, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		if n.Key != nil {
			if _, err := tx.Exec(ctx, "DELETE FROM files WHERE key_hash = $1 AND expires_at <= now()", n.Key); err != nil {
				return err
			}
		}
		file, err = s.scanFile(tx.QueryRow(ctx, "UPDATE files SET data = $2, size = $3, key_hash = $4, expires_at = now() + $5 WHERE id = $1 RETURNING "+fileColumns,
			whole.ID, s.seal(whole), whole.Size, n.Key, core.UnusedFileLifetime))
		switch {
		case errors.Is(err, pgx.ErrNoRows):
			return errErasedUpload
		case err != nil || n.UsedBy == uuid.Nil:
			return err
		}
		file.ExpiresAt = nil
		return useFiles(ctx, tx, n.UsedBy, []core.File{whole.File})
	})
	return file, err
}

func (s *Store) withChunkSlot(ctx context.Context, fn func() error) error {
	select {
	case s.chunks <- struct{}{}:
		defer func() { <-s.chunks }()
		return fn()
	case <-ctx.Done():
		return ctx.Err()
	}
}
