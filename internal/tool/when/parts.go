package when

import (
	"regexp"
	"strings"
	"time"
)

// day is a date, and how far off the next date of the same name is, if there is one.
type day struct {
	// date is in UTC, where every day has a midnight.
	date                    time.Time
	repeatDays, repeatYears int
	// weekday is the one that was named beside a date. The two must agree.
	weekday string
}

var (
	dayWords = regexp.MustCompile(`^(?:on )?(?:(this|next|coming) )?(?:(mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday)?(?: |$))?(.*)$`)
	ordinal  = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
)

func parseDay(text string, now time.Time) (day, bool) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	parts := dayWords.FindStringSubmatch(text)
	qualifier, weekday, date := parts[1], parts[2], ordinal.ReplaceAllString(parts[3], "$1")
	switch {
	case weekday == "" && qualifier != "":
		return day{}, false
	case weekday == "" && date == "":
		return day{date: today, repeatDays: 1}, true
	case date == "today":
		return day{date: today, weekday: weekday}, true
	case date == "tomorrow":
		return day{date: today.AddDate(0, 0, 1), weekday: weekday}, true
	case date == "":
		if qualifier == "next" {
			today = today.AddDate(0, 0, 1)
		}
		for !strings.EqualFold(today.Format("Mon"), weekday) {
			today = today.AddDate(0, 0, 1)
		}
		return day{date: today, repeatDays: 7}, true
	}
	if at, ok := parse(date, time.DateOnly, "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006"); ok {
		return day{date: at, weekday: weekday}, true
	}
	at, ok := parse(date+today.Format(" 2006"), "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006")
	return day{date: at, repeatYears: 1, weekday: weekday}, ok
}

// clock is a time of day in a zone.
type clock struct{ time.Time }

// namedHours has the times of day that are given in words. A day alone means its morning.
var namedHours = map[string]string{"": "9am", "morning": "9am", "noon": "12pm", "afternoon": "3pm", "evening": "6pm"}

func parseClock(text string, zone *time.Location) (clock, bool) {
	text = strings.TrimPrefix(text, "at ")
	if named, ok := namedHours[text]; ok {
		text = named
	}
	if at, ok := parse(text, "15:04 -07:00", "15:04:05 -07:00"); ok {
		return clock{at}, true
	}
	at, ok := parse(text, "15:04", "15:04:05", "3pm", "3 pm", "3:04pm", "3:04 pm")
	return clock{time.Date(2000, 1, 1, at.Hour(), at.Minute(), at.Second(), 0, zone)}, ok
}

func (c clock) on(date time.Time) time.Time {
	return time.Date(date.Year(), date.Month(), date.Day(), c.Hour(), c.Minute(), c.Second(), 0, c.Location())
}

func parse(text string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if at, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}
