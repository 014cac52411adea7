package main

import (
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// inFlight is how long after a worker's death a request that it had already sent may still be read.
const inFlight = time.Second

// job is what the outside world has seen of one job.
type job struct {
	n    int
	calm bool
	// id came with the 202, and polled is the API's last word.
	id     string
	polled gjson.Result

	mu sync.Mutex
	// worker made the latest model call.
	worker   string
	arrivals []time.Time
	// asked counts model calls, calls has the tool requests' bodies, and told the results that the model was given, each by step.
	asked     map[int]int
	calls     map[int][]string
	told      map[int]string
	callbacks []callback
}

type callback struct {
	body, signature string
	at              time.Time
}

// noteModelCall, like the two below, returns how many such requests came before.
func (j *job) noteModelCall(worker string, results []core.Message) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.worker, j.arrivals = worker, append(j.arrivals, time.Now())
	for step, result := range results {
		j.told[step] = result.Text
	}
	j.asked[len(results)]++
	return j.asked[len(results)] - 1
}

func (j *job) noteToolCall(step int, body string) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.calls[step], j.arrivals = append(j.calls[step], body), append(j.arrivals, time.Now())
	return len(j.calls[step]) - 1
}

func (j *job) noteCallback(body, signature string) int {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.callbacks = append(j.callbacks, callback{body, signature, time.Now()})
	return len(j.callbacks) - 1
}

// resumed is when the job was first heard of after its worker died, or zero.
func (j *job) resumed(died time.Time) time.Time {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, at := range j.arrivals {
		if at.Sub(died) > inFlight {
			return at
		}
	}
	if len(j.callbacks) > 0 {
		return j.callbacks[0].at
	}
	return time.Time{}
}

// heldBy lists the jobs that a worker has begun and not reported.
func (w *world) heldBy(worker string) (held []*job) {
	for _, j := range w.ledger {
		j.mu.Lock()
		if j.worker == worker && len(j.callbacks) == 0 {
			held = append(held, j)
		}
		j.mu.Unlock()
	}
	return held
}
