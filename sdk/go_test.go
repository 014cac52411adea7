package sdk_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func TestGoHasAMethodForEveryOperation(t *testing.T) {
	t.Parallel()
	document, err := os.ReadFile("openapi.json")
	require.NoError(t, err)
	ids := gjson.GetBytes(document, "paths.@values.#.@values.#.operationId|@flatten").Array()
	require.Greater(t, len(ids), 80)
	for _, id := range ids {
		name := strings.NewReplacer("submitJob", "submit", "streamEvents", "events").Replace(id.Str)
		_, found := reflect.TypeFor[*nightshift.Client]().MethodByName(strings.ToUpper(name[:1]) + name[1:])
		assert.True(t, found, name)
	}
}

func statusOf(err error) int {
	if problem, ok := errors.AsType[*nightshift.Problem](err); ok {
		return problem.Status
	}
	return 0
}

func TestGoStreamOutlivesItsToken(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Agent("desk", nil, obey)
	project := nightshift.New(p.URL, p.Key)
	grant := nightshift.TokenRequest{Subject: "u1", AllowedAgents: []string{"*"}, Capabilities: []string{nightshift.CanClientTools}, ExpiresIn: 1}
	first, err := project.MintToken(t.Context(), grant)
	require.NoError(t, err)
	grant.ExpiresIn = 0
	var asked atomic.Int32
	user := nightshift.NewWithTokenFunc(p.URL, func(ctx context.Context) (string, error) {
		if asked.Add(1) == 1 {
			return first.AccessToken, nil
		}
		token, err := project.MintToken(ctx, grant)
		return token.AccessToken, err
	})
	outwait := nightshift.Func("outwait", "", "", func(ctx context.Context, _ struct{}) (string, error) {
		for ctx.Err() == nil {
			if _, err := nightshift.NewWithToken(p.URL, first.AccessToken).GetFile(ctx, "none"); statusOf(err) == http.StatusUnauthorized {
				break
			}
			time.Sleep(100 * time.Millisecond)
		}
		return "expired", nil
	})
	job, err := user.Run(t.Context(), "desk", nightshift.Submission{Query: "call outwait {}"}, outwait)
	require.NoError(t, err)
	assert.Equal(t, "expired", job.Text())
	assert.EqualValues(t, 2, asked.Load())
}

func TestGoRenewsATokenOnceForRequestsThatWereRefusedTogether(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	var asked atomic.Int32
	user := nightshift.NewWithTokenFunc(p.URL, func(context.Context) (string, error) {
		if asked.Add(1) == 1 {
			return "stale", nil
		}
		return p.Post(p.Base+"/token", harness.M{"subject": "u1"}).Text("access_token"), nil
	})
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			_, err := user.UploadFile(t.Context(), nightshift.Upload{Content: []byte("a note")})
			assert.NoError(t, err)
		})
	}
	all.Wait()
	assert.EqualValues(t, 2, asked.Load())

	_, err := nightshift.NewWithTokenFunc(p.URL, func(context.Context) (string, error) { return "never good", nil }).GetFile(t.Context(), "none")
	assert.Equal(t, http.StatusUnauthorized, statusOf(err))
	_, err = nightshift.NewWithTokenFunc(p.URL, func(context.Context) (string, error) { return "", io.EOF }).GetFile(t.Context(), "none")
	assert.ErrorIs(t, err, io.EOF)
}

func TestGoSignsAsTheServerDoes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		at, text := time.Unix(rapid.Int64Range(0, 1<<33).Draw(t, "at"), 0), rapid.String().Draw(t, "text")
		signer := nightshift.Signer{Secret: rapid.StringMatching(`(whsec_)?[a-zé=]{1,12}`).Draw(t, "secret"), Now: func() time.Time { return at }}
		for kind, req := range map[string]*http.Request{
			webhook.ToolHeader:     signer.ToolCall("/", nightshift.ToolCallBody{Tool: "refund", Subject: text}),
			webhook.CallbackHeader: signer.Callback("/", nightshift.CallbackBody{Error: &text}),
			webhook.EventHeader:    signer.Event("/", nightshift.ProjectEvent{Type: "turn.stopped"}),
		} {
			body, err := io.ReadAll(req.Body)
			require.NoError(t, err)
			callID := gjson.GetBytes(body, "call_id").Str
			want := webhook.Headers(webhook.Message{
				ID: callID + gjson.GetBytes(body, "id").Str, IdempotencyKey: callID, Body: body, SignatureHeader: kind, Secrets: []string{signer.Secret},
			}, at)
			want.Del("User-Agent")
			require.Equal(t, want, req.Header)
		}
	})
}

func TestGoFiresATrigger(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Agent("desk", nil, obey)
	trigger := p.Post(p.Base+"/triggers", harness.M{"agent": "desk", "query": "hello", "run_as": harness.M{"subject": "u1"}}).Want(http.StatusCreated)
	client, body := nightshift.New(p.URL, p.Key), json.RawMessage(`{"order":1}`)
	answer, err := client.FireTrigger(t.Context(), trigger.Text("url"), body, nightshift.Signer{Secret: trigger.Text("secret")}.Sign(body))
	require.NoError(t, err)
	assert.NotEmpty(t, answer.JobID)

	receiver := harness.Listen(t, harness.Reply(http.StatusAccepted, "{}"))
	_, err = client.FireTrigger(t.Context(), receiver.URL, body, nil)
	require.NoError(t, err)
	assert.Empty(t, receiver.Await(1)[0].Header.Get("X-API-Key"))
}

func TestGoPostsTheResultOfAnAsyncTool(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Agent("desk", nil, obey)
	receiver := harness.Listen(t, harness.Reply(http.StatusAccepted, ""))
	p.Tool("export", receiver.URL, harness.M{"async": true})
	user, err := nightshift.New(p.URL, p.Key).As(t.Context(), nightshift.TokenRequest{
		Subject: "u1", AllowedAgents: []string{"desk"}, Capabilities: []string{nightshift.CanWebhookTools},
	})
	require.NoError(t, err)
	job, err := user.Submit(t.Context(), "desk", nightshift.Submission{Query: "call export {}"})
	require.NoError(t, err)
	resultURL := receiver.Await(1)[0].Get("result_url").Str
	require.NoError(t, nightshift.PostResult(t.Context(), resultURL, map[string]int{"rows": 3}, false))
	job, err = user.Wait(t.Context(), job.JobID)
	require.NoError(t, err)
	assert.Equal(t, `{"rows":3}`, job.Text())
	assert.NotZero(t, statusOf(nightshift.PostResult(t.Context(), resultURL, "another", true)))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	assert.NotContains(t, nightshift.PostResult(cancelled, resultURL, "", false).Error(), "tool-results")
}
