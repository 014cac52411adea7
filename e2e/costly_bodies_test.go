package e2e

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// filling repeats an item, with commas, to about size bytes. A # in it counts up.
func filling(item string, size int) string {
	var text strings.Builder
	before, after, counts := strings.Cut(item, "#")
	for i := 0; text.Len() < size; i++ {
		if text.WriteString("," + before); counts {
			fmt.Fprint(&text, i, after)
		}
	}
	return text.String()[1:]
}

func TestBodiesOfManySmallValuesTakeLittleMemory(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("memory is read from Linux's /proc")
	}
	const mb, maxGrowthMB = 1_000_000, 300
	p := stack.Project(t)
	p.Agent("desk", M{"input_schema": M{"properties": M{"ids": M{"items": M{"type": "string"}}}}}, modelAlways(scripted.Say("ok")))
	const submit, apply = "POST /v1/agents/desk", "POST $BASE/apply"
	trigger := p.Post(p.Base+"/triggers", triggerFor("desk", M{"signature": "none", "match": M{"/kind": []string{"order"}}})).Want(201).Text("url")
	nested := filling(`{"":{"":{"":{}}}}`, mb)
	ofAgent := func(fields string) string { return `{"definitions":{"agents":{"a":{` + fields + `}}}}` }
	for _, c := range []struct {
		route, body    string
		atOnce, status int
		detail         string
	}{
		{submit, `{"query":"hi","attachments":[` + filling("1", mb) + `]}`, 8, 422, `^attachments: expected array length <= 100`},
		{submit, `{"query":"hi","client_tools":[` + filling("{}", mb) + `]}`, 8, 422, `^client_tools: expected array length`},
		{submit, `{"query":"hi","run_as":{` + filling(`"k#":1`, mb) + `}}`, 8, 422, `^run_as\.\w+: is`},
		{submit, `{"query":"hi","metadata":{"a":[` + nested + `]}}`, 8, 422, `^metadata: is larger`},
		{submit, `{"query":"hi","ids":[` + filling("1", mb) + `]}`, 4, 422, `^ids\.0: .*want string`},
		{"POST " + trigger[strings.Index(trigger, "/hooks/"):], `[` + nested + `]`, 8, 200, `^$`},
		{"POST " + core.ResultPath + p.ID + "/call/secret", `{"result":[` + nested + `]}`, 8, 404, `no such result URL`},
		{"PUT $BASE/agents/a", `{"instructions":"a",` + filling(`"k#":1`, mb) + `}`, 4, 422, `is not a field`},
		{apply, ofAgent(`"tools":[` + filling("0", 15*mb) + `]`), 1, 422, `more than 2,000,000 values`},
		{apply, ofAgent(`"tools":[` + filling("1000000", 15*mb) + `]`), 1, 422, `agents\.a\.tools: expected array length`},
		{apply, `{"definitions":{"agents":{` + filling(`"a#":{}`, mb) + `}}}`, 1, 413, `more than 50,000 definitions`},
		{apply, `{"definitions":{"agents":{` + filling(`"a#":{"tools":[`+filling("0", 1000)+`]}`, 3*mb) + `}}}`, 1, 422, `^agents\.a0\.`},
	} {
		api, address, err := stack.Join("api", nil)
		require.NoError(t, err)
		t.Cleanup(func() { api.Signal(syscall.SIGKILL) })
		idle, err := api.PeakMemory()
		require.NoError(t, err)
		client := p.With("Idempotency-Key", "a")
		client.URL = address
		method, route, _ := strings.Cut(strings.Replace(c.route, "$BASE", p.Base, 1), " ")
		var requests sync.WaitGroup
		for range c.atOnce {
			requests.Go(func() {
				res := client.Do(method, route, c.body)
				assert.Equal(t, c.status, res.Status, "%.60s", c.body)
				assert.Regexp(t, c.detail, res.Text("detail"))
			})
		}
		requests.Wait()
		peak, err := api.PeakMemory()
		require.NoError(t, err)
		t.Logf("%4.0f MB for %d of %.60s", peak-idle, c.atOnce, c.body)
		assert.Less(t, peak-idle, float64(maxGrowthMB), "%.60s", c.body)
		api.Stop(syscall.SIGKILL)
	}
	p.Do(http.MethodPost, "/v1/agents/desk", `{"query":"hi","ids":[`+filling(`"#"`, mb/2)+`]}`).Want(202)
}
