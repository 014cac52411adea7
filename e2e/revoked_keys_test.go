package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestRevokingAKeyEndsItsStreamsAndPollsInEveryProcess(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	model, thinking, release := modelHeld(modelAlways(scripted.Say("ok")))
	p.Agent("slow", nil, model)
	key := p.Post(p.Base+"/keys", M{}).Want(201)
	here, elsewhere := p.With("X-API-Key", key.Text("key")), p.With("X-API-Key", key.Text("key"))
	elsewhere.URL = joinedAPI(t, nil)

	submitted := here.Stream("POST", "/v1/agents/slow", M{"query": "go"})
	job := submitted.Until("job.accepted")[0].Get("job_id").Str
	<-thinking
	polled := make(chan error)
	go func() {
		_, err := harness.Caller{URL: elsewhere.URL, Header: elsewhere.Header}.Call(http.MethodGet, jobsRoute+job+"?wait=3600", nil)
		polled <- err
	}()
	followed, spared := elsewhere.Stream("GET", jobsRoute+job+"/events", nil), p.Stream("GET", jobsRoute+job+"/events", nil)
	followed.Until("job.accepted")

	p.Do("DELETE", p.Base+"/keys/"+key.Text("id"), nil).Want(204)
	assert.ErrorContains(t, <-polled, "401")
	for _, stream := range []*harness.Events{submitted, followed} {
		_, open := stream.Next()
		assert.False(t, open)
	}
	close(release)
	spared.Until("job.finished")
	p.Await(job, "completed")
}

func TestDisablingASubjectEndsItsTokensStreams(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	model, thinking, _ := modelHeld(modelAlways(scripted.Say("ok")))
	p.Agent("slow", nil, model)
	stream := p.As(grantWith()).Stream("POST", "/v1/agents/slow", M{"query": "go"})
	<-thinking
	p.Post(p.Base+"/subjects/u1/disable", nil).Want(200)
	events := stream.Until("job.finished")
	assert.Equal(t, "subject_disabled", events[len(events)-1].Get("error_code").Str)
}
