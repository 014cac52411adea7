package core

import (
	"context"
	"time"
)

// Now is the time as it is stored: in UTC, to the microsecond.
func Now() time.Time { return time.Now().UTC().Truncate(time.Microsecond) }

// Millis is a duration as the API reports it.
func Millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Sleep waits for d, or returns ctx's error if that ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
