package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/filetype"
)

// maxReplyText is the most bytes that a result of core.MaxToolResult characters can have.
const maxReplyText = core.MaxToolResult * utf8.UTFMax

// blobs takes the parts of one reply that were not declared as text, and collects those that it stores.
type blobs struct {
	by    Caller
	files []core.File
}

// read stores a part as it arrives, if it is an image or a PDF. It returns the text that stands for the part in the
// result, and an error only if the part broke off. A part that cannot be stored does not fail a call that has taken effect.
func (b *blobs) read(ctx context.Context, declared string, part io.Reader) (string, error) {
	content := &countingReader{from: io.LimitReader(part, core.MaxFileSize+1)}
	if text, ok := b.take(ctx, declared, content); ok {
		return text, content.err
	}
	_, _ = io.Copy(io.Discard, content)
	switch {
	case content.size == 0:
		return "", content.err
	case content.size > core.MaxFileSize:
		return fmt.Sprintf("[%.100s, more than %d MiB, not shown]", declared, core.MaxFileSize>>20), nil
	}
	return fmt.Sprintf("[%.100s, %d bytes, not shown]", declared, content.size), content.err
}

// take reports false if the model cannot be given the content.
func (b *blobs) take(ctx context.Context, declared string, content io.Reader) (string, bool) {
	mediaType, whole, err := filetype.Detect(declared, content)
	switch {
	case err != nil || len(b.files) == core.MaxAttachments:
		return "", false
	case mediaType == core.TextFile:
		// Many frameworks send application/octet-stream for any bytes, also those of text.
		// Read one byte past the limit, to learn whether the reply was longer.
		text, err := io.ReadAll(io.LimitReader(whole, maxReplyText+1))
		return string(text), err == nil
	}
	file, err := b.by.StoreFile(ctx, mediaType, whole)
	if err != nil {
		return "", false
	}
	b.files = append(b.files, file)
	return fmt.Sprintf("[%s, %d bytes]", file.MediaType, file.Size), true
}

// countingReader keeps a part's size, and the error with which it broke off.
type countingReader struct {
	from io.Reader
	size int
	err  error
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if r.size += n; r.err == nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
