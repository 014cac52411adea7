package telemetry

import "sync"

// boundedLabel passes a label's first distinct values through, up to a limit, and replaces any others with "other".
// Each value adds time series that last as long as the process.
type boundedLabel struct {
	limit int

	mu   sync.Mutex
	seen map[string]bool
}

func (l *boundedLabel) of(value string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	if !l.seen[value] && len(l.seen) == l.limit {
		return "other"
	}
	l.seen[value] = true
	return value
}
