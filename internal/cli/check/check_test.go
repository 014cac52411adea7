package check_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/examples/shop"
	"github.com/nightshift-agents/nightshift/internal/cli/check"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const secret = "whsec_EVB6Di9eadXfpApiob17buV+a82FxnybhDGzb/8hxDc="

type verify func(h http.Header, body []byte) bool

func signature(body []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}

func parts(h http.Header) []string { return strings.Split(h.Get("X-Oberik-Signature"), ",") }

func plain(h http.Header, body []byte) bool { return slices.Contains(parts(h), signature(body)) }

func official(h http.Header, body []byte) bool {
	hook, err := standard.NewWebhook(secret)
	return err == nil && hook.Verify(body, h) == nil
}

func always(http.Header, []byte) bool { return true }
func never(http.Header, []byte) bool  { return false }

func say(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, text, status) }
}

// stamped answers as frameworks do, with a new id and time in each body.
func stamped(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		say(status, fmt.Sprintf(`{"error":%q,"id":%q,"at":%q}`, text, core.NewID(), time.Now().Format(time.RFC3339Nano)))(w, r)
	}
}

func once() http.HandlerFunc {
	var done atomic.Bool
	return func(w http.ResponseWriter, _ *http.Request) {
		if done.Swap(true) {
			http.Error(w, "already cancelled", http.StatusConflict)
		}
	}
}

func guarded(ok verify, refuse, act http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); ok(r.Header, body) {
			act(w, r)
		} else {
			refuse(w, r)
		}
	}
}

func TestEachKindOfHandlerIsJudgedFairly(t *testing.T) {
	t.Parallel()
	refuse, done, stranger := say(401, "bad signature"), say(200, "done"), say(403, "not yours")
	present := func(h http.Header, _ []byte) bool { return h.Get("X-Oberik-Signature") != "" }
	single := func(h http.Header, _ []byte) bool { return len(parts(h)) == 1 }
	whole := func(h http.Header, body []byte) bool { return h.Get("X-Oberik-Signature") == signature(body) }
	first := func(h http.Header, body []byte) bool { return parts(h)[0] == signature(body) }
	rewritten := func(h http.Header, body []byte) bool {
		var call core.ToolCallBody
		return json.Unmarshal(body, &call) == nil && plain(h, core.JSON(call))
	}
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

	// A letter for each verdict, in the order: right, wrong, none, changed, two, two, re-serialised, old.
	for name, c := range map[string]struct {
		handler        http.Handler
		verdicts, says string
	}{
		"the example shop":                 {shop.New().CancelOrder(secret), "oooooooo", ""},
		"only the plain header":            {guarded(plain, refuse, done), "oooooooa", "signs no time"},
		"only the standard headers":        {guarded(official, refuse, done), "oooooooo", ""},
		"403 for the subject":              {guarded(official, refuse, stranger), "oooooooo", ""},
		"404 for the subject":              {guarded(plain, refuse, say(404, "")), "oooooooa", ""},
		"409 for the subject":              {guarded(official, say(400, ""), say(409, "")), "oooooooo", ""},
		"422 for the subject":              {guarded(official, say(403, ""), say(422, "")), "oooooooo", ""},
		"403 for both, in other words":     {guarded(official, say(403, "bad signature"), stranger), "oooooooo", ""},
		"400 for both, with ids and times": {guarded(official, stamped(400, "signature"), stamped(400, "no order")), "oooooooo", ""},
		"403 for both, in the same words":  {guarded(official, stranger, stranger), "f", "words both refusals alike"},
		"acts once":                        {guarded(plain, refuse, once()), "oooooooa", ""},
		"500 without a header":             {guarded(present, say(500, "KeyError"), guarded(official, refuse, done)), "ooaooooo", "Answer 401"},
		"hangs up on a forgery":            {guarded(plain, drop, done), "oaaaoooa", "crashes"},
		"checks nothing":                   {done, "offfoooa", "accepts a forgery"},
		"checks nothing, and acts once":    {once(), "offfoooa", "accepts a forgery"},
		"checks nothing, and knows nobody": {guarded(always, refuse, stamped(404, "no user")), "f", "checks no signature"},
		"checks only if signed":            {guarded(present, stranger, guarded(official, refuse, stranger)), "oofooooo", "leave it out"},
		"checks only for a header":         {guarded(present, refuse, done), "ofofoooa", "changed after signing"},
		"compares the whole header":        {guarded(whole, refuse, stranger), "ooooffoa", "rotate"},
		"the same, with 403 for both":      {guarded(whole, say(403, "bad signature"), stranger), "ooooffoa", "rotate"},
		"reads the first signature":        {guarded(first, refuse, done), "ooooofoa", "rotate"},
		"cannot parse two signatures":      {guarded(single, say(400, "malformed"), guarded(plain, refuse, done)), "ooooffoa", "rotate"},
		"re-serialises":                    {guarded(rewritten, refuse, done), "oooooofa", "raw bytes"},
		"refuses everything":               {guarded(never, refuse, done), "f", "refuses a valid call"},
		"refuses everything with 403":      {stranger, "f", "refuses valid calls"},
		"crashes on a valid call":          {guarded(plain, refuse, say(500, "")), "f", "--arguments"},
		"is rate-limited":                  {guarded(plain, refuse, say(429, "")), "f", "rate limit"},
		"is elsewhere":                     {http.NotFoundHandler(), "f", "Check the path"},
		"redirects":                        {http.RedirectHandler("/tools/", http.StatusTemporaryRedirect), "f", `redirects to "/tools/"`},
		"hangs up on everything":           {http.HandlerFunc(drop), "f", "no answer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewServer(c.handler)
			defer server.Close()
			report, err := check.Run(t.Context(), check.Target{URL: server.URL, Tool: "cancel_order", Secret: secret + "\n"})
			require.NoError(t, err)
			var verdicts, words string
			for _, f := range report.Findings {
				verdicts, words = verdicts+string(f.Verdict[:1]), words+f.Problem+f.Fix
			}
			assert.Equal(t, c.verdicts, verdicts, "%+v", report)
			assert.Contains(t, words, c.says)
			assert.Equal(t, !strings.Contains(c.verdicts, "f"), report.Passed)
		})
	}
}

// Not parallel, so that no other test's server can take the port.
func TestNothingListens(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	report, err := check.Run(t.Context(), check.Target{URL: server.URL, Tool: "t", Secret: secret})
	require.NoError(t, err)
	assert.False(t, report.Passed)
	require.Len(t, report.Findings, 1)
	assert.Contains(t, report.Findings[0].Answer, "connection refused")
}

func TestProbesCancelNobodysOrder(t *testing.T) {
	t.Parallel()
	orders := shop.New()
	server := httptest.NewServer(orders.CancelOrder(secret))
	defer server.Close()
	report, err := check.Run(t.Context(), check.Target{URL: server.URL, Tool: "cancel_order", Secret: secret, Arguments: `{"order_id": "A-1001"}`})
	require.NoError(t, err)
	assert.True(t, report.Passed)
	assert.Equal(t, "403 this order belongs to someone else", report.Findings[0].Answer)
	assert.Equal(t, shop.Open, orders.Status("A-1001"))
}

func TestAWrongTargetNamesItsFault(t *testing.T) {
	t.Parallel()
	for says, target := range map[string]check.Target{
		"is not a handler's URL": {URL: "localhost:3000", Tool: "t", Secret: "s"},
		"--tool":                 {URL: "http://127.0.0.1", Secret: "s"},
		"--secret":               {URL: "http://127.0.0.1", Tool: "t", Secret: " "},
		"--arguments":            {URL: "http://127.0.0.1", Tool: "t", Secret: "s", Arguments: "[1]"},
	} {
		assert.ErrorContains(t, target.Validate(), says)
	}
}
