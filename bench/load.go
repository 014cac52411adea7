package main

import (
	"errors"
	"log"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// clients is how many callers load a contestant at once.
const clients = 32

// rate is jobs a second, with each client submitting its next job when its last has been reported.
func rate(c contestant, t task, spell time.Duration) (float64, error) {
	var group errgroup.Group
	var done atomic.Int64
	start := time.Now()
	for range clients {
		group.Go(func() (err error) {
			for ok := true; ok; ok = err == nil && time.Since(start) < spell {
				err = c.run(t)
				done.Add(1)
			}
			return err
		})
	}
	err := group.Wait()
	return float64(done.Load()) / time.Since(start).Seconds(), err
}

// rates warms the contestants up, lets them take turns, and returns the median rate of each.
func (l *lab) rates(t task, contestants ...contestant) (medians []float64, err error) {
	taken := make([][]float64, len(contestants))
	for round := -1; round < l.rounds; round++ {
		for i, c := range contestants {
			shape, spell := t, l.spell
			if round < 0 {
				shape, spell = task{tools: 1}, l.spell/3
			}
			perSecond, err := rate(c, shape, spell)
			if err != nil {
				return nil, err
			}
			if round >= 0 {
				taken[i] = append(taken[i], perSecond)
			}
			// Temporal closes and indexes the last workflows in nobody's turn.
			time.Sleep(l.spell / 5)
		}
	}
	for i, c := range contestants {
		log.Printf("  %s, %d tools: %.1f jobs/s", c.name, t.tools, taken[i])
		medians = append(medians, quantile(taken[i], 0.5))
	}
	return medians, nil
}

// times does the acts in turn, n times, after a pause each, and returns how many milliseconds each took.
func times(n int, pause time.Duration, acts ...func() error) ([][]float64, error) {
	taken := make([][]float64, len(acts))
	for range n {
		for i, act := range acts {
			time.Sleep(pause)
			start := time.Now()
			if err := act(); err != nil {
				return nil, err
			}
			taken[i] = append(taken[i], core.Millis(time.Since(start)))
		}
	}
	return taken, nil
}

func (c contestant) running(t task) func() error { return func() error { return c.run(t) } }

// submitAll submits n jobs as fast as they are taken.
func submitAll(c contestant, t task, n int) ([]ticket, error) {
	jobs := make([]ticket, n)
	var group errgroup.Group
	group.SetLimit(clients)
	for i := range jobs {
		group.Go(func() (err error) {
			jobs[i], err = c.submit(t)
			return err
		})
	}
	return jobs, group.Wait()
}

// completed waits for jobs, and counts those that gave the right answer.
func completed(jobs []ticket) (n float64) {
	for _, job := range jobs {
		if err := job.await(); err != nil {
			log.Print("  ", err)
		} else {
			n++
		}
	}
	return n
}

func quantile(values []float64, q float64) float64 {
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)))]
}

func until(condition func() bool) error {
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			return errors.New("what the benchmark waited for never happened")
		}
	}
	return nil
}
