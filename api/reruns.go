package api

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/reruns"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type rerunInput struct {
	JobID uuid.UUID `path:"job_id" format:"uuid"`
	Body  *reruns.RerunRequest
}

func rerunRoutes(r routes, s *app.Services) {
	handle(r, op{"POST " + job + "/rerun", core.RerunJobs, 202, "rerunJob", "Run a job's request again on its recorded tool results, sending nothing"},
		func(ctx context.Context, c core.Caller, in *rerunInput) (view.Job, error) {
			return s.Reruns.Rerun(ctx, c, in.JobID, core.OrZero(in.Body))
		})
	handle(r, op{"POST /v1/guards/rerun", core.RerunJobs, 200, "rerunGuards", "Say which past calls some guards would have held or refused"}, fromBody(s.Reruns.Guards))
	handle(r, op{"GET " + job + "/comparison", core.ReadRecords, 200, "getComparison", "Compare a rerun with its original job"}, fromJobID(s.Reruns.Comparison))
}
