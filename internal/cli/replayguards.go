package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// guardsChanged is the difference that guards would treat one of a job's calls otherwise.
const guardsChanged = "guards"

// judgeCalls returns what a file's guards would have done with the jobs' calls. Without a file, the guards are the stored ones.
func (s Session) judgeCalls(ctx context.Context, f replayFile, jobs []nightshift.Job) (*nightshift.GuardReport, error) {
	tools, toolsErr := narrowed[nightshift.ToolRules](f.tools)
	servers, serversErr := narrowed[nightshift.ServerRules](f.servers)
	if err := errors.Join(toolsErr, serversErr); err != nil {
		return nil, err
	}
	request := nightshift.GuardsRequest{Tools: tools, MCPServers: servers}
	for _, job := range jobs {
		request.JobIDs = append(request.JobIDs, job.JobID)
	}
	report, err := s.client.RerunGuards(ctx, request)
	if problem, ok := errors.AsType[*nightshift.Problem](err); ok && f.file != nil && len(problem.Errors) > 0 && problem.Errors[0].Field != "job_ids" {
		for _, wrong := range problem.Errors {
			f.file.Add(wrong.Field, wrong.Message)
		}
		err = f.err()
	}
	return &report, err
}

// convert copies the fields that a definition and one of the SDK's types have in common.
func convert(from, to any) error { return json.Unmarshal(core.JSON(from), to) }

// narrowed returns a section of a file with only the fields that R has, and so without addresses and secrets.
func narrowed[R, D any](section map[string]D) (json.RawMessage, error) {
	rules := map[string]R{}
	if err := convert(section, &rules); err != nil || len(rules) == 0 {
		return nil, err
	}
	return json.RawMessage(core.JSON(rules)), nil
}

// changesCallOf reports whether the guards would treat a call of the job, or of its subagents, otherwise.
func changesCallOf(report *nightshift.GuardReport, job string) bool {
	return report != nil && slices.ContainsFunc(report.Calls, func(c nightshift.GuardedCall) bool { return c.Changed && (c.JobID == job || c.RootJobID == job) })
}

// describeGuards lists the calls that the guards would have stopped or changed, and counts them.
func describeGuards(report nightshift.GuardReport, jobs int) (text string) {
	done := map[string]string{"send": "sent", "pin": "pinned", "hold": "held", "refuse": "refused"}
	for _, c := range report.Calls {
		text += fmt.Sprintf("%s  %s  %s", c.JobID, clock(c.CreatedAt), change(done[c.Was], done[c.Action]))
		if !c.Changed {
			text += ", as it was"
		}
		if c.RootJobID != c.JobID {
			text += " (a subagent of " + c.RootJobID + ")"
		}
		text += "\n" + inset(Line(core.Cut(c.Tool+" "+string(c.Arguments), maxDetail)))
		if c.Reason != "" {
			text += inset(Line(c.Reason))
		}
		text += "\n"
	}
	return text + fmt.Sprintf("Guards: of %s, %d would be held, %d refused and %d pinned to another value. That is a change for %d.\n"+
		"Limits start at zero, and add up only the calls of the %s chosen. A stopped call counts only if somebody approved it at the time.\n",
		count(report.Judged, "call"), report.Held, report.Refused, report.Pinned, report.Changed, count(jobs, "job"))
}

// guardsOutcome is the error of a replay in which only the guards can have changed anything.
func guardsOutcome(report *nightshift.GuardReport, failOn []string) error {
	if report != nil && report.Changed > 0 && slices.Contains(failOn, guardsChanged) {
		return Exitf(ExitChanged, "the guards would change what happened to %d of %s", report.Changed, count(report.Judged, "call"))
	}
	return nil
}
