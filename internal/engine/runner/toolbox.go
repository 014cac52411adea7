package runner

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// Tools implements agent.Toolbox. It also notes what was left out, for the next write.
func (j *job) Tools(ctx context.Context) ([]core.Tool, error) {
	// An API process keeps the client's presence up to date, so what the last write returned may be too old.
	if len(j.plan.ClientTools) > 0 {
		state, err := j.hold.read(ctx)
		if err != nil {
			return nil, err
		}
		j.state = state
	}
	if j.grantEdits != j.state.GrantEdits {
		if err := j.readGrant(ctx); err != nil {
			return nil, err
		}
	}
	stock, err := j.Definitions.Stock(ctx, j.claimed.ProjectID, j.state.Revision, j.plan.Shown(), time.Now().Before(j.ClientUntil()))
	if err != nil {
		return nil, err
	}
	if j.tools != nil && j.checkedAt == j.state.Version() && stock.SameConnections(j.stock) {
		return j.tools, nil
	}
	if err := j.readEvent(ctx, stock); err != nil {
		return nil, err
	}
	j.stock, j.checkedAt, j.catalog = stock, j.state.Version(), j.decide(stock)
	j.catalog.OfferAttachments(j.attachments)
	j.noteUnavailable(j.catalog.Unavailable)
	j.tools = make([]core.Tool, len(j.catalog.Entries))
	for i, e := range j.catalog.Entries {
		if j.tools[i] = e.Tool; j.claimed.Restored() {
			j.tools[i] = heldAfterRestore(e.Tool)
		}
	}
	return j.tools, nil
}

func (j *job) decide(stock tool.Stock) tool.Catalog {
	plan := j.plan.Shown()
	plan.Event = j.event
	return tool.Decide(plan, stock)
}

// readEvent fetches the signed event behind the job, the first time that a guard needs it. It is empty if its job has been deleted.
func (j *job) readEvent(ctx context.Context, stock tool.Stock) (err error) {
	for guards := range stock.Guards {
		if !j.plan.Signed || j.event != nil || !guard.ReadsEvent(guards) {
			continue
		}
		request := j.request
		if request.SignedBytes == 0 {
			request, err = j.Store.FirstRequest(ctx, cmp.Or(core.OrZero(j.plan.Rerun).Of, j.claimed.ID))
		}
		if err != nil {
			return err
		}
		j.event = request.Event()
	}
	return nil
}

// Event implements agent.Toolbox.
func (j *job) Event() core.Object { return j.event }

// noteUnavailable adds tools to the job's list of those left out, which the next write stores.
func (j *job) noteUnavailable(tools []core.UnavailableTool) {
	if len(tools) == 0 {
		return
	}
	if merged := core.MergeUnavailable(j.unavailable, tools); merged != nil {
		j.unavailable, j.unavailableChanged = merged, true
	}
}

// Invoke implements agent.Toolbox. It runs beside Append, so it reads only what Append leaves alone.
func (j *job) Invoke(ctx context.Context, call core.Call) (core.Step, error) {
	entry, _ := j.catalog.Find(call.Name)
	if entry.MaxConcurrency > 0 {
		defer j.releasePermit(ctx, entry.Semaphore(), call)
	}
	if err := j.hold.ensure(ctx); err != nil {
		return core.Step{}, err
	}
	return j.Invoker.Invoke(ctx, entry, tool.Caller{Job: j.claimed, Origin: j.origin, Grant: j.plan.Grant, Request: j.request, Reload: j.reload, StoreFile: j.storeFile}, call)
}

// ServerDown implements agent.Toolbox.
func (j *job) ServerDown(tool string) bool { return j.stock.ServerDown(tool) }

// reload returns the catalog for a call's next attempt, or an error if this run may send nothing more.
func (j *job) reload(ctx context.Context) (tool.Catalog, error) {
	state, err := j.hold.read(ctx)
	if err != nil {
		return tool.Catalog{}, err
	} else if state.SubjectDisabled {
		return tool.Catalog{}, core.SubjectDisabled
	} else if state.GrantEdits != j.grantEdits {
		return tool.Catalog{}, core.ErrStale
	}
	stock, err := j.Definitions.Stock(ctx, j.claimed.ProjectID, state.Revision, j.plan, false)
	if err != nil {
		return tool.Catalog{}, err
	}
	return j.decide(stock), j.hold.ensure(ctx)
}

// Subagent implements agent.Toolbox. A child that has been deleted counts as cancelled.
func (j *job) Subagent(ctx context.Context, id uuid.UUID) (core.Job, []core.Step, error) {
	child, err := j.Store.Job(ctx, core.Caller{ProjectID: j.claimed.ProjectID}, id)
	if core.KindOf(err) == core.NotFound {
		return core.Job{Status: core.Cancelled, ErrorCode: new(core.CodeCancelled), Error: new("its data was erased")}, nil, nil
	}
	if err != nil || !child.Status.Final() || child.Status == core.Completed {
		return child, nil, err
	}
	steps, err := j.Store.SubagentSteps(ctx, id)
	return child, steps, err
}

// ClientUntil implements agent.Toolbox.
func (j *job) ClientUntil() time.Time {
	if j.state.ClientUntil == nil {
		return time.Time{}
	}
	return *j.state.ClientUntil
}
