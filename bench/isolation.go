package main

import (
	"io"
	"log"
	"net/http"
	"time"
)

// probes are the other project's jobs: one on a model that takes half a second a call, and one on an instant model.
var probes = []task{{tools: 1, think: 500 * time.Millisecond}, {tools: 1}}

// probePause keeps the other project a light user.
const probePause = 300 * time.Millisecond

// neighbours is two projects on one `serve`, with the quiet one's usual times.
type neighbours struct {
	quiet, noisy contestant
	usual        [][]float64
}

func (l *lab) neighbours(noisyTool string) (n neighbours, err error) {
	in, err := l.install(false, nil)
	if err != nil {
		return n, err
	}
	noisy, err := l.account(in.site, in.User.URL, noisyTool)
	if err != nil {
		return n, err
	}
	n = neighbours{quiet: in.contestant, noisy: l.rest("the noisy project", noisy.User, nil)}
	if _, err := times(20, 0, n.quiet.running(probes[1])); err != nil {
		return n, err
	}
	n.usual, err = n.probe(l.count(9))
	return n, err
}

func (n neighbours) probe(count int) ([][]float64, error) {
	return times(count, probePause, n.quiet.running(probes[0]), n.quiet.running(probes[1]))
}

func (n neighbours) rows(name string, beside [][]float64) (rows []row) {
	for i, suffix := range []string{"", "_instant_model"} {
		log.Printf("  %s: %d jobs, the slowest in %.0f ms", name+suffix, len(beside[i]), quantile(beside[i], 0.999))
		rows = append(rows, less(name+suffix, quantile(beside[i], 0.5), quantile(n.usual[i], 0.5), "ms", "the job's usual time", 0.5))
	}
	return rows
}

// hanging probes while 500 of the noisy project's tool calls get no answer.
func hanging(l *lab) ([]row, error) {
	var hung gauge
	l.mux.Handle("/hang", hung.around(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice a caller leaving.
		<-r.Context().Done()
	})))
	n, err := l.neighbours("/hang")
	if err != nil {
		return nil, err
	}
	if _, err := submitAll(n.noisy, task{tools: 1}, l.count(500)); err != nil {
		return nil, err
	}
	if err := until(func() bool { return hung.peak() == l.count(500) }); err != nil {
		return nil, err
	}
	beside, err := n.probe(l.count(15))
	if err != nil {
		return nil, err
	}
	return n.rows("beside_hanging", beside), nil
}

// batch probes from the first submit of 5,000 jobs to their last callback. Their model is instant, so they want every core.
func batch(l *lab) ([]row, error) {
	n, err := l.neighbours("/tool")
	if err != nil {
		return nil, err
	}
	var done float64
	var refusal error
	size, start, over := l.count(5000), time.Now(), make(chan time.Duration, 1)
	go func() {
		var jobs []ticket
		if jobs, refusal = submitAll(n.noisy, task{tools: 1}, size); refusal == nil {
			done = completed(jobs)
		}
		over <- time.Since(start)
	}()
	beside := make([][]float64, len(probes))
	for ok := true; ok; ok = len(over) == 0 {
		taken, err := n.probe(1)
		if err != nil {
			return nil, err
		}
		for i := range beside {
			beside[i] = append(beside[i], taken[i]...)
		}
	}
	log.Printf("  the batch ran at %.1f jobs/s", float64(size)/(<-over).Seconds())
	return append(n.rows("beside_batch", beside), more("batch_completed", done, float64(size), "jobs", "all", 1)), refusal
}
