package runner

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// writeTimeout bounds a write, and how long a tool's result is kept for a database that is away.
const writeTimeout = time.Minute

// Append implements agent.Journal. A write is finished even if the run is being aborted, so that a result is not lost.
func (j *job) Append(ctx context.Context, steps []core.Step) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	c := j.checkpoint(steps)
	err := j.write(ctx, c)
	// What came of a call cannot be had again, and storing it twice does no harm, so it is the one write that is worth repeating.
	for store.Down(err) && len(steps) == 1 && steps[0].EndsAttempt() && core.Sleep(ctx, 250*time.Millisecond) == nil {
		err = j.write(ctx, c)
	}
	if over, ok := errors.AsType[core.OverLimit](err); ok {
		j.releasePermitsOf(ctx, steps, over)
	}
	if err != nil {
		return err
	}
	j.unavailableChanged, j.streaming, j.trail, j.spent = false, false, extend(j.trail, steps), c.Spent
	if j.unsent = nil; j.state.Watched {
		j.Bus.Publish(bus.Notice{Job: j.claimed.ID, Kind: bus.Stepped, Seq: j.state.LastSeq})
	}
	for _, step := range steps {
		j.noteHealth(ctx, step)
	}
	if j.state.SubjectDisabled {
		// The job is ended here and not by the loop, which would store these steps again with the end.
		changes, err := j.Store.End(ctx, j.claimed.ID, core.SubjectDisabled)
		j.Announcer.Announce(changes)
		return cmp.Or(err, core.ErrFenced)
	}
	return nil
}

// UpdateRetrying implements agent.Journal.
func (j *job) UpdateRetrying(ctx context.Context, now core.Retrying) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	c := j.checkpoint(nil)
	c.Retrying = &now
	return j.write(ctx, c)
}

func (j *job) write(ctx context.Context, c store.Checkpoint) error {
	sentAt := time.Now()
	state, changes, err := j.Store.Append(ctx, c)
	if err == nil || errors.Is(err, core.ErrStale) {
		j.state = state
		j.hold.confirm(state, sentAt)
		j.Announcer.Announce(changes)
	}
	return err
}

// checkpoint wraps steps with all that is stored beside them.
func (j *job) checkpoint(steps []core.Step) store.Checkpoint {
	of := &j.claimed
	c := store.Checkpoint{Fence: j.hold.fence(), Of: of, Origin: j.origin, Steps: steps, CheckedAt: j.checkedAt, Active: time.Since(j.startedAt)}
	c.Spent = j.spent.With(steps, j.Definitions.Prices())
	if j.unavailableChanged {
		c.Unavailable = j.unavailable
	}
	for i, step := range steps {
		c.Retrying = step.Retrying
		switch {
		case step.AnswerLost && step.ToolKind == core.KindWebhook:
			steps[i].Deliveries = []core.Attempt{{
				ID: core.NewID(), Tool: step.Tool, JobID: &of.ID, CallID: step.CallID, Subject: of.Subject, Attempt: 1,
				Error: new("outcome unknown: the worker stopped while waiting for the answer"), DurationMS: step.DurationMS, CreatedAt: step.At,
			}}
		case step.Kind == core.ApprovalAsked:
			c.Events = append(c.Events, core.ApprovalRequestedEvent(of.Approval(step)))
		case step.StartsSubagent():
			plan, request := j.catalog.Delegate(*of, j.plan, step, j.plan.Agent.Timeout()-c.Active)
			request.Timezone, request.Past = j.request.Timezone, j.request.Past
			c.Children = append(c.Children, core.NewJob{
				ID: step.ChildID, ProjectID: of.ProjectID, Source: core.FromParent, Plan: plan, Request: request, MayBeRepeat: of.Restored(),
				Visibility: of.Visibility, Subject: of.Subject, TenantID: of.TenantID,
			})
		}
	}
	return c
}

// noteHealth writes only if a call failed, or worked on a tool whose last call had failed.
// It never fails the job, because a tool's health is about many calls and can miss one.
func (j *job) noteHealth(ctx context.Context, step core.Step) {
	for _, attempt := range step.Deliveries {
		if !attempt.Final || !attempt.Failed() && !slices.Contains(j.state.FailingTools, attempt.ToolID) {
			continue
		}
		changes, err := j.Store.NoteHealth(ctx, j.claimed.ProjectID, attempt, func(since time.Time) core.NewEvent { return core.ToolHealthEvent(attempt, since) })
		if err != nil {
			slog.Warn("a tool's health was not recorded", "job_id", j.claimed.ID, "error", err)
		}
		j.Announcer.Announce(changes)
	}
}

// DrawModelCall implements agent.Journal.
func (j *job) DrawModelCall(ctx context.Context, tokens int64) error {
	if tree := j.plan.Parent; tree != nil {
		return j.Store.DrawModelCall(ctx, *tree, tokens)
	}
	return nil
}

// SessionSteps implements agent.Journal.
func (j *job) SessionSteps(ctx context.Context, keep func(core.Step, bool) bool) ([]core.Step, error) {
	return j.Store.SessionSteps(ctx, j.origin.Root, keep)
}

// SubagentUse implements agent.Journal.
func (j *job) SubagentUse(ctx context.Context) (calls int, tokens int64, err error) {
	return j.Store.SubagentUse(ctx, j.claimed.ID)
}

func (j *job) publishText(text string) {
	// The text is kept while nobody watches, so that a stream which opens just after the submit has the reply's first words.
	if j.unsent = append(j.unsent, text...); j.hold.isWatched() {
		j.Bus.Publish(bus.Notice{Job: j.claimed.ID, Kind: bus.Text, Seq: j.state.LastSeq, Text: string(j.unsent)})
		j.streaming, j.unsent = true, j.unsent[:0]
	}
}

func (j *job) publishRestart() {
	if j.unsent = nil; j.streaming {
		j.streaming = false
		j.Bus.Publish(bus.Notice{Job: j.claimed.ID, Kind: bus.Restarted, Seq: j.state.LastSeq})
	}
}
