// Package poll runs the background loops of a process.
package poll

import (
	"context"
	"log/slog"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// warnEvery is how often a loop that keeps failing says so.
const warnEvery = 10 * time.Second

// Every calls work at once, and again each time that it has paused for interval, until ctx ends.
// An error is logged and does not end the loop. what names the work in the log, as in "applying retention".
func Every(ctx context.Context, interval time.Duration, what string, work func(context.Context) error) {
	var warned time.Time
	for pause := time.Duration(0); core.Sleep(ctx, pause) == nil; pause = interval {
		if err := work(ctx); err != nil && ctx.Err() == nil && time.Since(warned) > warnEvery {
			warned = time.Now()
			slog.Warn(what+" will be tried again", "error", err)
		}
	}
}
