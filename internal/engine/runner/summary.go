package runner

import (
	"cmp"
	"fmt"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// trailLength is how many of a job's latest steps Temporal is told, so that its history does not grow with the job.
const trailLength = 20

// extend adds steps to a trail. It names only tools that were in the catalog, since any other name is the model's own text.
func extend(trail []string, steps []core.Step) []string {
	for _, step := range steps {
		name := "model"
		switch {
		case step.Kind == core.Replied:
		case step.Kind == core.Compacted:
			name = "compaction"
		case step.Kind != core.ToolReturned:
			continue
		case step.ToolKind == "":
			name = string(cmp.Or(step.Outcome, core.CallRefused)) + " call"
		case step.ToolKind == core.KindClient:
			name = "client tool"
		default:
			name = step.Tool
		}
		if step.IsError {
			name += " (error)"
		}
		trail = append(trail, fmt.Sprintf("%s %.0fms", name, step.DurationMS))
	}
	return trail[max(len(trail)-trailLength, 0):]
}

func summary(job core.Job, trail []string) core.Progress {
	progress := core.Progress{Status: job.Status, ModelCalls: job.ModelCalls, Tokens: job.Usage.TotalTokens, LastSeq: job.LastSeq, Steps: trail}
	if job.ErrorCode != nil {
		progress.ErrorCode = *job.ErrorCode
	}
	return progress
}
