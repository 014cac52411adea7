package runner_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestAFollowUpIsScheduledOnceThoughItsRunDiesAndItsModelRepeatsItself(t *testing.T) {
	t.Parallel()
	r := newRig(t, scripted.Script(func(_ context.Context, req scripted.Request) scripted.Turn {
		if results := req.Results(); len(results) == 2 {
			return scripted.Say(results[0].Text)
		}
		return scripted.CallTool("schedule_follow_up", `{"delay_or_weekday":"in 2 days","task":"look again"}`)
	}))
	// The first two runs fail between scheduling the follow-up and storing that they did.
	r.exec(`
		CREATE SEQUENCE results;
		CREATE FUNCTION lose_result() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN
			IF nextval('results') <= 4 THEN RAISE 'lost'; END IF;
			RETURN NEW;
		END $$;
		CREATE TRIGGER lose_result BEFORE INSERT ON steps FOR EACH ROW WHEN (NEW.kind = 'tool.returned') EXECUTE FUNCTION lose_result()`)
	user := r.user("u1")
	user.Token.Capabilities = []core.Capability{core.CanFollowUps}
	origin, err := r.Jobs.Submit(t.Context(), user, "assistant", jobs.Submission{Query: "look again later"})
	require.NoError(t, err)

	result := r.await(origin.ID, core.Completed).Result
	scheduled, err := r.Jobs.List(t.Context(), r.key, core.JobFilter{Status: core.Scheduled}, core.Paging{})
	require.NoError(t, err)
	require.Len(t, scheduled.Data, 1)
	assert.Contains(t, string(result), scheduled.Data[0].ID.String())
}
