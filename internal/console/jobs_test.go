package console_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestTheJobsListIsSearchedAndPagedBothWays(t *testing.T) {
	t.Parallel()
	harness.AvoidMidnight()
	b, p := launch(t, "422"), stack.Project(t)
	long := "an-agent-" + strings.Repeat("with-a-long-name-", 3)[:50]
	p.Agent(long, nil, inTurn(scripted.Turn{Status: 400, Error: "no"}))
	failed := p.As(shopper).Run(long, M{"query": "Where is the KETTLE? " + strings.Repeat("I have waited for weeks. ", 30)}).Text("job_id")
	backdate(t, p.Run("assistant", M{"query": "hello"}).Text("job_id"), `SELECT now() - interval '3 days' - n * interval '1 s', 5, 'completed', 1 FROM generate_series(1, 60) n`)
	b.signIn(p.Key)
	b.open("/console/jobs")
	b.look("jobs-long")
	assert.Equal(t, "true", b.eval(`((e) => e.scrollWidth <= e.clientWidth)(document.querySelector(".scroll"))`), "every column is in view")
	assert.Contains(t, b.text("tbody"), "Where is the KETTLE?")

	first := b.text("tbody")
	for _, step := range []struct{ link, arrived string }{{"next", "[rel=prev]"}, {"prev", ".pager:not(:has([rel=prev]))"}} {
		b.activate("[rel=" + step.link + "]")
		b.until(element(step.arrived))
	}
	assert.Equal(t, strings.Count(first, "assistant"), strings.Count(b.text("tbody"), "assistant"))
	assert.Contains(t, b.text("tbody"), failed[28:])

	b.fill("[name=query]", "kettle")
	b.click(".filters button")
	b.until(`document.querySelectorAll("tbody tr").length === 1`)
	b.open("/console/jobs?from=2027-02-02&to=2027-02-01")
	assert.Contains(t, b.text(".filters small.bad"), "is before the first day")
	b.look("jobs-refused")

	v, yesterday := signIn(t, p.Key), time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly)
	for query, want := range map[string]int{
		"tenant_id=eu": 1, "error_code=model_error": 1, "error_code=timeout": 0, "from=" + yesterday: 2, "to=" + yesterday: 25,
		"agent_version=1": 1, "tool_errors=true": 0, "source=trigger": 0, "job_id=00000000": 0,
	} {
		assert.Len(t, v.get("/console/jobs?"+query).want(200).all(`(class="row")`), want, query)
	}
}

func TestTheAPIPagesBackAndFindsJobsToo(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	var ids []string
	for n := range 7 {
		ids = append(ids, p.Submit("assistant", M{"query": fmt.Sprint("Größe ", n%2), "run_at": time.Now().Add(time.Duration(9-n) * time.Hour)}))
	}
	for query, want := range map[string]int{"": 7, "&status=scheduled": 7, "&query=" + url.QueryEscape("GRÖßE 0"): 4} {
		route := "/v1/agents/jobs?limit=2" + query
		walk := func(from harness.Response, cursor string) (pages []string, last harness.Response) {
			for last = from; ; last = p.Get(route + "&cursor=" + last.Text(cursor)).Want(200) {
				if pages = append(pages, last.Get("data.#.job_id").Raw); last.Text(cursor) == "" {
					return pages, last
				}
			}
		}
		forward, last := walk(p.Get(route).Want(200), "next_cursor")
		back, _ := walk(last, "prev_cursor")
		slices.Reverse(back)
		assert.Equal(t, forward, back, query)
		assert.Equal(t, want, strings.Count(strings.Join(forward, ""), `"`)/2, query)
	}
	assert.Equal(t, `["`+ids[3]+`"]`, p.Get("/v1/agents/jobs?short_id="+ids[3][28:]).Get("data.#.job_id").Raw)
	p.Get("/v1/agents/jobs?short_id=nonsense").Want(422)
	assert.Empty(t, p.As(shopper).Get("/v1/agents/jobs?query=0").Want(200).Get("data").Array(), "a token searches only its own jobs")
}

func TestASearchOfManyJobsGoesOnPageByPage(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	job := p.Run("assistant", M{"query": "needle"}).Text("job_id")
	backdate(t, job, `SELECT now() + n * interval '1 s', 5, 'completed', 1 FROM generate_series(1, 10001) n`)
	v := signIn(t, p.Key)
	first := v.get("/console/jobs?query=needle")
	assert.Contains(t, first.text(), "No match so far")
	assert.Contains(t, v.get(first.all(`rel="next" href="([^"]*)"`)[0]).text(), job[28:])
}

func TestTheOverviewCountsToTheEdgeOfItsRange(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	backdate(t, p.Run("assistant", M{"query": "hi"}).Text("job_id"),
		`SELECT now() - length + edge, 1, 'failed', 0 FROM unnest(ARRAY[interval '24 hours', '720 hours']) length, unnest(ARRAY[interval '10 min', '-10 min']) edge`)
	v := signIn(t, p.Key)
	for window, failed := range map[string]int{"24h": 1, "30d": 3} {
		overview := v.get("/console/overview?range=" + window)
		assert.Contains(t, overview.text(), fmt.Sprint(failed, " failed"))
		for _, link := range overview.all(`href="([^"]*(?:status=failed|error_code)[^"]*)"`) {
			assert.Len(t, v.get(link).all(`(class="row")`), failed, link)
		}
	}
}
