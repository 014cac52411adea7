package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Limits on JSON that is validated. Numbers are compared exactly, so their cost grows with digits and exponent.
const (
	maxDepth  = 100
	maxDigits = 1000
)

// Unambiguous returns a *Mismatch for valid JSON that two parsers could read differently, or that costs too much to compare.
// A repeated key would let a handler act on a value that was neither validated nor approved.
func Unambiguous(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return checkValue(decoder, 0)
}

func checkValue(decoder *json.Decoder, depth int) error {
	if depth > maxDepth {
		return &Mismatch{Reason: fmt.Sprintf("nested more than %d deep", maxDepth)}
	}
	token, err := decoder.Token()
	if err != nil {
		return err
	}
	switch token := token.(type) {
	case json.Number:
		return checkNumber(token.String())
	case json.Delim:
		seen := map[string]bool{}
		for i := 0; decoder.More(); i++ {
			name := strconv.Itoa(i)
			if token == '{' {
				key, err := decoder.Token()
				if err != nil {
					return err
				}
				if name, _ = key.(string); seen[name] {
					return &Mismatch{Key: name, Reason: fmt.Sprintf("the key %.100q appears twice", name)}
				}
				seen[name] = true
			}
			if err := checkValue(decoder, depth+1); err != nil {
				if mismatch, ok := errors.AsType[*Mismatch](err); ok {
					mismatch.Path = dotted(name, mismatch.Path)
				}
				return err
			}
		}
		_, err = decoder.Token()
	}
	return err
}

func checkNumber(number string) error {
	digits, exponent, scientific := strings.Cut(strings.ToLower(number), "e")
	power, err := strconv.Atoi(exponent)
	if len(digits) > maxDigits || scientific && (err != nil || power > maxDigits || power < -maxDigits) {
		return &Mismatch{Reason: fmt.Sprintf("a number has more than %d digits", maxDigits)}
	}
	return nil
}
