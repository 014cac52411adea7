package nightshift

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

// Signer makes the requests that Nightshift would send, so that a handler can be tested without a server. A request
// can be passed to the handler's ServeHTTP, or sent with an http.Client. Like httptest.NewRequest, its methods panic on
// a URL or on JSON that is not valid.
type Signer struct {
	Secret string
	// Now is the clock. Default: time.Now.
	Now func() time.Time
}

// ToolCall returns a signed call to a webhook tool. Ids that are empty are made up. By default its job is at the top, and came from the API.
func (s Signer) ToolCall(url string, call ToolCallBody) *http.Request {
	call.CallID = cmp.Or(call.CallID, "call_"+randomHex())
	call.JobID, call.SessionID = cmp.Or(call.JobID, randomUUID()), cmp.Or(call.SessionID, randomUUID())
	call.RootJobID, call.Source = cmp.Or(call.RootJobID, call.JobID), cmp.Or(call.Source, "api")
	call.Arguments, call.Roles = orEmpty(call.Arguments), append([]string{}, call.Roles...)
	req := s.request(url, ToolHeader, call.CallID, call)
	req.Header.Set("Idempotency-Key", call.CallID)
	return req
}

// Callback returns a signed report of a job's end. By default it is that of a completed job of the assistant.
func (s Signer) Callback(url string, callback CallbackBody) *http.Request {
	callback.ID, callback.JobID = cmp.Or(callback.ID, "evt_"+randomHex()), cmp.Or(callback.JobID, randomUUID())
	callback.AgentType, callback.Status = cmp.Or(callback.AgentType, "assistant"), cmp.Or(callback.Status, StatusCompleted)
	kind := "agent.job.failed"
	if callback.Status == StatusCompleted {
		kind = "agent.job.completed"
	}
	callback.Type, callback.CreatedAt = cmp.Or(callback.Type, kind), cmp.Or(callback.CreatedAt, now(s.Now).UTC())
	return s.request(url, CallbackHeader, callback.ID, callback)
}

// Event returns a signed project event.
func (s Signer) Event(url string, event ProjectEvent) *http.Request {
	event.ID, event.CreatedAt = cmp.Or(event.ID, "evt_"+randomHex()), cmp.Or(event.CreatedAt, now(s.Now).UTC())
	event.Data = orEmpty(event.Data)
	return s.request(url, EventHeader, event.ID, event)
}

// Sign returns the headers for any body. They also pass a trigger whose signature is hmac or standard.
func (s Signer) Sign(body []byte) http.Header {
	return s.headers(EventHeader, "evt_"+randomHex(), body)
}

func (s Signer) headers(kind, id string, body []byte) http.Header {
	timestamp := strconv.FormatInt(now(s.Now).Unix(), 10)
	h := http.Header{"Content-Type": {"application/json"}}
	h.Set("webhook-id", id)
	h.Set("webhook-timestamp", timestamp)
	h.Set("webhook-signature", standardSignature(s.Secret, id, timestamp, body))
	h.Set(kind, untimedSignature(s.Secret, body))
	return h
}

func (s Signer) request(target, kind, id string, message any) *http.Request {
	body, err := encode(message)
	if err != nil {
		panic(err)
	}
	body = bytes.TrimSpace(body)
	req, err := http.NewRequest(http.MethodPost, target, bytes.NewReader(body))
	if err != nil {
		panic(err)
	}
	req.Header = s.headers(kind, id, body)
	return req
}

func orEmpty(object json.RawMessage) json.RawMessage {
	if object == nil {
		return json.RawMessage("{}")
	}
	return object
}

func randomHex() string {
	var id [16]byte
	_, _ = rand.Read(id[:]) // It never fails.
	return hex.EncodeToString(id[:])
}

// randomUUID returns a UUID of version 4.
func randomUUID() string {
	h := randomHex()
	return fmt.Sprintf("%s-%s-4%s-8%s-%s", h[:8], h[8:12], h[13:16], h[17:20], h[20:])
}
