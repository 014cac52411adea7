// Package cron evaluates five-field expressions as Unix (Vixie) cron does, also around clock changes.
package cron

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const maxExpression = 1000

type field struct {
	name      string
	low, high int
	// names are the words for the field's values, such as JAN. The first one means low.
	names []string
}

var fields = [...]field{
	{name: "minute", high: 59},
	{name: "hour", high: 23},
	{name: "day of month", low: 1, high: 31},
	{name: "month", low: 1, high: 12, names: strings.Fields("january february march april may june july august september october november december")},
	{name: "day of week", high: 7, names: strings.Fields("sunday monday tuesday wednesday thursday friday saturday")},
}

// Parse reads an expression in an IANA time zone. Its errors are core.Invalid, on "cron" or "timezone".
func Parse(expr, timezone string) (*Schedule, error) {
	texts := strings.Fields(expr)
	if len(texts) != len(fields) || len(expr) > maxExpression {
		return nil, core.Invalidf("cron", `must be five fields (minute, hour, day of month, month, day of week) in at most %d characters, such as "30 9 * * mon-fri"`, maxExpression)
	}
	var sets [len(fields)]set
	for i, f := range fields {
		for item := range strings.SplitSeq(texts[i], ",") {
			values, err := f.parse(item)
			if err != nil {
				return nil, core.Invalidf("cron", "the %s field has %q: %v", f.name, item, err)
			}
			sets[i] |= values
		}
	}
	zone, err := core.LoadZone("timezone", timezone)
	if err != nil {
		return nil, err
	}

	// As in Vixie cron, a field is a wildcard if it starts with a star, so */2 is one too.
	star := func(i int) bool { return texts[i][0] == '*' }
	s := &Schedule{minutes: sets[0], hours: sets[1], months: sets[3], zone: zone, fixed: !star(0) && !star(1)}
	weekdays := (sets[4] | sets[4]>>7) & everyWeekday // 7 is Sunday too
	if star(2) || star(4) {
		s.days = []dayRule{{sets[2], weekdays}}
	} else {
		s.days = []dayRule{{sets[2], everyWeekday}, {everyDay, weekdays}}
	}
	if s.Next(time.Now()).IsZero() {
		return nil, core.Invalidf("cron", "would never run: choose a day and time that its months have")
	}
	return s, nil
}

// parse reads *, a value or a range, each with an optional step.
func (f field) parse(item string) (set, error) {
	bounds, stepText, stepped := strings.Cut(item, "/")
	step := 1
	if stepped {
		n, err := strconv.ParseUint(stepText, 10, 8)
		if step = int(n); err != nil || step < 1 || step > f.high-f.low+1 {
			return 0, fmt.Errorf("a step counts within its own field, so give one from 1 to %d", f.high-f.low+1)
		}
	}
	if bounds == "*" {
		return span(f.low, f.high, step), nil
	}
	from, to, ranged := strings.Cut(bounds, "-")
	first, err := f.value(from)
	if err != nil {
		return 0, err
	}
	last := first
	if ranged {
		if last, err = f.value(to); err != nil {
			return 0, err
		}
	} else if stepped {
		last = f.high
	}
	if f.high == 7 && last == 0 && first > 0 {
		last = 7 // fri-sun
	}
	if last < first {
		return 0, fmt.Errorf("a range must run upward, so write %d-%d,%d-%d", first, f.high, f.low, last)
	}
	return span(first, last, step), nil
}

func (f field) value(text string) (int, error) {
	for i, name := range f.names {
		if strings.EqualFold(text, name) || strings.EqualFold(text, name[:3]) {
			return f.low + i, nil
		}
	}
	if n, err := strconv.ParseUint(text, 10, 8); err == nil && int(n) >= f.low && int(n) <= f.high {
		return int(n), nil
	}
	if f.names != nil {
		return 0, fmt.Errorf("use *, numbers from %d to %d, or names such as %s", f.low, f.high, f.names[1][:3])
	}
	return 0, fmt.Errorf("use *, or numbers from %d to %d", f.low, f.high)
}
