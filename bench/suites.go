package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// suite starts what it needs and measures some rows. -run chooses it by its name or by its group.
type suite struct {
	name, group string
	measure     func(*lab) ([]row, error)
}

var (
	oneTool   = task{tools: 1}
	tenTools  = task{tools: 10}
	slowModel = task{tools: 1, think: time.Second}
)

// suites has each comparison with the ratio that is its target.
var suites = []suite{
	latency("default", baseline, 3),
	throughput("default", oneTool, baseline, 3),
	throughput("default", tenTools, baseline, 10),
	throughput("default", slowModel, baseline, 3),
	{"history", "default", history},
	{"trigger", "default", trigger},

	latency("apart", baselineApart, 0),
	throughput("apart", oneTool, baselineApart, 2.5),
	throughput("apart", tenTools, baselineApart, 8),
	throughput("apart", slowModel, baselineApart, 0),

	throughput("aegra", oneTool, aegra, 2),
	throughput("aegra", tenTools, aegra, 4),

	throughput("dbos", tenTools, dbos, 0.8),
	throughput("dbos", task{tools: 50}, dbos, 2),

	{"hanging", "isolation", hangingTools},
	{"hanging_callbacks", "isolation", hangingCallbacks},
	{"batch", "isolation", batch},
	{"flood", "isolation", flood},

	{"crowd", "load", crowd},
	{"crowd_100kb", "load", crowdWithLongTranscripts},
	{"storm", "load", storm},
	{"schedules", "load", schedules},
	{"streams", "load", streams},
	{"files", "load", files},
	{"rows", "load", millionRows},
	{"long_job", "load", longJob},

	{"guard_cost", "guards", guardCost}, {"guard_limits", "guards", guardLimits}, {"agentdojo", "guards", agentDojo}, {"retail", "guards", retail},
}

// choose returns the suites that the names stand for. Without a Python, "all" leaves Aegra out.
func choose(names []string, hasPython bool) (chosen []suite, err error) {
	for _, name := range names {
		named := slices.DeleteFunc(slices.Clone(suites), func(s suite) bool {
			if name == "all" {
				return s.group == "aegra" && !hasPython
			}
			return name != s.name && name != s.group
		})
		if len(named) == 0 {
			return nil, fmt.Errorf("there is no suite %q: give -run all, or some of these groups and suites:%s", name, suiteList())
		}
		chosen = append(chosen, named...)
	}
	return chosen, nil
}

// suiteList has a line for each group.
func suiteList() string {
	var list strings.Builder
	for i, s := range suites {
		if i == 0 || s.group != suites[i-1].group {
			list.WriteString("\n  " + s.group + ":")
		}
		list.WriteString(" " + s.name)
	}
	return list.String()
}
