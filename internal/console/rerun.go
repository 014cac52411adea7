package console

import (
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/reruns"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// rerunOffer is a job that can be rerun, with the versions to choose from. The template "rerun" shows it.
type rerunOffer struct {
	Job   view.Job
	Agent agentState
}

// offerRerun returns nil if the job cannot be rerun, or not by this key.
func (c *console) offerRerun(r *request, job view.Job) (*rerunOffer, error) {
	if !job.Status.Final() || job.Source == core.FromRerun || !c.may(r.caller, "job.rerun") {
		return nil, nil
	}
	agent, err := c.agentState(r, job.Agent)
	if core.KindOf(err) == core.NotFound {
		return nil, nil
	}
	return &rerunOffer{job, agent}, err
}

func (c *console) rerun(r *request) error {
	version, err := r.number("version")
	if err != nil {
		return err
	}
	job, err := c.app.Reruns.Rerun(r.Context(), r.caller, r.id(), reruns.RerunRequest{Version: version})
	if err != nil {
		return err
	}
	return c.doneAt(r, c.url("job.comparison", job.ID), notice{Text: "The rerun was accepted."})
}

// comparisonView has no verdict until the rerun has ended.
type comparisonView struct {
	view.Comparison
	Query string
	Again *rerunOffer
}

// Sides returns the original and then the rerun.
func (v comparisonView) Sides() []view.Job { return []view.Job{v.Original, v.Rerun} }

// Differs reports whether the server's comparison has found a change of that kind.
func (v comparisonView) Differs(change string) bool { return slices.Contains(v.Changes, change) }

// ResultDiff shows where two structured results differ.
func (v comparisonView) ResultDiff() []hunk {
	return diffLines(indented(v.Original.Result), indented(v.Rerun.Result))
}

func (c *console) comparison(r *request) (err error) {
	var data comparisonView
	if data.Rerun, err = c.app.Jobs.Get(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	if data.Rerun.Source == core.FromRerun && !data.Rerun.Status.Final() {
		data.Original, err = c.app.Jobs.Get(r.Context(), r.caller, *data.Rerun.SourceID)
	} else {
		data.Comparison, err = c.app.Reruns.Comparison(r.Context(), r.caller, r.id())
	}
	if err != nil {
		return err
	}
	queries, err := c.app.Jobs.Queries(r.Context(), r.caller, []uuid.UUID{data.Original.ID})
	if err != nil {
		return err
	}
	if data.Query = queries[data.Original.ID]; data.Verdict != "" {
		if data.Again, err = c.offerRerun(r, data.Original); err != nil {
			return err
		}
	}
	return c.render(r, "comparison", "Rerun "+short(r.id()), data)
}
