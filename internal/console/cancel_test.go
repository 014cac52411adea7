package console_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheJobsListCancelsWhatItsFilterMatches(t *testing.T) {
	t.Parallel()
	b, p := launch(t), stack.Project(t)
	for _, subject := range []string{`a"<b>`, `a"<b>`, "other"} {
		p.Submit("assistant", M{"query": "later", "run_at": time.Now().Add(time.Hour), "run_as": M{"subject": subject}})
	}
	v := signIn(t, p.Key)
	assert.NotContains(t, v.get("/console/jobs").want(200).text(), "Cancel matching jobs")
	assert.Contains(t, v.post("/console/jobs/cancel").want(422).text(), "o filter is given")

	b.signIn(p.Key)
	b.open("/console/jobs?status=scheduled&subject=a%22%3Cb%3E")
	b.click("#cancel-all")
	b.look("jobs-cancel")
	b.click("#confirm .danger")
	b.until(`document.body.textContent.includes("You cancelled 2 jobs.")`)
	assert.Equal(t, `["other"]`, p.Get("/v1/agents/jobs?status=scheduled").Get("data.#.subject").Raw)
}
