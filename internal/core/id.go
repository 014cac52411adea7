package core

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/google/uuid"
)

// NewID returns a UUID that sorts by time of creation, which is what lists page by.
func NewID() uuid.UUID { return uuid.Must(uuid.NewV7()) }

// NewCallID returns a tool call id that both model providers accept, and that sorts by time too.
func NewCallID() string { return prefixed("call_", NewID()) }

// EventID is the id under which receivers deduplicate a callback or a project event.
func EventID(id uuid.UUID) string { return prefixed("evt_", id) }

// ParseEventID undoes EventID. It returns uuid.Nil for any other text.
func ParseEventID(text string) uuid.UUID {
	if id, err := uuid.Parse(strings.TrimPrefix(text, "evt_")); err == nil && EventID(id) == text {
		return id
	}
	return uuid.Nil
}

func prefixed(prefix string, id uuid.UUID) string { return prefix + hex.EncodeToString(id[:]) }

// Digest hashes a list of values. Each is prefixed with its length, so that ("ab", "c") and ("a", "bc") differ.
func Digest(parts ...any) []byte {
	hash := sha256.New()
	for _, part := range parts {
		text := fmt.Sprint(part)
		_, _ = fmt.Fprintf(hash, "%d:%s", len(text), text)
	}
	return hash.Sum(nil)
}
