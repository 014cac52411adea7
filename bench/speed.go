package main

import (
	"fmt"
	"log"
	"time"
)

const usualWay = "an activity per call"

// idlePause lets one job's workflow close before the next job comes.
const idlePause = 50 * time.Millisecond

func (l *lab) pair(apart bool) (ours, usual contestant, err error) {
	in, err := l.install(apart, nil)
	if err != nil {
		return ours, usual, err
	}
	usual, err = l.startBaseline()
	return in.contestant, usual, err
}

func latency(l *lab) ([]row, error) {
	ours, usual, err := l.pair(false)
	if err != nil {
		return nil, err
	}
	return l.idleLatency("idle_latency", ours, usual, 2)
}

func (l *lab) idleLatency(name string, ours, usual contestant, target float64) ([]row, error) {
	const warmUp = 20
	taken, err := times(warmUp+l.count(100), idlePause, ours.running(task{tools: 1}), usual.running(task{tools: 1}))
	if err != nil {
		return nil, err
	}
	a, b := taken[0][warmUp:], taken[1][warmUp:]
	log.Printf("  95th percentile: nightshift %.1f ms, baseline %.1f ms", quantile(a, 0.95), quantile(b, 0.95))
	return []row{less(name, quantile(a, 0.5), quantile(b, 0.5), "ms", usualWay, target)}, nil
}

func throughput(l *lab) ([]row, error) {
	ours, usual, err := l.pair(false)
	if err != nil {
		return nil, err
	}
	empty, err := l.startEmpty()
	if err != nil {
		return nil, err
	}
	one, err := l.rates(task{tools: 1}, ours, usual, empty)
	if err != nil {
		return nil, err
	}
	ten, err := l.rates(task{tools: 10}, ours, usual)
	if err != nil {
		return nil, err
	}
	return []row{
		more("jobs_1_tool", one[0], one[1], "jobs/s", usualWay, 2),
		more("jobs_10_tools", ten[0], ten[1], "jobs/s", usualWay, 8),
		more("share_of_ceiling", one[0], one[2], "jobs/s", "a workflow of two empty activities", 0),
	}, nil
}

// apart runs the API and the worker as two processes, so no workflow starts eagerly. The baseline stays one.
func apart(l *lab) ([]row, error) {
	ours, usual, err := l.pair(true)
	if err != nil {
		return nil, err
	}
	rows, err := l.idleLatency("idle_latency_apart", ours, usual, 0)
	if err != nil {
		return nil, err
	}
	for _, t := range []task{{tools: 1}, {tools: 10}} {
		got, err := l.rates(t, ours, usual)
		if err != nil {
			return rows, err
		}
		rows = append(rows, more(t.rateName("apart"), got[0], got[1], "jobs/s", usualWay, 0))
	}
	return rows, nil
}

func (t task) rateName(variant string) string {
	if t.tools == 1 {
		return "jobs_1_tool_" + variant
	}
	return fmt.Sprintf("jobs_%d_tools_%s", t.tools, variant)
}
