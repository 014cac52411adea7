package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// Differences lists what a replay can find changed.
var Differences = []string{"tool_calls", "status", "result", guardsChanged}

// The verdicts of a comparison.
const (
	verdictSame         = "same"
	verdictChanged      = "changed"
	verdictInconclusive = "inconclusive"
)

// replayed is what came of one job. It has no comparison if its rerun was refused or given up.
type replayed struct {
	JobID      string                 `json:"job_id"`
	Verdict    string                 `json:"verdict"`
	Error      string                 `json:"error,omitempty"`
	Comparison *nightshift.Comparison `json:"comparison,omitempty"`
	// GuardsChanged says that the file's guards would treat one of the job's calls otherwise.
	GuardsChanged bool `json:"guards_changed,omitempty"`
}

func (r *replayed) noteGuards(report *nightshift.GuardReport) {
	if r.GuardsChanged = changesCallOf(report, r.JobID); r.GuardsChanged && r.Verdict == verdictSame {
		r.Verdict = verdictChanged
	}
}

// changes lists the differences of a job that was rerun.
func (r replayed) changes() []string {
	if r.GuardsChanged {
		return append(slices.Clip(r.Comparison.Changes), guardsChanged)
	}
	return r.Comparison.Changes
}

func replayedAs(c nightshift.Comparison) replayed {
	r := replayed{JobID: c.Original.JobID, Verdict: c.Verdict, Comparison: &c}
	if c.Verdict == verdictInconclusive {
		r.Error = failure(c.Rerun)
	}
	return r
}

func notReplayed(job, why string) replayed {
	return replayed{JobID: job, Verdict: verdictInconclusive, Error: why}
}

func (r replayed) summary() string {
	switch r.Verdict {
	case verdictInconclusive:
		return "could not run: " + r.Error
	case verdictChanged:
		return "changed: " + strings.Join(r.changes(), ", ")
	}
	return r.Verdict
}

func (r replayed) row() []string {
	c := r.Comparison
	if r.Verdict == verdictInconclusive {
		return []string{r.JobID, "could not run", "", "", "", "", ""}
	}
	calls, result := verdictSame, ""
	if slices.Contains(c.Changes, "tool_calls") {
		calls = verdictChanged
	}
	if slices.Contains(c.Changes, "result") {
		result = verdictChanged
	}
	var used replayUsage
	used.add(*c)
	return []string{r.JobID, r.Verdict, calls, change(ending(c.Original), ending(c.Rerun)), result, used.tokens(), used.cost()}
}

// details says what changed, or why the job could not be rerun.
func (r replayed) details() string {
	if r.Verdict == verdictInconclusive {
		return r.JobID + "\n" + inset(Line(r.Error))
	}
	c := r.Comparison
	var lines []string
	for _, call := range c.ToolCalls {
		if call.Change != verdictSame {
			mark := map[string]string{"added": "+", "removed": "-", "moved": "moved"}[call.Change]
			lines = append(lines, fmt.Sprintf("%s %s %s", mark, call.Tool, cmp.Or(string(call.Arguments), call.RawArguments)))
		}
	}
	if slices.Contains(c.Changes, "result") {
		lines = append(lines, "- result "+string(c.Original.Result), "+ result "+string(c.Rerun.Result))
	}
	if slices.Contains(c.Changes, "status") && c.Rerun.Error != nil {
		lines = append(lines, "+ error "+failure(c.Rerun))
	}
	if r.GuardsChanged {
		lines = append(lines, "The guards would change a call, as listed below.")
	}
	text := fmt.Sprintf("%s (rerun %s)\n", r.JobID, c.Rerun.JobID)
	for _, line := range lines {
		text += inset(Line(core.Cut(line, maxDetail)))
	}
	return text
}

// maxDetail is how much of a call or a result the report shows. --json has all of it.
const maxDetail = 500

func ending(job nightshift.Job) string {
	if job.Status == nightshift.StatusFailed {
		return fmt.Sprintf("%s (%s)", job.Status, core.OrZero(job.ErrorCode))
	}
	return job.Status
}

// change writes a value, or how it changed.
func change(before, after string) string {
	if before == after {
		return after
	}
	return cmp.Or(before, "-") + " → " + cmp.Or(after, "-")
}

// replayReport is the result of a replay.
type replayReport struct {
	Same         int `json:"same"`
	Changed      int `json:"changed"`
	Inconclusive int `json:"inconclusive"`
	replayUsage
	Jobs []replayed `json:"jobs"`
	// Guards is set if there is a file.
	Guards *nightshift.GuardReport `json:"guards,omitempty"`
}

func newReplayReport(jobs []replayed, guards *nightshift.GuardReport) replayReport {
	report := replayReport{Jobs: jobs, Guards: guards}
	counts := map[string]int{}
	for _, job := range jobs {
		if counts[job.Verdict]++; job.Comparison != nil {
			report.add(*job.Comparison)
		}
	}
	report.Same, report.Changed, report.Inconclusive = counts[verdictSame], counts[verdictChanged], counts[verdictInconclusive]
	return report
}

func (r replayReport) text() string {
	rows, details := [][]string{{"JOB", "VERDICT", "TOOL CALLS", "STATUS", "RESULT", "TOKENS", "COST"}}, ""
	for _, job := range r.Jobs {
		if rows = append(rows, job.row()); job.Verdict != verdictSame {
			details += "\n" + job.details()
		}
	}
	if r.Guards != nil {
		details += "\n" + describeGuards(*r.Guards, len(r.Jobs))
	}
	return table(rows) + details + fmt.Sprintf("\n%s: %d same, %d changed, %d could not run. Tokens: %s%s.\n",
		count(len(r.Jobs), "job"), r.Same, r.Changed, r.Inconclusive, r.tokens(), labelled(". Cost: ", r.cost()))
}

// outcome is the command's error. A job that could not run comes first, because the others then tell only part of the story.
func (r replayReport) outcome(failOn []string) error {
	if r.Inconclusive > 0 {
		return fmt.Errorf("%d of %s could not be rerun", r.Inconclusive, count(len(r.Jobs), "job"))
	}
	failing := 0
	for _, job := range r.Jobs {
		if slices.ContainsFunc(job.changes(), func(changed string) bool { return slices.Contains(failOn, changed) }) {
			failing++
		}
	}
	if failing > 0 {
		return Exitf(ExitChanged, "%d of %s changed", failing, count(len(r.Jobs), "job"))
	}
	return guardsOutcome(r.Guards, failOn)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
