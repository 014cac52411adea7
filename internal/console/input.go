package console

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// field returns a value of the form or the query, trimmed of spaces.
func (r *request) field(name string) string { return strings.TrimSpace(r.Form.Get(name)) }

// text returns a multi-line field untrimmed, with the browser's CRLF line breaks turned into LF.
func (r *request) text(name string) string { return strings.ReplaceAll(r.Form.Get(name), "\r\n", "\n") }

// list returns the items of a field, which commas or line breaks separate. It is nil for an empty one.
func (r *request) list(name string) []string { return splitList(r.field(name)) }

// maxListItems is past the limit of every list, so one that is cut there is still refused.
const maxListItems = 10_000

func splitList(text string) (items []string) {
	for item := range strings.SplitSeq(strings.ReplaceAll(text, "\n", ","), ",") {
		if item = strings.TrimSpace(item); item != "" && len(items) < maxListItems {
			items = append(items, item)
		}
	}
	return items
}

// json returns a field that holds JSON. It is nil for an empty one.
func (r *request) json(name string) (json.RawMessage, error) {
	if r.field(name) == "" {
		return nil, nil
	}
	value := json.RawMessage(r.field(name))
	err := schema.Unambiguous(value)
	if _, valid := errors.AsType[*schema.Mismatch](err); valid {
		return nil, core.Invalidf(name, "cannot be used: %s", core.Cut(err.Error(), 300))
	} else if err != nil {
		return nil, core.Invalidf(name, `must be JSON, such as 5, "text" or {"a": true}: %v`, err)
	}
	return value, nil
}

// number is zero for an empty field.
func (r *request) number(name string) (int, error) {
	n, err := strconv.ParseUint(cmp.Or(r.field(name), "0"), 10, 31)
	if err != nil {
		return 0, core.Invalidf(name, "must be a whole number")
	}
	return int(n), nil
}

// id returns the id in the path. If it is not a UUID, id returns uuid.Nil, which matches no row.
func (r *request) id() uuid.UUID {
	id, err := uuid.Parse(r.PathValue("id"))
	if err != nil {
		return uuid.Nil
	}
	return id
}

// optionalID is zero for an empty field.
func (r *request) optionalID(name string) (uuid.UUID, error) {
	id, err := uuid.Parse(cmp.Or(r.field(name), uuid.Nil.String()))
	if err != nil {
		return uuid.Nil, core.Invalidf(name, "is not an id: copy the whole UUID")
	}
	return id, nil
}

// oneOf returns a field that is empty or one of the choices.
func oneOf[T ~string](r *request, name string, choices []T) (T, error) {
	if value := T(r.field(name)); value == "" || slices.Contains(choices, value) {
		return value, nil
	}
	return "", core.Invalidf(name, "must be one of %v", choices)
}

// day returns the start of a date field's day in UTC. It is zero for an empty field.
func (r *request) day(name string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, r.field(name))
	if err != nil && r.field(name) != "" {
		return day, core.Invalidf(name, "must be a date, such as 2027-01-31")
	}
	return day, nil
}

// period reads the fields from and to, which are days in UTC and both count, and range, which is the key of a window.
func (r *request) period() (p core.Period, err error) {
	if p.Since, err = r.day("from"); err != nil {
		return p, err
	}
	if p.Until, err = r.day("to"); err != nil {
		return p, err
	} else if !p.Until.IsZero() {
		if p.Until = p.Until.AddDate(0, 0, 1); !p.Until.After(p.Since) {
			return p, core.Invalidf("to", "is before the first day: choose a later one")
		}
	}
	if r.field("range") == "" {
		return p, nil
	}
	w, err := windowOf(r.field("range"))
	if since := time.Now().Add(-w.length); since.After(p.Since) {
		p.Since = since
	}
	return p, err
}
