package runner

import "context"

// readGrant narrows the run's plan to what the job's schedule or trigger still allows. A *core.Failure ends the job.
func (j *job) readGrant(ctx context.Context) error {
	grant, err := j.Store.GrantNow(ctx, j.claimed, j.plan)
	if err == nil {
		j.plan.Grant, j.grantEdits = grant, j.state.GrantEdits
	}
	return err
}
