package main

import (
	"context"
	"log"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// clients is how many callers load a contestant at once.
	clients = 32
	// slowModelClients takes the place of clients when the model is slow, so that there is still enough work for every core.
	slowModelClients = 300
)

// result is a contestant's median rate, and what one of its jobs cost on average.
type result struct {
	perSecond float64
	cost
}

// race warms the contestants up, and lets them take turns.
func (l *lab) race(t task, contestants ...contestant) (results []result, err error) {
	// The peers share the cores with the contestants, so they collect their small heap seldom.
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	// The pause lets Temporal close and index a turn's workflows, which is part of their cost.
	pause := l.turn / 6
	for _, c := range contestants {
		if _, err := rate(c, task{tools: 1}, l.turn/3); err != nil {
			return nil, err
		}
	}
	time.Sleep(pause)
	rounds, takeTurn := l.rounds, func(c contestant) (float64, error) { return rate(c, t, l.turn) }
	if t.think > 0 {
		// Reaching a steady state and leaving it take longer than a turn, so each contestant has a single, longer one.
		rounds, takeTurn = 1, func(c contestant) (float64, error) { return steadyRate(c, t, l.count(slowModelClients), 2*l.turn) }
	}
	rates, spent, jobs := make([][]float64, len(contestants)), make([]cost, len(contestants)), make([]atomic.Int64, len(contestants))
	for range rounds {
		for i, c := range contestants {
			turn, err := l.meter.costOf(c, func() error {
				perSecond, err := takeTurn(c.counted(&jobs[i]))
				rates[i] = append(rates[i], perSecond)
				time.Sleep(pause)
				return err
			})
			if err != nil {
				return nil, err
			}
			spent[i] = spent[i].plus(1, turn)
		}
	}
	for i, c := range contestants {
		each := cost{}.plus(1/float64(jobs[i].Load()), spent[i])
		log.Printf("  %s: %.1f jobs/s; a job takes %v", c.name, rates[i], each)
		results = append(results, result{quantile(rates[i], 0.5), each})
	}
	return results, nil
}

// counted is the same contestant, but adds each job that it is given to a count.
func (c contestant) counted(jobs *atomic.Int64) contestant {
	submit := c.submit
	c.submit = func(t task) (ticket, error) {
		jobs.Add(1)
		return submit(t)
	}
	return c
}

// rate is jobs a second, from the first submit to the last callback. It suits jobs that never wait, and so keep the cores busy throughout.
func rate(c contestant, t task, turn time.Duration) (float64, error) {
	var group errgroup.Group
	var done atomic.Int64
	start := time.Now()
	for range clients {
		group.Go(func() error {
			n, err := c.runFor(t, turn)
			done.Add(int64(n))
			return err
		})
	}
	err := group.Wait()
	return float64(done.Load()) / time.Since(start).Seconds(), err
}

// steadyRate is jobs a second while every client has a job open. It is the sum of the clients' own rates, and each of those
// is taken over whole jobs, so it does not matter that jobs end in waves. A client's first job is not counted, and a client
// that has been measured goes on submitting until all have been.
func steadyRate(c contestant, t task, clients int, turn time.Duration) (sum float64, err error) {
	rates := make([]float64, clients)
	var measured atomic.Int64
	group, ctx := errgroup.WithContext(context.Background())
	for i := range clients {
		group.Go(func() error {
			// The starts are spread over the time that one job waits for the model.
			time.Sleep(t.think * time.Duration((t.tools+1)*i) / time.Duration(clients))
			if err := c.run(t); err != nil {
				return err
			}
			start := time.Now()
			n, err := c.runFor(t, turn)
			rates[i] = float64(n) / time.Since(start).Seconds()
			measured.Add(1)
			for err == nil && ctx.Err() == nil && measured.Load() < int64(clients) {
				err = c.run(t)
			}
			return err
		})
	}
	err = group.Wait()
	for _, perSecond := range rates {
		sum += perSecond
	}
	return sum, err
}

// runFor runs job after job until the time is up, and returns how many. It runs at least one.
func (c contestant) runFor(t task, d time.Duration) (n int, err error) {
	for start := time.Now(); err == nil && (n == 0 || time.Since(start) < d); n++ {
		err = c.run(t)
	}
	return n, err
}
