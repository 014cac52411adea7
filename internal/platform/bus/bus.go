// Package bus tells the processes that follow a job that something has happened to it. A notice can be lost, so it only
// prompts its receiver to read PostgreSQL, where the change is stored.
package bus

import (
	"slices"
	"sync"

	"github.com/google/uuid"
)

// Kind says what a notice is about.
type Kind byte

// The kinds of notice.
const (
	// Changed: the job's status changed, or notices were lost.
	Changed Kind = iota
	// Claimed: a worker has taken the job.
	Claimed
	// Stepped: steps up to Seq are stored.
	Stepped
	// Watched: a stream has opened, so text is now worth publishing.
	Watched
	// Text: the model wrote Text after step Seq.
	Text
	// Restarted: the model call has started again, so the text sent since step Seq must be discarded.
	Restarted
	// Left: one of the job's clients has disconnected.
	Left
)

// Notice is news about one job. A revoked key is announced as Changed, with its id in place of a job's.
type Notice struct {
	Job  uuid.UUID `json:"j"`
	Kind Kind      `json:"k,omitempty"`
	Seq  int       `json:"s,omitempty"`
	Text string    `json:"t,omitempty"`
}

// maxBacklog is how many notices may wait for one subscriber before they are replaced by a single Changed. maxText is
// the size at which text notices are no longer merged.
const (
	maxBacklog = 128
	maxText    = 16 << 10
)

// Subscription queues the notices about one job. Publishing never waits for its reader.
type Subscription struct {
	// Ready has a value when Take has something to return.
	Ready chan struct{}

	hub     *hub
	job     uuid.UUID
	mu      sync.Mutex
	backlog []Notice
}

// Take returns the queued notices, oldest first.
func (s *Subscription) Take() []Notice {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices := s.backlog
	s.backlog = nil
	return notices
}

// Close stops the notices.
func (s *Subscription) Close() {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	rest := slices.DeleteFunc(s.hub.subscribers[s.job], func(other *Subscription) bool { return other == s })
	if len(rest) == 0 {
		delete(s.hub.subscribers, s.job)
		return
	}
	s.hub.subscribers[s.job] = rest
}

func (s *Subscription) push(n Notice) {
	s.mu.Lock()
	if len(s.backlog) >= maxBacklog {
		s.backlog = []Notice{{Job: s.job, Kind: Changed}}
	}
	s.backlog = merge(s.backlog, n)
	s.mu.Unlock()
	signal(s.Ready)
}

// merge appends n, joining it to the last notice when both are text of the same reply.
func merge(queue []Notice, n Notice) []Notice {
	if len(queue) > 0 && n.Kind == Text {
		if last := &queue[len(queue)-1]; last.Kind == Text && last.Job == n.Job && last.Seq == n.Seq && len(last.Text) < maxText {
			last.Text += n.Text
			return queue
		}
	}
	return append(queue, n)
}

func signal(ready chan struct{}) {
	select {
	case ready <- struct{}{}:
	default:
	}
}

// hub holds this process's subscriptions.
type hub struct {
	mu          sync.RWMutex
	subscribers map[uuid.UUID][]*Subscription
}

// Subscribe follows one job until the subscription is closed.
func (h *hub) Subscribe(job uuid.UUID) *Subscription {
	s := &Subscription{Ready: make(chan struct{}, 1), hub: h, job: job}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subscribers[job] = append(h.subscribers[job], s)
	return s
}

func (h *hub) deliver(n Notice) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, s := range h.subscribers[n.Job] {
		s.push(n)
	}
}

// resync tells every subscriber that it may have missed something.
func (h *hub) resync() {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for job, subscribers := range h.subscribers {
		for _, s := range subscribers {
			s.push(Notice{Job: job, Kind: Changed})
		}
	}
}
