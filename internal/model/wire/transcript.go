package wire

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	maxNameLength = 64
	maxIDLength   = 40 // OpenAI's
)

// Blank reports whether a provider may refuse text as empty.
func Blank(text string) bool { return strings.TrimSpace(text) == "" }

// Filled returns text, or a stand-in if it is blank.
func Filled(text string) string {
	if Blank(text) {
		return "(empty)"
	}
	return text
}

// Arguments returns what a model wrote if that is a JSON object, and otherwise "{}": providers parse the
// calls in a history, so one bad call would fail every later request.
func Arguments(written string) string {
	if !IsObject(written) {
		return "{}"
	}
	return written
}

// IsObject reports whether text is one whole JSON object.
func IsObject(text string) bool {
	text = strings.TrimRight(text, " \t\r\n")
	return strings.HasSuffix(text, "}") && utf8.ValidString(text) && json.Valid([]byte(text))
}

// ToolName returns name if providers accept it, and otherwise one that they do and that no other name gives.
func ToolName(name string) string {
	if plain(name, maxNameLength) {
		return name
	}
	kept := strings.Map(func(r rune) rune {
		if plainRune(r) {
			return r
		}
		return '_'
	}, name)
	return fmt.Sprintf("%.55s_%08x", kept, crc32.ChecksumIEEE([]byte(name)))
}

// PortableID reports whether every provider accepts a call id.
func PortableID(id string) bool { return plain(id, maxIDLength) }

func plain(s string, limit int) bool {
	for _, r := range s {
		if !plainRune(r) {
			return false
		}
	}
	return s != "" && len(s) <= limit
}

func plainRune(r rune) bool {
	return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || 'A' <= r && r <= 'Z' || r == '_' || r == '-'
}

// CallIDs chooses the ids under which one request's calls are sent: the provider's where that is usable and unique,
// otherwise ours. A choice depends on earlier messages only, so a growing transcript keeps its cached prefix.
type CallIDs struct {
	used   map[string]bool
	calls  []core.Call
	chosen []string
}

// Choose returns the ids for an assistant message's calls. They are valid until the next Choose.
// With anyForm an id need not be portable, as when it goes back to the server that made it.
func (c *CallIDs) Choose(calls []core.Call, anyForm bool) []string {
	if c.used == nil {
		c.used = map[string]bool{"": true}
	}
	c.calls, c.chosen = calls, c.chosen[:0]
	for _, call := range calls {
		id := call.ProviderID
		if c.used[id] || !anyForm && !PortableID(id) {
			id = call.ID
		}
		c.used[id] = true
		c.chosen = append(c.chosen, id)
	}
	return c.chosen
}

// Of returns the id chosen for the call of the last assistant message that a result answers.
func (c *CallIDs) Of(result core.Message) string {
	if i := slices.IndexFunc(c.calls, func(call core.Call) bool { return call.ID == result.CallID }); i >= 0 {
		return c.chosen[i]
	}
	return result.CallID
}

// Parameters appends a tool's schema in the form that providers demand: an object with properties and no
// combinator at the top. Those move to the description; the agent loop still checks arguments against all of it.
func (b *Buffer) Parameters(schema core.Object) *Buffer {
	b.Raw(`{"type":"object"`)
	properties, description := "{}", ""
	if parsed := gjson.ParseBytes(schema); parsed.IsObject() {
		for key, value := range parsed.ForEach {
			switch key.Str {
			case "type":
			case "properties":
				properties = value.Raw
			case "description":
				description = value.Str + description
			case "anyOf", "oneOf", "allOf", "not", "enum", "const":
				description += "\nThe arguments must also match {" + key.Raw + ":" + value.Raw + "}"
			default:
				b.Next().Raw(key.Raw).Raw(":").Raw(value.Raw)
			}
		}
	}
	if description != "" {
		b.Raw(`,"description":`).Str(description)
	}
	return b.Raw(`,"properties":`).Raw(properties).Raw("}")
}
