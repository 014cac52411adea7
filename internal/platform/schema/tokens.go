package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Limits on JSON that is validated. Numbers are compared exactly, so their cost grows with digits and exponent.
// No text of 1 MiB reaches maxKeys, which is for one object, or maxValues.
const (
	maxDepth  = 100
	maxDigits = 1000
	maxKeys   = 150_000
	maxValues = 2_000_000
)

// tokens reads valid JSON in place. A json.Decoder allocates for each token, a hundred times the size of a small one.
type tokens struct {
	rest []byte
	// values and objects count what check has seen.
	values, objects int
}

// next returns the next bracket, key or scalar, or nil at the end.
func (t *tokens) next() []byte {
	text := bytes.TrimLeft(t.rest, " \t\r\n,:")
	if len(text) == 0 {
		return nil
	}
	end := 1
	switch text[0] {
	case '{', '}', '[', ']':
	case '"':
		for ; text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end++
	default:
		for end < len(text) && strings.IndexByte(" \t\r\n,]}", text[end]) < 0 {
			end++
		}
	}
	t.rest = text[end:]
	return text[:end]
}

func isNumber(token []byte) bool { return token[0] == '-' || '0' <= token[0] && token[0] <= '9' }

// unquote returns the text of a string token, as encoding/json reads it.
func unquote(token []byte) string {
	if bytes.IndexByte(token, '\\') < 0 && utf8.Valid(token) {
		return string(token[1 : len(token)-1])
	}
	var text string
	_ = json.Unmarshal(token, &text) // it is valid
	return text
}

// Unambiguous returns a *Mismatch for valid JSON that two parsers could read differently, or that costs too much to read.
// A repeated key would let a handler act on a value that was neither validated nor approved.
// For text that is not JSON it returns encoding/json's error.
func Unambiguous(text []byte) error {
	_, err := countObjects(text)
	return err
}

// countObjects is Unambiguous, and also says how many objects the text has.
func countObjects(text []byte) (int, error) {
	if !json.Valid(text) {
		return 0, json.Unmarshal(text, new(any))
	}
	t := tokens{rest: text}
	switch mismatch := t.check(t.next(), 0); {
	case mismatch == nil:
		return t.objects, nil
	case t.values > maxValues:
		return 0, &Mismatch{Reason: mismatch.Reason} // the value that passed the limit is no more to blame than the others
	default:
		return 0, mismatch
	}
}

func tooMany(limit int64, what string) *Mismatch {
	return &Mismatch{Reason: fmt.Sprintf("has more than %s %s", humanize.Comma(limit), what)}
}

// check reads the value that starts with a token.
func (t *tokens) check(token []byte, depth int) *Mismatch {
	switch t.values++; {
	case t.values > maxValues:
		return tooMany(maxValues, "values")
	case depth > maxDepth:
		return &Mismatch{Reason: fmt.Sprintf("nested more than %d deep", maxDepth)}
	case isNumber(token):
		return checkNumber(token)
	case token[0] == '{':
		return t.checkObject(depth)
	case token[0] == '[':
		for i, item := 0, t.next(); item[0] != ']'; i, item = i+1, t.next() {
			if mismatch := t.check(item, depth+1); mismatch != nil {
				return mismatch.under(strconv.Itoa(i))
			}
		}
	}
	return nil
}

func (t *tokens) checkObject(depth int) *Mismatch {
	t.objects++
	seen := map[string]bool{}
	for key := t.next(); key[0] != '}'; key = t.next() {
		name := unquote(key)
		if seen[name] {
			return &Mismatch{Key: name, Reason: fmt.Sprintf("the key %.100q appears twice", name)}
		}
		if seen[name] = true; len(seen) > maxKeys {
			return tooMany(maxKeys, "keys")
		}
		if mismatch := t.check(t.next(), depth+1); mismatch != nil {
			return mismatch.under(name)
		}
	}
	return nil
}

// under moves the mismatch into a member or an item.
func (m *Mismatch) under(name string) *Mismatch {
	m.Path = dotted(core.Cut(name, 200), m.Path)
	return m
}

func checkNumber(number []byte) *Mismatch {
	digits, power, err := len(number), 0, error(nil)
	if e := bytes.IndexAny(number, "eE"); e >= 0 {
		digits = e
		power, err = strconv.Atoi(string(number[e+1:]))
	}
	if digits > maxDigits || err != nil || power > maxDigits || power < -maxDigits {
		return &Mismatch{Reason: fmt.Sprintf("a number has more than %d digits", maxDigits)}
	}
	return nil
}

// FitsFloats reports whether no number in valid JSON is too large for a float64, which is all that many parsers have.
func FitsFloats(text []byte) bool {
	t := tokens{rest: text}
	for token := t.next(); token != nil; token = t.next() {
		if isNumber(token) {
			if _, err := strconv.ParseFloat(string(token), 64); err != nil {
				return false
			}
		}
	}
	return true
}
