// Package model is the one interface to language models. Its subpackages implement it.
package model

import (
	"context"
	"fmt"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Model answers a conversation with one assistant message.
type Model interface {
	Complete(ctx context.Context, req Request) (Reply, error)
}

// Request is one model call.
type Request struct {
	// Model is "openai/NAME" or "anthropic/NAME".
	Model string
	// Project shares the provider's capacity fairly. It is not sent.
	Project      string
	Instructions string
	// Messages starts with a user message and answers every call. Two user messages may follow each other,
	// and a message may have come from another provider or name a tool that is no longer offered.
	Messages        []core.Message
	Tools           []core.ToolSpec
	OutputSchema    core.Object
	MaxOutputTokens int64
	// OnText, if set, gets the reply's text as it arrives.
	OnText func(text string)
	// OnRetry, if set, is told before a failed call is made again. Text so far is void.
	OnRetry func(err *Error)
}

// Stop says why a reply ended.
type Stop string

// The ways a reply ends. A reply with calls is Done, whatever the provider named it, unless it was cut or refused.
const (
	Done      Stop = "done"
	Truncated Stop = "truncated"
	Refused   Stop = "refused"
)

// Reply is a whole assistant message. Each of its calls has an ID from core.NewCallID.
type Reply struct {
	Message core.Message
	Stop    Stop
	Usage   core.Usage
}

// ErrorKind says what can be done about a failed call.
type ErrorKind string

// The kinds of failed call.
const (
	Transient ErrorKind = "transient"
	Overflow  ErrorKind = "context_overflow"
	Rejected  ErrorKind = "rejected"
)

// Error is a failed model call.
type Error struct {
	Kind   ErrorKind
	Status int
	// Reason is the provider's own text. It may quote the conversation, so Error leaves it out.
	Reason     string
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	return fmt.Sprintf("model call failed: %s, status %d", e.Kind, e.Status)
}

// EstimateTokens guesses how many tokens a text of the given size in bytes takes.
func EstimateTokens(size int) int64 { return int64(size+3) / 4 }
