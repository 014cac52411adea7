package runner

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/nightshift-agents/nightshift/internal/agent"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// maxStalls ends a job whose runs keep dying, such as one that a bug makes panic.
const maxStalls = 20

// job is one run of one job. It is the agent loop's Journal and Toolbox.
type job struct {
	*Runner
	// claimed is the job as the run found it, and plan what it runs under. Only the plan's grant changes: see readGrant.
	claimed core.Job
	plan    core.Plan
	request core.Request
	origin  core.Origin
	// attachments are the files that the job may pass on to its subagents.
	attachments []core.File
	stalls      int
	giveUpSeq   int
	// startedAt is when the job would have started had it never waited.
	startedAt time.Time
	// hold can be used from any goroutine. The fields below it belong to the agent loop's.
	hold *hold

	// state is what the last write or read returned.
	state store.RunState
	// grantEdits is the state's GrantEdits when the grant was last read.
	grantEdits int64
	// spent is what the stored steps took from each model.
	spent   core.Spending
	catalog tool.Catalog
	// stock is what catalog was decided from, at the state's version checkedAt, and tools is the catalog as the loop sees it.
	stock     tool.Stock
	checkedAt int64
	tools     []core.Tool
	// event is the signed event behind the job, once a guard has needed it.
	event core.Object
	// unavailable lists the tools left out so far, and unavailableChanged says that the stored list is older.
	unavailable        []core.UnavailableTool
	unavailableChanged bool
	trail              []string
	// streaming says that text of the current reply has been published.
	streaming bool
	// unsent is the text of the current reply that was written while no stream was open.
	unsent []byte
}

func newJob(r *Runner, claim store.Claim, claimedAt time.Time) *job {
	own := claim.History[slices.IndexFunc(claim.History, func(s core.Step) bool { return s.JobID == claim.Job.ID }):]
	return &job{
		Runner: r, claimed: claim.Job, plan: claim.Plan, request: *own[0].Request, attachments: latestAttachments(claim.History), stalls: claim.Stalls,
		startedAt: time.Now().Add(-claim.Active), hold: newHold(r, claim, claimedAt), state: claim.State, spent: claim.Spent,
		origin: claim.Plan.OriginOf(claim.Job), unavailable: claim.Job.UnavailableTools, trail: extend(nil, own), giveUpSeq: claim.GiveUpSeq,
	}
}

// run works on the job, and then ends it or hands it back. If it stops after reportBy, its caller may no longer be listening.
func (j *job) run(ctx context.Context, history []core.Step, notices *bus.Subscription, reportBy time.Time) (progress core.Progress, err error) {
	ctx, span := telemetry.StartAgent(telemetry.ContinueTrace(ctx, j.plan.Trace), j.claimed.ID, j.claimed.SessionID, j.plan.Agent)
	defer func() {
		if err != nil {
			span.End(string(core.CodeInternal))
		} else {
			span.End(string(progress.ErrorCode))
		}
	}()

	outcome, err := j.workWithinLimits(ctx, history, notices)
	if failure, ok := errors.AsType[*core.Failure](err); ok {
		outcome = agent.Outcome{Failure: failure, Unsaved: outcome.Unsaved}
	} else if err != nil {
		return progress, err
	}

	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	verify := time.Now().After(reportBy)
	if outcome.Wait != nil {
		return j.release(ctx, outcome.Wait, verify)
	}
	return j.finish(ctx, outcome, verify)
}

func (j *job) release(ctx context.Context, wait *core.Wait, verify bool) (core.Progress, error) {
	status, err := j.Store.Release(ctx, j.hold.fence(), *wait, store.Stop{Active: time.Since(j.startedAt), Verify: verify})
	if err != nil {
		return core.Progress{}, err
	}
	j.Bus.Publish(bus.Notice{Job: j.claimed.ID, Kind: bus.Changed})
	return core.Progress{Status: status, ModelCalls: j.state.ModelCalls, Tokens: j.state.Tokens, LastSeq: j.state.LastSeq, Steps: j.trail, Wait: wait}, nil
}

func (j *job) finish(ctx context.Context, outcome agent.Outcome, verify bool) (core.Progress, error) {
	finished, changes, err := j.Store.Finish(ctx, store.Finish{
		Checkpoint: j.checkpoint(outcome.Unsaved), Ending: store.Ending{Result: outcome.Result, Failure: outcome.Failure},
		Verify: verify, MayHaveSubagents: len(j.plan.Agent.Subagents) > 0,
	})
	if err != nil {
		return core.Progress{}, err
	}
	j.Announcer.Announce(changes)
	if finished.Callback != nil {
		j.ExpectCallback(*finished.Callback)
	}
	ended := finished.Job
	progress := summary(ended, extend(j.trail, outcome.Unsaved))
	progress.Owed = finished.Owed
	slog.Info("job ended", "job_id", ended.ID, "project_id", ended.ProjectID, "agent", ended.Agent,
		"status", ended.Status, "error_code", progress.ErrorCode, "latency_ms", *ended.LatencyMS)
	return progress, nil
}

// workWithinLimits works until the job's time is up or the run loses the job. A *core.Failure ends the job.
func (j *job) workWithinLimits(ctx context.Context, history []core.Step, notices *bus.Subscription) (agent.Outcome, error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	go j.hold.watch(ctx, notices, abort)

	timed, cancel := context.WithDeadline(ctx, j.startedAt.Add(j.plan.Agent.Timeout()))
	defer cancel()
	outcome, err := j.work(timed, history)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case timed.Err() != nil && !errors.Is(err, core.ErrFenced):
		err = j.plan.Agent.TimedOut()
	}
	return outcome, err
}
