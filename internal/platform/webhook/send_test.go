package webhook

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// dieOnSecond answers the first request, then takes the second and drops the connection.
func dieOnSecond(seen *atomic.Int32) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if seen.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
	}
}

func TestNeverSentTwice(t *testing.T) {
	t.Parallel()
	postTwice := func(client func(*httptest.Server) *http.Client) int32 {
		var seen atomic.Int32
		s := serve(t, dieOnSecond(&seen))
		for range 2 {
			req, _ := http.NewRequest(http.MethodPost, s.URL, strings.NewReader("{}"))
			req.Header.Set("Idempotency-Key", "k")
			if resp, err := client(s).Do(req); err == nil {
				_ = resp.Body.Close()
			}
		}
		return seen.Load()
	}
	assert.EqualValues(t, 3, postTwice((*httptest.Server).Client), "net/http alone repeats the second")
	guarded := devClient(t).HTTP()
	assert.EqualValues(t, 2, postTwice(func(*httptest.Server) *http.Client { return guarded }))

	for _, body := range []string{"{}", "", strings.Repeat("x", 1<<20)} {
		var plainSeen, secureSeen atomic.Int32
		secure := serveTLS(t, dieOnSecond(&secureSeen))
		c := trust(devClient(t), secure)
		for target, seen := range map[string]*atomic.Int32{serve(t, dieOnSecond(&plainSeen)).URL: &plainSeen, secure.URL: &secureSeen} {
			m := Message{URL: target, Body: []byte(body), IdempotencyKey: "k"}
			require.True(t, c.Send(t.Context(), m).OK())
			r := c.Send(t.Context(), m)
			assert.Error(t, r.Err)
			assert.True(t, r.Sent && r.Retryable())
			assert.EqualValues(t, 2, seen.Load())
		}
	}
}

func TestConnectionIsReusedOnlyWhileFresh(t *testing.T) {
	t.Parallel()
	s := serveTLS(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Proto+" "+r.RemoteAddr) })
	c := trust(devClient(t), s)
	peer := func() string { return string(c.Send(t.Context(), Message{URL: s.URL, Body: []byte("{}")}).Body) }
	first := peer()
	assert.Contains(t, first, "HTTP/1.1")
	assert.Equal(t, first, peer())
	time.Sleep(idleTimeout + 100*time.Millisecond)
	assert.NotEqual(t, first, peer())
}

func TestStatuses(t *testing.T) {
	t.Parallel()
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("Location", "/200")
		w.WriteHeader(status)
	})
	c := devClient(t)
	for status, retry := range map[int]bool{200: false, 204: false, 302: false, 307: false, 400: false, 408: false, 429: true, 500: true, 503: true} {
		r := c.Send(t.Context(), Message{URL: s.URL + "/" + strconv.Itoa(status)})
		require.NoError(t, r.Err)
		assert.Equal(t, []any{status, status < 300, retry, true}, []any{r.Status, r.OK(), r.Retryable(), r.Sent})
	}
	resp, err := c.HTTP().Get(s.URL + "/302")
	require.NoError(t, err)
	require.NoError(t, resp.Body.Close())
	assert.Equal(t, http.StatusFound, resp.StatusCode)
}

func TestBadReplies(t *testing.T) {
	t.Parallel()
	const ok = "HTTP/1.1 200 OK\r\n"
	for name, row := range map[string]struct {
		reply, err, body string
		hang, cut        bool
		status           int
	}{
		"exactly the cap": {reply: ok + "Content-Length: 4\r\n\r\nabcd", status: 200, body: "abcd"},
		"endless":         {reply: ok + "\r\nabcdefgh", hang: true, status: 200, body: "abcd", cut: true},
		"stalls":          {reply: ok + "\r\nab", hang: true, status: 200, body: "ab", err: "timed out"},
		"breaks off":      {reply: ok + "Content-Length: 4\r\n\r\nab", status: 200, body: "ab", err: "the connection closed before the answer was complete"},
		"silent":          {hang: true, err: "timed out"},
		"echoes the path": {reply: "POST /secret?token HTTP/1.1\r\n\r\n", err: "no valid HTTP answer"},
		"upgrades":        {reply: "HTTP/1.1 101 OK\r\nUpgrade: x\r\nConnection: upgrade\r\n\r\n", hang: true, status: 101},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				conn, _, _ := http.NewResponseController(w).Hijack()
				_, _ = io.WriteString(conn, row.reply)
				if row.hang {
					_, _ = io.Copy(io.Discard, conn)
				}
				_ = conn.Close()
			})
			r := devClient(t).Send(t.Context(), Message{URL: s.URL + "/secret?token", Body: []byte("{}"), MaxReply: 4, Timeout: 2 * time.Second})
			assert.Equal(t, []any{row.status, row.body, row.cut, true}, []any{r.Status, string(r.Body), r.Cut, r.Sent})
			if row.err == "" {
				assert.NoError(t, r.Err)
			} else {
				assert.EqualError(t, r.Err, row.err)
			}
		})
	}
}

func TestNotSent(t *testing.T) {
	t.Parallel()
	c := devClient(t)
	for target, want := range map[string]string{
		"https://unknown.test":    "could not be resolved",
		serveTLS(t, answerOK).URL: "unknown authority",
		strings.Replace(serve(t, answerOK).URL, "http", "https", 1): "does not speak TLS",
	} {
		r := c.Send(t.Context(), Message{URL: target + "/secret"})
		require.ErrorContains(t, r.Err, want)
		assert.NotContains(t, r.Err.Error(), "secret")
		assert.True(t, r.Retryable() && !r.Sent && !r.Blocked, target)
	}
	closed := serve(t, answerOK)
	closed.Close()
	r := c.Send(t.Context(), Message{URL: closed.URL})
	assert.ErrorContains(t, r.Err, "refused")
	assert.False(t, r.Sent)
}

func TestHangingHandlersBlockNobody(t *testing.T) {
	t.Parallel()
	var hanging atomic.Int32
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); r.URL.Path == "/hang" {
			hanging.Add(1)
			<-r.Context().Done()
		}
	})
	c := devClient(t)
	ctx, cancel := context.WithCancel(t.Context())
	var senders sync.WaitGroup
	for range 500 {
		senders.Go(func() {
			assert.ErrorIs(t, c.Send(ctx, Message{URL: s.URL + "/hang", Body: []byte("{}"), Timeout: time.Minute}).Err, context.Canceled)
		})
	}
	assert.Eventually(t, func() bool { return hanging.Load() == 500 }, 30*time.Second, 10*time.Millisecond)
	assert.True(t, c.Send(t.Context(), Message{URL: s.URL}).OK())
	cancel()
	senders.Wait()
}

func BenchmarkSend(b *testing.B) {
	s := serveTLS(b, answerOK)
	c := trust(devClient(b), s)
	m := Message{URL: s.URL, ID: "id", Body: make([]byte, 1024), SignatureHeader: ToolHeader, Secrets: []string{"whsec_c2VjcmV0"}}
	for b.Loop() {
		require.True(b, c.Send(b.Context(), m).OK())
	}
}
