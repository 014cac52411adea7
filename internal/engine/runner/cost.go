package runner

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// CheckCost implements agent.Journal. A subagent is held to its own max_cost, and to that of its tree's root.
func (j *job) CheckCost(ctx context.Context, unsaved []core.Step) error {
	if tree := j.plan.Parent; tree != nil && tree.MaxCost > 0 {
		if err := j.checkCostBelow(ctx, tree.RootID, tree.MaxCost, unsaved); err != nil {
			return err
		}
	}
	if limit := j.plan.Agent.MaxCost; limit > 0 {
		return j.checkCostBelow(ctx, j.claimed.ID, limit, unsaved)
	}
	return nil
}

// checkCostBelow compares a limit with the cost of the job top and its subagents, of which this job is one or the other.
// Its messages give no amount, because an end-user can read them.
func (j *job) checkCostBelow(ctx context.Context, top uuid.UUID, limit float64, unsaved []core.Step) (err error) {
	prices := j.Definitions.Prices()
	if err := prices.Cover(j.plan.Agent.AgentSpec); err != nil {
		return asFailure(err, core.CodeMaxCost)
	}
	own, others := j.spent.With(unsaved, prices).Cost(), &core.Money{}
	if top != j.claimed.ID || len(j.plan.Agent.Subagents) > 0 {
		if others, err = j.Store.CostOfOthers(ctx, top, j.claimed.ID); err != nil {
			return err
		}
	}
	switch {
	case own == nil || others == nil:
		return core.Failf(core.CodeMaxCost, "max_cost cannot be kept, because a model without a price was used: add it to NIGHTSHIFT_MODEL_PRICES")
	case own.Plus(*others).GreaterThanOrEqual(core.MoneyOf(limit).Decimal):
		return core.Failf(core.CodeMaxCost, "the job reached its cost limit without finishing: raise max_cost")
	}
	return nil
}
