package telemetry

import "sync"

// boundedLabel keeps a label's first values and calls the rest "other", because each value costs series for as long as the process lives.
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
