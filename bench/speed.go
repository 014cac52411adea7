package main

import (
	"fmt"
	"log"
	"time"
)

// idlePause lets one job's workflow close before the next job comes.
const idlePause = 50 * time.Millisecond

// besideSuffix ends the name of a row that compares Nightshift with the build that -beside names.
const besideSuffix = "_beside"

// latency is the suite that times one-tool jobs, one at a time. A target of zero means that the row has none.
func latency(group string, r rival, target float64) suite {
	name := "idle_latency" + r.suffix
	return suite{name, group, func(l *lab) ([]row, error) {
		contestants, err := l.field(r)
		if err != nil {
			return nil, err
		}
		var acts []func() error
		for _, c := range contestants {
			acts = append(acts, c.running(oneTool))
		}
		const warmUp = 20
		taken, err := times(warmUp+l.count(100), idlePause, acts...)
		if err != nil {
			return nil, err
		}
		var medians []float64
		for i, c := range contestants {
			log.Printf("  %s: 95th percentile %.1f ms", c.name, quantile(taken[i][warmUp:], 0.95))
			medians = append(medians, quantile(taken[i][warmUp:], 0.5))
		}
		rows := []row{less(name, medians[0], medians[1], "ms", r.description, target)}
		if l.beside != "" {
			rows = append(rows, less(name+besideSuffix, medians[0], medians[2], "ms", l.beside, 0))
		}
		return rows, nil
	}}
}

// throughput is the suite that measures jobs a second for one shape of job, and what each costs.
func throughput(group string, t task, r rival, target float64) suite {
	shape := t.name() + r.suffix
	return suite{"jobs_" + shape, group, func(l *lab) ([]row, error) {
		contestants, err := l.field(r)
		if err != nil {
			return nil, err
		}
		withCeiling := shape == oneTool.name()
		if withCeiling {
			empty, err := l.startCeiling()
			if err != nil {
				return nil, err
			}
			contestants = append(contestants, empty)
		}
		got, err := l.race(t, contestants...)
		if err != nil {
			return nil, err
		}
		rows := compare(shape, got[0], got[1], r.description, target)
		if l.beside != "" {
			rows = append(rows, compare(shape+besideSuffix, got[0], got[2], l.beside, 0)...)
		}
		if withCeiling {
			rows = append(rows, more("share_of_ceiling", got[0].perSecond, got[len(got)-1].perSecond, "jobs/s", "a workflow of two empty local activities", 0))
		}
		return rows, nil
	}}
}

// compare returns the rows for a race between two contestants. The target is for their rates.
func compare(shape string, ours, theirs result, against string, target float64) []row {
	return []row{
		more("jobs_"+shape, ours.perSecond, theirs.perSecond, "jobs/s", against, target),
		less("processor_"+shape, ours.processorTime(), theirs.processorTime(), "ms a job", against, 0),
		less("stored_"+shape, ours.storedBytes(), theirs.storedBytes(), "bytes a job", against, 0),
	}
}

// name is the task's part of a row's name, such as 10_tools or 1_tool_1s.
func (t task) name() string {
	name := fmt.Sprintf("%d_tools", t.tools)
	if t.tools == 1 {
		name = "1_tool"
	}
	if t.think > 0 {
		name += "_" + t.think.String()
	}
	return name
}
