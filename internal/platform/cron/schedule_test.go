package cron

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

var zones = strings.Fields(`UTC America/New_York Europe/Berlin Europe/London Europe/Dublin Australia/Lord_Howe
	Australia/Adelaide America/Santiago America/Havana Africa/Cairo Africa/Casablanca Asia/Beirut Asia/Gaza Asia/Kathmandu
	America/St_Johns America/Nuuk Atlantic/Azores Pacific/Chatham Pacific/Kiritimati Pacific/Easter Antarctica/Troll`)

func at(text string) time.Time {
	t, err := time.Parse("2006-01-02T15:04Z07", text)
	if err != nil {
		panic(err)
	}
	return t.UTC()
}

func mustParse(t testing.TB, expr, zone string) *Schedule {
	s, err := Parse(expr, zone)
	require.NoError(t, err, expr)
	return s
}

// randomExpression favours the hours and days on which clocks change.
func randomExpression(r *rand.Rand) string {
	pick := func(options string) string { o := strings.Fields(options); return o[r.IntN(len(o))] }
	return strings.Join([]string{
		pick(fmt.Sprintf("0 30 15,45 */20 */7 10-50/13 %d", r.IntN(60))),
		pick(fmt.Sprintf("* */2 0 1 2 3 4 22 23 1-3 0,12 9-17 %d %d", r.IntN(24), r.IntN(24))),
		pick("* * * * * */2 1 8-14 25-31 1,15"),
		pick("* * * * * 3,4,9-11 */3"),
		pick("* * * * 0 sat mon-fri fri-sun */2"),
	}, " ")
}

// nearChanges returns a time shortly before each of the year's clock changes, and one anywhere in it.
func nearChanges(r *rand.Rand, s *Schedule, year int) []time.Time {
	start := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
	times := []time.Time{start.Add(time.Duration(r.Int64N(int64(360 * day))))}
	for t := start; t.Year() == year; t = t.Add(day) {
		if s.offsetAt(t) != s.offsetAt(t.Add(day)) {
			times = append(times, t.Add(-time.Duration(r.Int64N(int64(day)))))
		}
	}
	return times
}

func TestNext(t *testing.T) {
	t.Parallel()
	const ny = "America/New_York"
	// The first time of each row is where the search starts.
	for _, row := range [][3]string{
		{"30 2 * * *", ny, "2027-03-13T02:30-05 2027-03-14T03:00-04 2027-03-15T02:30-04"},
		{"0,30 2,3 * * *", ny, "2027-03-14T00:00-05 2027-03-14T03:00-04 2027-03-14T03:30-04"},
		{"30 1 * * *", ny, "2027-11-06T01:30-04 2027-11-07T01:30-04 2027-11-08T01:30-05"},
		{"30 1 * * *", ny, "2027-11-07T01:10-05 2027-11-08T01:30-05"},
		{"30 * * * *", ny, "2027-11-07T00:30-04 2027-11-07T01:30-04 2027-11-07T01:30-05 2027-11-07T02:30-05"},
		{"30 * * * *", ny, "2027-03-14T01:30-05 2027-03-14T03:30-04"},
		{"0 12 * * *", ny, "2040-12-30T12:00-05 2040-12-31T12:00-05 2041-01-01T12:00-05"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-30T02:30+02 2027-10-31T02:30+02 2027-11-01T02:30+01"},
		{"15 2 * * *", "Australia/Lord_Howe", "2027-10-02T12:00+11 2027-10-03T02:30+11 2027-10-04T02:15+11"},
		{"0 0 * * sun", "America/Santiago", "2027-09-01T00:00-04 2027-09-05T01:00-03 2027-09-12T00:00-03"},
		{"0 0 13 * 5", "UTC", "2027-01-02T00:00Z 2027-01-08T00:00Z 2027-01-13T00:00Z 2027-01-15T00:00Z"},
		{"0 0 */2 * 5", "UTC", "2027-01-02T00:00Z 2027-01-15T00:00Z 2027-01-29T00:00Z"},
		{"0 0 30 2 mon", "UTC", "2027-01-02T00:00Z 2027-02-01T00:00Z"},
		{"0 0 29 2 */7", "UTC", "2088-03-01T00:00Z 2128-02-29T00:00Z"},
		{" 05/30\t9 * January,FEB 7\r\n", "UTC", "2027-01-02T00:00Z 2027-01-03T09:05Z 2027-01-03T09:35Z 2027-01-10T09:05Z"},
		{"0 0 * * Sat-Sun", "UTC", "2027-01-02T00:00Z 2027-01-03T00:00Z 2027-01-09T00:00Z"},
	} {
		s, times := mustParse(t, row[0], row[1]), strings.Fields(row[2])
		for i, want := range times[1:] {
			assert.Equal(t, at(want), s.Next(at(times[i])), row)
		}
	}
}

// The reference is a cron daemon: it wakes every minute and catches up on the wall clock.
func TestNextAgreesWithADaemon(t *testing.T) {
	t.Parallel()
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 20 * len(zones) {
		expr := randomExpression(r)
		s := mustParse(t, expr, zones[i%len(zones)])
		due := func(wall time.Time) bool {
			return s.runsOn(wall) && s.hours.has(wall.Hour()) && s.minutes.has(wall.Minute())
		}
		for _, from := range nearChanges(r, s, 2027+r.IntN(30)) {
			from = from.Truncate(time.Minute)
			next, seen := s.Next(from), from.Add(s.offsetAt(from))
			for now := from.Add(time.Minute); now.Before(from.Add(3 * day)); now = now.Add(time.Minute) {
				wall := now.Add(s.offsetAt(now))
				runs := !s.fixed && due(wall)
				for ; seen.Before(wall); seen = seen.Add(time.Minute) {
					runs = runs || s.fixed && due(seen.Add(time.Minute))
				}
				if runs != now.Equal(next) {
					t.Fatalf("%q in %s at %s: runs is %t, but Next gave %s", expr, s.zone, now, runs, next)
				}
				if runs {
					next = s.Next(now)
				}
			}
		}
	}
}

func TestLatest(t *testing.T) {
	t.Parallel()
	s, run := mustParse(t, "10,30 1 * * *", "America/New_York"), at("2027-11-07T01:30-04")
	for late, want := range map[time.Duration]time.Time{-1: run.Add(-20 * time.Minute), 0: run, time.Hour - 1: run, time.Hour: {}} {
		got, ok := s.Latest(run.Add(late), time.Hour)
		assert.Equal(t, want, got)
		assert.Equal(t, !want.IsZero(), ok)
	}
}

func TestParseRefuses(t *testing.T) {
	t.Parallel()
	for expr, want := range map[string]string{
		"": "five fields", "@daily": "five fields", "0 0 0 * * *": "five fields",
		"60 * * * *": "minute field", "+1 * * * *": "minute field", "1,,2 * * * *": "minute field",
		"*/0 * * * *": "step", "*/90 * * * *": "step", "0 22-2 * * *": "write 22-23,0-2",
		"0 0 0 * *": "day of month", "0 0 L * *": "day of month", "0 0 * 13 *": "month field", "0 0 * * 8": "day of week",
		"0 0 30 2 *": "never", "0 0 31 4,6 *": "never", "* 2 8-14 3 */7": "never",
	} {
		_, err := Parse(expr, "America/New_York")
		assert.Regexp(t, "^cron: .*"+want, err, expr)
	}
	for _, zone := range []string{"", "Local", "localtime", "right/UTC", "Mars/Base", "America", "america/new_york", "+02:00", "../UTC"} {
		_, err := Parse("0 0 * * *", zone)
		assert.ErrorContains(t, err, "timezone: must be an IANA name", zone)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("30 2 * * *", uint8(1))
	f.Add("*/7 1-5/2,9 29 feb fri-sun", uint8(5))
	f.Fuzz(func(t *testing.T, expr string, zone uint8) {
		s, err := Parse(expr, zones[int(zone)%len(zones)])
		if err != nil {
			require.Equal(t, core.Invalid, core.KindOf(err))
			return
		}
		now := at("2027-01-01T00:00Z")
		next := s.Next(now)
		require.True(t, next.After(now))
		latest, _ := s.Latest(next, time.Hour)
		require.Equal(t, next, latest)
	})
}
