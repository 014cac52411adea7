package server

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// largeHeap is the live size past which a process is mostly holding open jobs and streams, which sit still.
const largeHeap = 48 << 20

// PaceCollector lets a large heap grow by half between collections, and not double, until ctx ends.
// A small heap keeps Go's default, under which it is already collected often.
func PaceCollector(ctx context.Context) {
	live, current := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, 0
	for core.Sleep(ctx, time.Second) == nil {
		metrics.Read(live)
		if wanted := growthPercent(live[0].Value.Uint64()); wanted != current {
			current = wanted
			debug.SetGCPercent(wanted)
		}
	}
}

func growthPercent(live uint64) int {
	if live > largeHeap {
		return 50
	}
	return 100
}
