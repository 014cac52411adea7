// Package respond writes the responses that the API and the console share: a job's server-sent events, and a stored file.
package respond

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// EventStream is the media type of a stream.
const EventStream = "text/event-stream"

// writeTimeout drops a reader that has stopped reading. It can come back with Last-Event-ID.
const writeTimeout = 30 * time.Second

// Source returns batches of events until it returns an error. An empty batch is sent as a keep-alive comment.
type Source interface {
	Next(ctx context.Context) ([]core.Event, error)
	Close()
}

// Events copies a source to a response, and closes the source.
func Events(ctx context.Context, w http.ResponseWriter, source Source) {
	defer source.Close()
	w.Header().Set("Content-Type", EventStream)
	w.Header().Set("X-Accel-Buffering", "no")
	w.WriteHeader(http.StatusOK)
	control := http.NewResponseController(w)
	// The connection may carry another request after this one.
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	for control.Flush() == nil {
		events, err := source.Next(ctx)
		if err != nil {
			if !errors.Is(err, io.EOF) && ctx.Err() == nil {
				slog.Warn("a stream ended early", "error", err)
			}
			return
		}
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := w.Write(encode(events)); err != nil {
			return
		}
	}
}

// encode formats events. Compact JSON has no line breaks, so text inside the data cannot forge an event.
func encode(events []core.Event) (out []byte) {
	if len(events) == 0 {
		return []byte(": keep-alive\n\n")
	}
	for _, event := range events {
		if event.ID != 0 {
			out = fmt.Appendf(out, "id: %d\n", event.ID)
		}
		out = fmt.Appendf(out, "event: %s\ndata: %s\n\n", event.Name, core.JSON(event.Data))
	}
	return out
}
