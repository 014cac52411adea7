package wire

import (
	"context"
	"hash/maphash"
	"io"
	"net/http"
	"regexp"
	"sync"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
)

const (
	maxReasonLength = 2000
	maxRemembered   = 4096
)

// Quirks are the ways in which a request departs from the usual to suit a server.
type Quirks uint8

// The quirks that both protocols have. A protocol's own start at FirstOwnQuirk.
const (
	// NoFormat leaves the output schema to the instructions.
	NoFormat Quirks = 1 << iota
	// NoNative rebuilds every message. It lasts for one call: the cause lies in that conversation.
	NoNative
	FirstOwnQuirk
)

// Protocol is one provider's wire format, on its SDK.
type Protocol interface {
	Encode(b *Buffer, req model.Request, quirks Quirks)
	// Post sends a body through the SDK, which must use via as its HTTP client.
	Post(ctx context.Context, body []byte, via Doer) (*http.Response, error)
	// Events passes the data of each server-sent event to yield, until that returns false.
	Events(body io.ReadCloser, yield func(data []byte) bool) error
	Assembler(req model.Request) Assembler
	// Remedy returns a quirk, not yet in quirks, that the reason for a 400 or 422 asks for, or 0.
	Remedy(req model.Request, quirks Quirks, reason string) Quirks
	// Formats reports whether Encode sends the request's output schema, short of NoFormat.
	Formats(req model.Request) bool
}

// Client is a model.Model that makes one attempt. A request is sent again only in another form,
// after the server refused an optional part of it.
type Client struct {
	endpoint Endpoint
	protocol Protocol
	seed     maphash.Seed

	mu     sync.Mutex
	learnt map[subject]Quirks
}

// subject is what quirks are remembered for. One agent's odd schema costs no other agent its structured output.
type subject struct {
	model  string
	schema uint64
	tools  bool
}

// NewClient returns a Client that speaks the protocol to the endpoint.
func NewClient(endpoint Endpoint, protocol Protocol) *Client {
	return &Client{endpoint: endpoint, protocol: protocol, seed: maphash.MakeSeed(), learnt: map[subject]Quirks{}}
}

// Complete returns a whole reply, a *model.Error, or the error of ctx.
func (c *Client) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	about := subject{req.Model, maphash.Bytes(c.seed, req.OutputSchema), len(req.Tools) > 0}
	known := c.recall(about)
	for quirks := known; ; {
		reply, err := c.exchange(ctx, req, quirks)
		if err == nil {
			if quirks&^NoNative != known {
				c.remember(about, quirks&^NoNative)
			}
			return reply, nil
		}
		if ctx.Err() != nil {
			return model.Reply{}, ctx.Err()
		}
		failure := asFailure(err)
		remedy := c.remedy(req, quirks, failure)
		if remedy == 0 {
			failure.Reason = core.Cut(c.endpoint.redact(failure.Reason), maxReasonLength)
			return model.Reply{}, failure
		}
		quirks |= remedy
	}
}

var formatWords = regexp.MustCompile(`(?i)schema|grammar|response_format`)

func (c *Client) remedy(req model.Request, quirks Quirks, failure *model.Error) Quirks {
	if failure.Kind == model.Overflow || failure.Status == 0 {
		return 0
	}
	invalid := failure.Status == http.StatusBadRequest || failure.Status == http.StatusUnprocessableEntity
	if invalid {
		if remedy := c.protocol.Remedy(req, quirks, failure.Reason); remedy != 0 {
			return remedy
		}
	}
	// Local servers answer 500 to a schema that they cannot turn into a grammar.
	if quirks&NoFormat == 0 && c.protocol.Formats(req) &&
		(invalid || failure.Status >= http.StatusInternalServerError && formatWords.MatchString(failure.Reason)) {
		return NoFormat
	}
	return 0
}

func (c *Client) recall(about subject) Quirks {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.learnt[about]
}

func (c *Client) remember(about subject, quirks Quirks) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.learnt) >= maxRemembered {
		clear(c.learnt)
	}
	c.learnt[about] = quirks
}

// NativeOf returns a message's provider form if it may go back to the request's model, or nil.
func NativeOf(m core.Message, req model.Request, quirks Quirks) []byte {
	if m.Native == nil || m.Native.Model != req.Model || quirks&NoNative != 0 {
		return nil
	}
	return m.Native.Data
}
