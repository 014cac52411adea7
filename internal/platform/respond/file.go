package respond

import (
	"io"
	"log/slog"
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// File answers with a file. The headers keep a browser from running anything in it.
func File(w http.ResponseWriter, file core.File, writeContent func(io.Writer) error) {
	contentType, disposition := file.MediaType, "attachment"
	if contentType == core.TextFile {
		contentType += "; charset=utf-8"
	}
	if file.Name != "" {
		disposition = mime.FormatMediaType(disposition, map[string]string{"filename": file.Name})
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", disposition)
	w.Header().Set("Content-Length", strconv.FormatInt(file.Size, 10))
	w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(core.UploadTimeout))
	// The client can tell from Content-Length that the content broke off.
	if err := writeContent(w); err != nil {
		slog.Info("a download broke off", "file_id", file.ID, "error", err)
	}
}
