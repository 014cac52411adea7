package nightshift

import (
	"crypto/hmac"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The headers that carry "sha256=<hex>" of the body, by kind of message.
const (
	CallbackHeader = "X-RCI-Signature"
	ToolHeader     = "X-Oberik-Signature"
	EventHeader    = "X-Signature"
)

const (
	toleranceSeconds = 5 * 60
	maxMessage       = 16 << 20
)

// ErrSignature is wrapped by the error for any request that is not properly signed. Answer it with 401.
var ErrSignature = errors.New("bad signature")

// Verifier checks what Nightshift sends. By default it checks the Standard Webhooks headers, which sign the time,
// and refuses a request more than 5 minutes old. Within those minutes, deduplicate on the id or call_id.
type Verifier struct {
	// Secrets are all that may have signed: during a rotation, the old one and the new. With none, nothing passes.
	Secrets []string
	// Untimed checks the sha256= header instead, for a sender or a proxy that passes on no other. That header
	// signs no time, so a captured request is good for ever. There is no falling back from one to the other:
	// whoever replays a request could leave out the headers that date it.
	Untimed bool
	// Now is the clock. Default: time.Now.
	Now func() time.Time
}

// Callback reads and verifies the report of a job's end. Its secret is the submit's CallbackSecret.
func (v Verifier) Callback(r *http.Request) (CallbackBody, error) {
	return receive[CallbackBody](v, CallbackHeader, r)
}

// ToolCall reads and verifies a call to a webhook tool. Trust its Subject and Context, and not its Arguments, which a model wrote.
func (v Verifier) ToolCall(r *http.Request) (ToolCallBody, error) {
	return receive[ToolCallBody](v, ToolHeader, r)
}

// EventOutcomeUnknown is the type of the project event whose Data is an [UnknownCall], which [Client.ResolveCall] resolves.
const EventOutcomeUnknown = "tool.outcome_unknown"

// Event reads and verifies a project event.
func (v Verifier) Event(r *http.Request) (ProjectEvent, error) {
	return receive[ProjectEvent](v, EventHeader, r)
}

func receive[T any](v Verifier, kind string, r *http.Request) (message T, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, maxMessage))
	if err == nil {
		err = v.Verify(kind, r.Header, body)
	}
	if err == nil {
		err = json.Unmarshal(body, &message)
	}
	return message, err
}

// Verify checks the raw bytes of a body, in constant time. kind is CallbackHeader, ToolHeader or EventHeader.
func (v Verifier) Verify(kind string, h http.Header, body []byte) error {
	if v.Untimed {
		return v.match(h, kind, ",", func(secret string) string { return untimedSignature(secret, body) })
	}
	timestamp := h.Get("webhook-timestamp")
	err := v.match(h, "webhook-signature", " ", func(secret string) string {
		return standardSignature(secret, h.Get("webhook-id"), timestamp, body)
	})
	if err != nil {
		return err
	}
	now := now(v.Now).Unix()
	if sent, err := strconv.ParseInt(timestamp, 10, 64); err != nil || sent < now-toleranceSeconds || sent > now+toleranceSeconds {
		return fmt.Errorf("%w: webhook-timestamp is not within 5 minutes of now, so this is a replay or a clock is wrong", ErrSignature)
	}
	return nil
}

// match succeeds if any of a header's signatures is that of any secret.
func (v Verifier) match(h http.Header, name, separator string, sign func(secret string) string) error {
	header := strings.Join(h.Values(name), separator)
	if header == "" {
		return fmt.Errorf("%w: there is no %s header", ErrSignature, name)
	}
	given := strings.Split(header, separator)
	for _, secret := range v.Secrets {
		want := []byte(sign(secret))
		// Anyone can sign with an empty secret, which is what an unset variable gives.
		if secret != "" && slices.ContainsFunc(given, func(s string) bool { return hmac.Equal([]byte(strings.TrimSpace(s)), want) }) {
			return nil
		}
	}
	return fmt.Errorf("%w: %s matches none of the secrets", ErrSignature, name)
}
