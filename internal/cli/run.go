package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// runTokenSeconds is the longest that a token can last, so that a long job's stream can resume. It is never printed.
const runTokenSeconds = 24 * 60 * 60

// Run is a job to submit.
type Run struct {
	Agent      string
	Submission nightshift.Submission
	// Attach lists the paths of files to upload and attach.
	Attach []string
	// Grant names the end-user to run as. If it is zero, the job runs with the project key.
	Grant  nightshift.TokenRequest
	Detach bool
}

// Run submits a job and, unless it is detached or for later, follows it to its end.
func (s Session) Run(ctx context.Context, r Run) (err error) {
	if metadata := r.Submission.Metadata; metadata != nil && !json.Valid(metadata) {
		return Usagef(`--metadata must be a JSON object, such as '{"ticket": 7}'`)
	}
	client := s.client
	if !reflect.ValueOf(r.Grant).IsZero() {
		if r.Grant.Subject == "" {
			return Usagef("a grant belongs to an end-user: name one with --subject")
		}
		r.Grant.ExpiresIn, r.Grant.AllowedAgents = runTokenSeconds, []string{r.Agent}
		if len(r.Submission.RequiredTools) > 0 {
			// Only a project key may require tools. A token's request is a grant with a lifetime.
			err = json.Unmarshal(core.JSON(r.Grant), &r.Submission.RunAs)
		} else {
			client, err = client.As(ctx, r.Grant)
		}
		if err != nil {
			return err
		}
	}
	if r.Submission.Attachments, err = uploadAll(ctx, client, r.Attach, r.Submission.IdempotencyKey); err != nil {
		return err
	}
	if r.Detach || !r.Submission.RunAt.IsZero() {
		job, err := client.Submit(ctx, r.Agent, r.Submission)
		if err != nil {
			return err
		}
		if job.RunAt != nil {
			s.note("scheduled for %s", clock(*job.RunAt))
		}
		return s.show(job, job.JobID+"\n")
	}
	f := follower{Output: s.Output}
	for event, err := range client.Stream(ctx, r.Agent, r.Submission) {
		if err != nil {
			f.endLine()
			return f.lost(err)
		}
		f.showEvent(event)
	}
	// The job is read again with the project key, because a token is not shown unavailable_tools.
	job, err := s.client.GetJob(ctx, f.jobID)
	if err != nil {
		return f.lost(err)
	}
	return f.finish(job)
}

// follower shows a job's progress.
type follower struct {
	Output
	jobID string
	// writing is the part of the current reply that has been printed, and written is the last complete reply that was printed.
	writing strings.Builder
	written string
}

func (f *follower) showEvent(event nightshift.Event) {
	if delta := event.Delta; delta != nil && f.Live && !f.JSON {
		if delta.Reset {
			f.endLine()
		}
		f.writing.WriteString(delta.Text)
		_ = f.print(delta.Text) // a terminal
	}
	if event.Delta != nil {
		return
	}
	f.endLine()
	switch e := event.Entry; event.Type {
	case nightshift.EventJobAccepted:
		f.jobID = e.JobID
		f.note("job %s", e.JobID)
	case nightshift.EventToolCalled:
		f.note("→ %s %s", e.Tool, snippet(string(e.Arguments)))
	case nightshift.EventToolReturned:
		f.note("← %s", snippet(e.Result))
		for _, file := range e.Attachments {
			f.note("  %s: nightshift files get %s", file.MediaType, file.FileID)
		}
	case nightshift.EventToolQueued:
		f.note("… waiting for %s", waitText(nightshift.JobWait{Reason: string(core.ForPermit), Tool: e.Tool}))
	case nightshift.EventToolRetrying:
		f.note("! %s: waiting for %s", e.Reason, waitText(nightshift.JobWait{Reason: string(core.ForRetry), Tool: e.Tool, Until: e.RetryAt}))
	case nightshift.EventToolPending:
		f.note("… waiting for %s", waitText(nightshift.JobWait{Reason: string(core.ForResult), Tool: e.Tool, Until: e.ExpiresAt}))
	case nightshift.EventModelRetrying:
		f.note("! %s", retryEvent(e))
	case nightshift.EventApprovalRequested:
		// The arguments are printed in full, because a person must decide on them.
		f.note("? %s %s waits for: nightshift jobs approve %s %s (or deny)", e.Tool, e.Arguments, e.JobID, e.CallID)
		if e.Reason != "" {
			f.note("  held: %s", e.Reason)
		}
	}
}

func (f *follower) endLine() {
	if f.writing.Len() > 0 {
		_ = f.print("\n") // a terminal
		f.written = f.writing.String()
		f.writing.Reset()
	}
}

func (f *follower) lost(err error) error {
	if f.jobID != "" {
		f.note("The job goes on. Follow it with `nightshift jobs get --wait %s`, or stop it with `nightshift jobs cancel %[1]s`.", f.jobID)
	}
	return err
}

func (f *follower) finish(job nightshift.Job) error {
	text := resultText(job.Result)
	if strings.TrimSpace(text) == strings.TrimSpace(f.written) {
		text = ""
	}
	if err := f.show(job, text); err != nil {
		return err
	}
	for _, tool := range job.UnavailableTools {
		f.note("left out: %s", leftOut(tool))
	}
	if job.UnknownCalls > 0 {
		f.note("! %s with an unknown outcome: nightshift calls list --job %s", count(job.UnknownCalls, "call"), job.JobID)
	}
	f.note("%s in %s, %d tokens, session %s", job.Status, took(job.LatencyMS), job.Usage.TotalTokens, job.SessionID)
	return outcome(job)
}

// resultText returns a text result as it is, any other result as JSON, and "" if there is none.
func resultText(result json.RawMessage) string {
	var fields map[string]any
	if _ = json.Unmarshal(result, &fields); fields == nil {
		return ""
	}
	if text, ok := fields["text"].(string); ok && len(fields) == 1 {
		return strings.TrimSuffix(text, "\n") + "\n"
	}
	return indented(result) + "\n"
}

// outcome is the error for a job that ended without completing.
func outcome(job nightshift.Job) error {
	switch job.Status {
	case nightshift.StatusFailed:
		return Exitf(ExitJobFailed, "the job failed: %s", failure(job))
	case nightshift.StatusCancelled:
		return Exitf(ExitJobCancelled, "the job was cancelled")
	}
	return nil
}

func failure(job nightshift.Job) string {
	return Line(fmt.Sprintf("%s (%s)", core.OrZero(job.Error), core.OrZero(job.ErrorCode)))
}

func retryEvent(e *nightshift.Entry) string {
	return "retrying: " + retryText(nightshift.Retrying{Reason: e.Reason, Attempts: e.Attempts, Since: e.Since})
}

func retryText(r nightshift.Retrying) string {
	return fmt.Sprintf("%s (failed attempts: %d, since %s)", Line(r.Reason), r.Attempts, clock(r.Since))
}

func leftOut(tool nightshift.UnavailableTool) string {
	if tool.Count > 0 {
		return fmt.Sprintf("%d more (%s)", tool.Count, tool.Reason)
	}
	return fmt.Sprintf("%s (%s)", tool.Name, tool.Reason)
}
