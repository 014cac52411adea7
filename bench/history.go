package main

import (
	"context"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"

	"github.com/nightshift-agents/nightshift/workflows"
)

func history(l *lab) (rows []row, err error) {
	ours, usual, err := l.pair(false)
	if err != nil {
		return nil, err
	}
	for _, shape := range []struct {
		name  string
		tools int
	}{{"1_tool", 1}, {"10_tools", 10}, {"100_tools", 100}} {
		a, err := footprintOf(ours, task{tools: shape.tools})
		if err != nil {
			return nil, err
		}
		b, err := footprintOf(usual, task{tools: shape.tools})
		if err != nil {
			return nil, err
		}
		rows = append(rows, less("actions_"+shape.name, a.actions, b.actions, "actions", usualWay, 0))
		if shape.tools == 100 {
			rows = append(rows, less("history_bytes_100_tools", a.bytes, b.bytes, "bytes", usualWay, 100))
		}
	}
	return rows, nil
}

// footprint is what a job costs Temporal. An action is a workflow's start, an activity, a timer or a signal.
type footprint struct{ bytes, actions float64 }

func footprintOf(c contestant, t task) (f footprint, err error) {
	job, err := c.submit(t)
	if err != nil {
		return f, err
	}
	if err := job.await(); err != nil {
		return f, err
	}
	ctx, id := context.Background(), workflows.JobID(uuid.MustParse(job.id))
	for events := c.temporal.GetWorkflowHistory(ctx, id, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil {
			return f, err
		}
		switch event.GetEventType() {
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED, enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED,
			enums.EVENT_TYPE_TIMER_STARTED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_SIGNALED:
			f.actions++
		}
	}
	described, err := c.temporal.DescribeWorkflowExecution(ctx, id, "")
	f.bytes = float64(described.GetWorkflowExecutionInfo().GetHistorySizeBytes())
	return f, err
}
