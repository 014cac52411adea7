package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// Subject is the made-up end-user of every probe. A handler that checks ownership changes nothing for them.
const Subject = "nightshift-check"

const (
	probeTimeout = 15 * time.Second
	maxAnswer    = 64 << 10
)

// call is a tool call about to be signed and sent.
type call struct {
	core.ToolCallBody
	secret string
}

// probe turns a call into the request that is sent. Every probe's body means the same, so only signing can explain
// a difference between two answers.
type probe func(call) (http.Header, []byte)

func (c call) signed(body []byte, at time.Time, secrets ...string) (http.Header, []byte) {
	m := webhook.Message{ID: c.CallID, IdempotencyKey: c.CallID, SignatureHeader: webhook.ToolHeader, Body: body, Secrets: secrets}
	return webhook.Headers(m, at), body
}

func (c call) signedBy(secrets ...string) (http.Header, []byte) {
	return c.signed(core.JSON(c.ToolCallBody), time.Now(), secrets...)
}

func (c call) right() (http.Header, []byte)       { return c.signedBy(c.secret) }
func (c call) wrong() (http.Header, []byte)       { return c.signedBy(core.NewSecret()) }
func (c call) unsigned() (http.Header, []byte)    { return c.signedBy() }
func (c call) rightFirst() (http.Header, []byte)  { return c.signedBy(c.secret, core.NewSecret()) }
func (c call) rightSecond() (http.Header, []byte) { return c.signedBy(core.NewSecret(), c.secret) }

func (c call) changed() (http.Header, []byte) {
	sent := core.JSON(c.ToolCallBody)
	c.Subject += "-other"
	header, _ := c.right()
	return header, sent
}

// oddlyWritten has spacing and an escape that no JSON encoder would write again.
func (c call) oddlyWritten() (http.Header, []byte) {
	odd := fmt.Appendf(nil, `"subject" :  "\u%04x%s"`, Subject[0], Subject[1:])
	return c.signed(bytes.ReplaceAll(core.JSON(c.ToolCallBody), []byte(`"subject":"`+Subject+`"`), odd), time.Now(), c.secret)
}

func (c call) old() (http.Header, []byte) {
	return c.signed(core.JSON(c.ToolCallBody), time.Now().Add(-time.Hour), c.secret)
}

// answer is the handler's response to a probe. If there was none, status is 0 and err says why.
type answer struct {
	status         int
	body, location string
	err            error
}

// client has no egress guard, since the user named the address. Like Nightshift's, it follows no redirect.
var client = &http.Client{
	Timeout:       probeTimeout,
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// send gives each probe new ids, so that a handler which deduplicates cannot answer it from memory.
func (t Target) send(ctx context.Context, p probe) answer {
	job := core.NewID()
	header, body := p(call{secret: t.Secret, ToolCallBody: core.ToolCallBody{
		Tool: t.Tool, Arguments: core.Object(t.Arguments), Subject: Subject, Roles: []string{},
		SessionID: core.NewID(), JobID: job, CallID: core.NewCallID(), RootJobID: job, Source: core.FromAPI, Context: t.Context,
	}})
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, t.URL, bytes.NewReader(body))
	if err != nil {
		return answer{err: err}
	}
	req.Header = header
	res, err := client.Do(req)
	if err != nil {
		return answer{err: err}
	}
	defer res.Body.Close()
	content, _ := io.ReadAll(io.LimitReader(res.Body, maxAnswer)) // the status stands even if the body breaks off
	return answer{status: res.StatusCode, body: string(content), location: res.Header.Get("Location")}
}

func (a answer) ok() bool      { return a.status/100 == 2 }
func (a answer) crashed() bool { return a.status == 0 || a.status >= http.StatusInternalServerError }

var word = regexp.MustCompile(`[\w:.+/=-]{8,}`)

// equivalent reports whether two responses differ only in ids and times, which it takes to be long words that contain a digit.
func (a answer) equivalent(b answer) bool {
	blank := func(w string) string {
		if strings.ContainsAny(w, "0123456789") {
			return ""
		}
		return w
	}
	return a.status == b.status && word.ReplaceAllStringFunc(a.body, blank) == word.ReplaceAllStringFunc(b.body, blank)
}

func (a answer) String() string {
	if a.status == 0 {
		return fmt.Sprintf("no answer: %v", errors.Unwrap(a.err))
	}
	return strings.TrimSpace(fmt.Sprintf("%d %s", a.status, core.Cut(strings.Join(strings.Fields(a.body), " "), 80)))
}
