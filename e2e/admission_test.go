package e2e

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestPastItsBacklogOnlyThatProjectGets429(t *testing.T) {
	t.Parallel()
	p, other := stack.Project(t), stack.Project(t)
	p.URL = joinedAPI(t, map[string]string{"NIGHTSHIFT_MAX_BACKLOG": "2"})
	other.URL = p.URL
	model, _, release := modelHeld(modelAlways(scripted.Say("ok")))
	p.Agent("desk", nil, model)
	body, keyed := M{"query": "hi"}, p.With("Idempotency-Key", "first")
	first, second := keyed.Submit("desk", body), p.Submit("desk", body)

	refused := p.With("Idempotency-Key", "third").Post("/v1/agents/desk", body)
	assertProblemSays(t, refused, 429, "NIGHTSHIFT_MAX_BACKLOG")
	assert.Equal(t, "5", refused.Header.Get("Retry-After"))
	assert.Equal(t, first, keyed.Submit("desk", body), "a retry is no new job")
	assert.Equal(t, []string{second, first}, listedField(p.Client, "/v1/agents/jobs", "job_id"))
	other.Submit("assistant", body)

	close(release)
	harness.Until(t, func() bool { return p.With("Idempotency-Key", "third").Post("/v1/agents/desk", body).Status == 202 })
}

func TestPastItsRateAProjectGets429UntilRetryAfter(t *testing.T) {
	t.Parallel()
	p, other := stack.Project(t), stack.Project(t)
	p.URL = joinedAPI(t, map[string]string{"NIGHTSHIFT_SUBMIT_RATE": "1"})
	other.URL = p.URL
	body, accepted := M{"query": "hi"}, 0
	res := p.Post("/v1/agents/assistant", body)
	for ; res.Status == 202 && accepted < 200; res = p.Post("/v1/agents/assistant", body) {
		accepted++
	}
	assertProblemSays(t, res, 429, "NIGHTSHIFT_SUBMIT_RATE")
	assert.GreaterOrEqual(t, accepted, 10, "ten seconds' worth may come at once")
	assert.Len(t, listedField(p.Client, "/v1/agents/jobs?limit=1000", "job_id"), accepted)
	other.Submit("assistant", body)

	seconds, err := strconv.Atoi(res.Header.Get("Retry-After"))
	require.NoError(t, err)
	time.Sleep(time.Duration(seconds) * time.Second)
	p.Submit("assistant", body)
}
