package cli

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"time"
	"unicode/utf8"
)

// maxQuery is the largest body that the server takes.
const maxQuery = 1 << 20

// Moment is a flag that takes a time: how long ago, a local date or time, or RFC 3339.
type Moment struct{ *time.Time }

// Set implements pflag.Value.
func (m Moment) Set(text string) error {
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		*m.Time = time.Now().Add(-ago)
		return nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			*m.Time = at
			return nil
		}
	}
	return Usagef("write it like 90m, 48h, 2027-01-31 or 2027-01-31T09:00:00Z")
}

// String implements pflag.Value.
func (Moment) String() string { return "" }

// Type implements pflag.Value.
func (Moment) Type() string { return "time" }

// Object is a flag that takes a JSON object.
type Object struct{ JSON *json.RawMessage }

// Set implements pflag.Value.
func (o Object) Set(text string) error {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") || !json.Valid([]byte(text)) {
		return Usagef("write it as a JSON object")
	}
	*o.JSON = json.RawMessage(text)
	return nil
}

// String implements pflag.Value.
func (Object) String() string { return "" }

// Type implements pflag.Value.
func (Object) Type() string { return "json" }

// ParseInputs reads NAME=TEXT and NAME:=JSON. Text is never taken for a number, so its leading zeros stay.
func ParseInputs(pairs []string) (map[string]any, error) {
	inputs := map[string]any{}
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		name, isJSON := strings.CutSuffix(name, ":")
		switch {
		case !ok || name == "":
			return nil, Usagef("--input %q: write NAME=TEXT, or NAME:=JSON", pair)
		case inputs[name] != nil:
			return nil, Usagef("--input %s is given twice: for a list, write %[1]s:='[…]'", name)
		case !isJSON:
			inputs[name] = text
		case !json.Valid([]byte(text)):
			return nil, Usagef("--input %s: what follows := is not JSON. For text, write %[1]s=…", name)
		default:
			inputs[name] = json.RawMessage(text)
		}
	}
	return inputs, nil
}

// ReadQuery joins the words or, for "-", reads in.
func ReadQuery(ctx context.Context, words []string, in io.Reader) (string, error) {
	query := strings.Join(words, " ")
	if query == "-" {
		// A read from a terminal cannot be interrupted, and one from a pipe can.
		from, to := io.Pipe()
		defer from.Close()
		defer context.AfterFunc(ctx, func() { to.CloseWithError(ctx.Err()) })()
		go func() {
			_, err := io.Copy(to, io.LimitReader(in, maxQuery+1))
			to.CloseWithError(err)
		}()
		content, err := io.ReadAll(from)
		if err != nil {
			return "", err
		}
		query = strings.TrimPrefix(string(content), "\uFEFF")
	}
	switch {
	case len(query) > maxQuery:
		return "", Usagef("the query is larger than 1 MiB: send less")
	case !utf8.ValidString(query):
		return "", Usagef("the query is not UTF-8 text: save it as UTF-8")
	}
	return query, nil
}
