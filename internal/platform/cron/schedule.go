package cron

import (
	"slices"
	"time"
)

const (
	day = 24 * time.Hour
	// searchYears is how far ahead Next looks. The rarest date, 29 February on a given weekday, comes at least every 40 years.
	searchYears = 41
)

// Schedule is a parsed expression in its time zone. It is safe for concurrent use.
type Schedule struct {
	minutes, hours, months set
	// days has two rules when both day fields are restricted. A day then needs to match only one of them.
	days []dayRule
	zone *time.Location
	// fixed means no wildcard in the minute or hour. Such a time of day runs once when clocks go back,
	// and right after the gap when they skip it. Other schedules follow the real clock.
	fixed bool
}

type dayRule struct{ ofMonth, ofWeek set }

// Next returns the first run time later than after, in UTC, or the zero time if there is none.
func (s *Schedule) Next(after time.Time) time.Time {
	t := after.UTC().Truncate(time.Second).Add(time.Second)
	for limit := t.AddDate(searchYears, 0, 0); t.Before(limit); {
		p := s.periodAt(t, limit)
		from := t.Add(p.offset)
		// After a clock change, a fixed schedule searches on from the wall time at which the change happened. It
		// therefore passes over a repeated hour, and still finds the times in a skipped one.
		if stopped := p.start.Add(p.offsetBefore); s.fixed && (t.Equal(p.start) || stopped.After(from)) {
			from = stopped
		}
		if wall, ok := s.nextOnWall(from, p.end.Add(p.offset)); ok {
			if run := wall.Add(-p.offset); run.After(t) {
				return run
			}
			return t
		}
		t = p.end
	}
	return time.Time{}
}

// Latest returns the most recent run time that is not after notAfter and less than within before it.
func (s *Schedule) Latest(notAfter time.Time, within time.Duration) (time.Time, bool) {
	var latest time.Time
	for t := s.Next(notAfter.Add(-within)); !t.IsZero() && !t.After(notAfter); t = s.Next(t) {
		latest = t
	}
	return latest, !latest.IsZero()
}

// nextOnWall returns the first matching time in [from, until). All three are local wall-clock times, represented as UTC.
func (s *Schedule) nextOnWall(from, until time.Time) (time.Time, bool) {
	for t := from.Add(time.Minute - 1).Truncate(time.Minute); t.Before(until); {
		hour, minute, _ := t.Clock()
		switch next := s.minutes.from(minute); {
		case !s.runsOn(t):
			t = t.Truncate(day).Add(day)
		case !s.hours.has(hour) || next > 59:
			t = t.Truncate(time.Hour).Add(time.Hour)
		default:
			t = t.Add(time.Duration(next-minute) * time.Minute)
			return t, t.Before(until)
		}
	}
	return time.Time{}, false
}

func (s *Schedule) runsOn(wall time.Time) bool {
	_, month, date := wall.Date()
	return s.months.has(int(month)) && slices.ContainsFunc(s.days, func(r dayRule) bool {
		return r.ofMonth.has(date) && r.ofWeek.has(int(wall.Weekday()))
	})
}

// period is a stretch of time in which the clocks do not change.
type period struct {
	start, end           time.Time
	offset, offsetBefore time.Duration
}

// periodAt returns the period around t. One without an end ends at limit.
func (s *Schedule) periodAt(t, limit time.Time) period {
	start, end := t.In(s.zone).ZoneBounds()
	if end.IsZero() {
		end = limit
	} else if !end.After(t) { // ZoneBounds ends a leap year a day early
		end = t.Truncate(day).Add(day)
	}
	return period{start.UTC(), end.UTC(), s.offsetAt(t), s.offsetAt(start.Add(-time.Second))}
}

func (s *Schedule) offsetAt(t time.Time) time.Duration {
	_, seconds := t.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}
