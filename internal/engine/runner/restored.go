package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
)

// recordRestore is called when the database has lost steps of a job. Many runs may notice that at once, and one records it.
func (r *Runner) recordRestore(ctx context.Context, job uuid.UUID) error {
	r.recording.Lock()
	defer r.recording.Unlock()
	seen, err := r.Store.Inspect(ctx, job)
	if err != nil || seen.Job.Restored() {
		return err
	}
	return liveness.RecordRestore(ctx, r.Store, "it lacks steps that job "+job.String()+" had stored", r.Lease.Current().Renewal)
}

// heldAfterRestore makes every call to a tool wait for the project if calling it twice could do harm, or if it has a rule of its own.
// A call to a subagent is not held, because the subagent holds its own calls.
func heldAfterRestore(t core.Tool) core.Tool {
	if !t.Repeatable && t.Kind != core.KindSubagent {
		t.ApprovalWindow = cmp.Or(t.ApprovalWindow, core.DefaultApprovalWindow)
	}
	t.ApprovalWhen, t.Approver = nil, core.ProjectApproves
	return t
}

// sentAfterBackup answers the calls that the backup shows as about to be sent: those that were approved, and those that
// waited for a retry and are not idempotent. They were most likely sent a moment later, so their outcome is unknown.
func sentAfterBackup(job core.Job, history []core.Step) (results []core.Step) {
	if !job.Restored() {
		return nil
	}
	for _, call := range slices.Concat(core.CallsIn(history)...) {
		due := call.Phase == core.CallApproved || call.Phase == core.CallAwaitsRetry && !call.Last.Repeatable
		if due && call.Last.JobID == job.ID && call.Last.Seq <= *job.RestoredSeq {
			result := call.Unknown("the database was restored to a time before its answer", "")
			result.At, result.Of = core.Now(), call
			results = append(results, result)
		}
	}
	return results
}
