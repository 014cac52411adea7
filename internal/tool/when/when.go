// Package when reads the time of a follow-up in the words that a user would say.
//
// Models are poor at calendars, so they pass on "Friday" and the arithmetic is done here. The grammar is strict:
// text that is only partly understood is refused, because a guess would run a job on the wrong day.
package when

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var errForm = errors.New(`write it like "Friday", "Monday 15:30", "tomorrow 9am", "in 2 hours", "in 3 days", "March 5" or "2031-03-05T14:00"`)

// Parse returns the time that text means to someone for whom it is now, in now's zone.
func Parse(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at.In(now.Location()), nil
		}
	}
	// A model may repeat the zone's name, as it is told it with the time.
	text = strings.TrimSuffix(text, now.Location().String())
	text = strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " "))), " ")
	if parts := delay.FindStringSubmatch(text); parts != nil {
		at := after(now, parts[1], parts[2])
		if parts[3] == "" {
			return at, nil
		}
		c, ok := parseClock(parts[3], now.Location())
		if !ok || strings.Contains("second minute hour", parts[2]) {
			return at, errForm
		}
		return c.on(at).In(now.Location()), nil
	}
	at, err := dayAndClock(text, now)
	return at.In(now.Location()), err
}

var delay = regexp.MustCompile(`^(?:in )?(\d{1,6}|an?) (second|minute|hour|day|week|month|year)s?(?: from now| later)?(?: (.+))?$`)

// after counts days and longer units on the calendar, so the time of day stays the same when the clocks change.
func after(now time.Time, count, unit string) time.Time {
	n, err := strconv.Atoi(count)
	if err != nil {
		n = 1 // "a" or "an"
	}
	switch unit {
	case "day":
		return now.AddDate(0, 0, n)
	case "week":
		return now.AddDate(0, 0, 7*n)
	case "month":
		return monthsAfter(now, n)
	case "year":
		return monthsAfter(now, 12*n)
	}
	return now.Add(time.Duration(n) * map[string]time.Duration{"second": time.Second, "minute": time.Minute, "hour": time.Hour}[unit])
}

// monthsAfter stops at the end of a short month, where AddDate would run on into the next.
func monthsAfter(now time.Time, n int) time.Time {
	at := now.AddDate(0, n, 0)
	if at.Day() != now.Day() {
		return at.AddDate(0, 0, -at.Day())
	}
	return at
}

// dayAndClock reads a day, a time of day, or both in either order.
func dayAndClock(text string, now time.Time) (time.Time, error) {
	words := strings.Fields(text)
	for cut := range len(words) + 1 {
		first, second := strings.Join(words[:cut], " "), strings.Join(words[cut:], " ")
		for _, order := range [][2]string{{first, second}, {second, first}} {
			d, isDay := parseDay(order[0], now)
			if c, isClock := parseClock(order[1], now.Location()); isDay && isClock && text != "" {
				return d.at(c, now)
			}
		}
	}
	return time.Time{}, errForm
}

// at returns the first time after now that is on the day and at the clock. A day that names one date may be in the past.
func (d day) at(c clock, now time.Time) (time.Time, error) {
	at := c.on(d.date)
	if !at.After(now) {
		at = c.on(d.date.AddDate(d.repeatYears, 0, d.repeatDays))
	}
	if d.weekday != "" && !strings.HasPrefix(strings.ToLower(at.Weekday().String()), d.weekday) {
		return at, fmt.Errorf("%s is a %s: give only the weekday, or only the date", at.Format(time.DateOnly), at.Weekday())
	}
	return at, nil
}
