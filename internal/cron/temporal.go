package cron

import (
	"time"

	"go.temporal.io/sdk/client"
)

// horizonYears is how many years after the current one a spec is exact for.
const horizonYears = 30

// TemporalSpec returns a spec that fires at the times that Next reports and at no others,
// for 30 years from now.
//
// Temporal misreads a zone around its clock changes: it drops skipped times, and east of Greenwich
// most of the repeated hour too. So a schedule that comes near a change is written out in UTC.
// That spec holds today's zone rules, and must be made again when they change.
func (s *Schedule) TemporalSpec(now time.Time) client.ScheduleSpec {
	start := time.Date(now.UTC().Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
	end := start.AddDate(horizonYears+1, 0, 0)
	inUTC := s.nearClockChange(start, end)
	spec := client.ScheduleSpec{TimeZoneName: s.zone.String()}
	if inUTC {
		spec.TimeZoneName = "UTC"
	}
	// Temporal wants both day fields of a calendar to match, but only one of a spec's calendars.
	for _, rule := range s.days {
		calendars := []calendar{{clock: clock{s.hours, s.minutes}, days: rule, months: s.months}}
		if inUTC {
			part := *s
			part.days = []dayRule{rule}
			calendars = part.utcCalendars(start, end)
		}
		for _, c := range calendars {
			spec.Calendars = append(spec.Calendars, client.ScheduleCalendarSpec{
				Second:     []client.ScheduleRange{{}},
				Minute:     c.minutes.ranges(0),
				Hour:       c.hours.ranges(0),
				DayOfMonth: c.days.ofMonth.ranges(0),
				DayOfWeek:  c.days.ofWeek.ranges(0),
				Month:      c.months.ranges(0),
				Year:       c.years.ranges(start.Year()),
			})
		}
	}
	return spec
}

// nearClockChange reports whether Temporal could misread the schedule in its own zone.
func (s *Schedule) nearClockChange(start, end time.Time) bool {
	byWeekday := s.days[len(s.days)-1].ofWeek != everyWeekday
	for t := start; t.Before(end); {
		p := s.periodAt(t, end)
		t = p.end
		if p.offset == p.offsetBefore || p.start.Before(start) {
			continue
		}
		first := p.start.Add(min(p.offset, p.offsetBefore) - time.Hour).Truncate(time.Hour)
		for wall := first; !wall.After(p.start.Add(max(p.offset, p.offsetBefore))); wall = wall.Add(time.Hour) {
			// A day whose midnight is skipped is taken for the weekday before.
			if s.hours.has(wall.Hour()) || wall.Hour() == 0 && wall.After(first) && byWeekday {
				return true
			}
		}
	}
	return false
}

// ranges lists the set's members, each plus base, with evenly spaced ones joined.
func (s set) ranges(base int) []client.ScheduleRange {
	var ranges []client.ScheduleRange
	for first := s.from(0); first < 64; {
		last, step := first, 1
		if second := s.from(first + 1); second < 64 {
			step = second - first
			for s.has(last+step) && s.from(last+1) == last+step {
				last += step
			}
		}
		ranges = append(ranges, client.ScheduleRange{Start: base + first, End: base + last, Step: step})
		first = s.from(last + 1)
	}
	return ranges
}
