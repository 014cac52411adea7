package webhook

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

const (
	defaultTimeout  = 10 * time.Second
	defaultMaxReply = 64 << 10
)

// Message is one POST of JSON.
type Message struct {
	URL string
	// ID goes in webhook-id. It must be the same on every attempt: receivers deduplicate on it.
	ID   string
	Body []byte
	// SignatureHeader is CallbackHeader, ToolHeader or EventHeader.
	SignatureHeader string
	// Secrets each sign the message, the newest first. With none it goes unsigned.
	Secrets        []string
	IdempotencyKey string
	// Timeout covers everything from the name lookup to the reply's last byte. Zero means 10 s.
	Timeout time.Duration
	// MaxReply is how many bytes of the reply are kept. Zero means 64 KiB.
	MaxReply int
	// ReadBlob, if set, reads a reply that is not declared as text, such as a PDF. The text that it returns becomes the Body.
	ReadBlob func(mediaType string, content io.Reader) (string, error)
}

// Response is what came of one attempt.
type Response struct {
	// Status is 0 if none arrived.
	Status int
	// Body is a reply of text, decoded by its declared charset.
	Body []byte
	// Cut means that the reply went on past MaxReply.
	Cut      bool
	Duration time.Duration
	// Err says why no status arrived, or why the body broke off. It holds no part of the URL.
	Err error
	// Sent is false only when it is certain that no byte of the request left.
	Sent bool
	// RetryAfter is the reply's Retry-After, if it has one.
	RetryAfter *time.Duration
	// Blocked means that the guard refused the URL or its address.
	Blocked bool
}

// OK reports whether the receiver answered 2xx. Its body may still have broken off: see Err.
func (r Response) OK() bool { return r.Status/100 == 2 }

// Retryable reports a time-out or connection error before any status, a 5xx or a 429.
func (r Response) Retryable() bool {
	return !r.Blocked && (r.Status == 0 || RetryableStatus(r.Status))
}

// RetryableStatus reports a 5xx or a 429.
func RetryableStatus(status int) bool { return status/100 == 5 || status == http.StatusTooManyRequests }

// Send makes one attempt. It never puts the message on the wire twice and follows no redirect.
func (c *Client) Send(ctx context.Context, m Message) Response {
	start := time.Now()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(m.Timeout, defaultTimeout))
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	r, err := c.post(ctx, m)
	if err != nil {
		r.Err, r.Blocked = describe(err), has[refusal](err)
	}
	r.Sent, r.Duration = connected.Load(), time.Since(start)
	return r
}

func (c *Client) post(ctx context.Context, m Message) (Response, error) {
	u, err := parseURL(m.URL)
	if err != nil {
		return Response{}, err
	}
	// Even an empty body is given as a reader: net/http may repeat a request that has none.
	req := &http.Request{
		Method:        http.MethodPost,
		URL:           u,
		Header:        Headers(m, time.Now()),
		Body:          io.NopCloser(bytes.NewReader(m.Body)),
		ContentLength: int64(len(m.Body)),
	}
	resp, err := c.guard.RoundTrip(req.WithContext(ctx))
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	return readReply(resp, cmp.Or(m.MaxReply, defaultMaxReply), m.ReadBlob)
}
