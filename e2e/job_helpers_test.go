package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"syscall"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

const jobsRoute = "/v1/agents/jobs/"

func webhookToolUser(p harness.Project) harness.Client {
	return p.As(M{"subject": "u1", "capabilities": []string{"webhook_tools"}})
}

// anotherToolUser is for a call that an earlier unknown outcome would withhold from the same subject.
func anotherToolUser(p harness.Project, subject string) harness.Client {
	return p.As(M{"subject": subject, "capabilities": []string{"webhook_tools"}})
}

func modelAlways(turn scripted.Turn) scripted.Script {
	return func(context.Context, scripted.Request) scripted.Turn { return turn }
}

// modelHeld reports on thinking that it has been asked, and answers once release is closed.
func modelHeld(script scripted.Script) (held scripted.Script, thinking, release chan struct{}) {
	thinking, release = make(chan struct{}, 100), make(chan struct{})
	return func(ctx context.Context, req scripted.Request) scripted.Turn {
		thinking <- struct{}{}
		select {
		case <-release:
		case <-ctx.Done():
		}
		return script(ctx, req)
	}, thinking, release
}

// Besides statuses, answerInTurn takes these two.
const (
	answerNever   = -1
	answerDropped = -2
)

// answerInTurn answers with the statuses, and then with 200.
func answerInTurn(statuses ...int) func(int, http.ResponseWriter, *http.Request) {
	return func(n int, w http.ResponseWriter, r *http.Request) {
		switch {
		case n > len(statuses):
			harness.Reply(200, "done")(n, w, r)
		case statuses[n-1] == answerNever:
			<-r.Context().Done()
		case statuses[n-1] == answerDropped:
			panic(http.ErrAbortHandler)
		default:
			harness.Reply(statuses[n-1], "not now")(n, w, r)
		}
	}
}

func answerEndlessly(_ int, w http.ResponseWriter, _ *http.Request) {
	for chunk := []byte(strings.Repeat("€", 1000)); ; {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

// callbackSettled waits until a job's callback is delivered or has failed.
func callbackSettled(c harness.Client, job string) (res harness.Response) {
	harness.Until(c.T, func() bool {
		res = c.Get(jobsRoute + job).Want(200)
		return res.Text("callback.status") != "pending"
	})
	return res
}

// officiallyVerified checks a request with the Standard Webhooks library.
func officiallyVerified(secret string, got harness.Received) error {
	verifier, err := standardwebhooks.NewWebhookRaw([]byte(secret))
	if strings.HasPrefix(secret, "whsec_") {
		verifier, err = standardwebhooks.NewWebhook(secret)
	}
	if err != nil {
		return err
	}
	return verifier.Verify([]byte(got.Raw), got.Header)
}

// joinedAPI starts an API process with other settings on the shared stack, and returns its URL.
func joinedAPI(t *testing.T, settings map[string]string) string {
	process, address, err := stack.Join("api", settings)
	require.NoError(t, err)
	t.Cleanup(func() { process.Stop(syscall.SIGTERM) })
	return address
}

// projectUnder makes a project by the command, with other settings, and reaches it at an API's address.
func projectUnder(t *testing.T, settings map[string]string, address string) harness.Project {
	cmd, err := harness.Command(stack.Settings(settings), "project", "create", t.Name(), "--json")
	require.NoError(t, err)
	output, err := cmd.Output()
	require.NoError(t, err)
	var made map[string]any
	require.NoError(t, json.Unmarshal(output, &made))
	id, key := made["project_id"].(string), made["api_key"].(string)
	return harness.Project{Client: harness.Client{T: t, URL: address}.With("X-API-Key", key), ID: id, Key: key, Base: "/api/projects/" + id, Stack: stack}
}

// assertProblemSays checks that an answer is a problem document whose detail matches.
func assertProblemSays(t testing.TB, res harness.Response, status int, detail string) {
	t.Helper()
	assert.Equal(t, status, res.Status, res.Raw)
	assert.Equal(t, "application/problem+json", res.Header.Get("Content-Type"))
	assert.EqualValues(t, status, res.Get("status").Int())
	assert.Regexp(t, detail, res.Text("detail"))
}

// listedField reads one field of every item of a list.
func listedField(c harness.Client, route, field string) []string {
	c.T.Helper()
	values := []string{}
	for _, item := range c.Get(route).Want(200).Get("data").Array() {
		values = append(values, item.Get(field).String())
	}
	return values
}
