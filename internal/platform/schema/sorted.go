package schema

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Sorted returns what encoding/json would write for a text that it had read with its numbers kept as they are: no spaces,
// and the keys in order. It builds no maps, which take up to 70 times the size of their text. What is not JSON is null.
// Digests of the result are stored, so it must never change.
func Sorted(text []byte) []byte {
	if !json.Valid(text) {
		return []byte("null")
	}
	t := tokens{rest: text}
	return t.appendSorted(make([]byte, 0, len(text)), t.next())
}

// appendSorted writes the value that starts with a token.
func (t *tokens) appendSorted(out, token []byte) []byte {
	switch token[0] {
	case '{':
		return t.appendObject(out)
	case '[':
		out = append(out, '[')
		for item := t.next(); item[0] != ']'; item = t.next() {
			out = append(t.appendSorted(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case '"':
		if slices.ContainsFunc(token, func(b byte) bool { return b == '\\' || b > '~' }) {
			return append(out, core.JSON(unquote(token))...)
		}
	}
	return append(out, token...)
}

func (t *tokens) appendObject(out []byte) []byte {
	type member struct {
		name     string
		from, to int
	}
	out = append(out, '{')
	members, start := make([]member, 0, 4), len(out)
	for key := t.next(); key[0] != '}'; key = t.next() {
		from := len(out) - start
		out = append(t.appendSorted(out, key), ':')
		out = append(t.appendSorted(out, t.next()), ',')
		members = append(members, member{unquote(key), from, len(out) - start})
	}
	byName := func(a, b member) int { return strings.Compare(a.name, b.name) }
	if !slices.IsSortedFunc(members, byName) {
		slices.SortFunc(members, byName)
		// The members are copied past the end in order, and then moved back.
		end := len(out)
		for _, m := range members {
			out = append(out, out[start+m.from:start+m.to]...)
		}
		out = append(out[:start], out[end:]...)
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}
