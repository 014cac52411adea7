package cron

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	schedulepb "go.temporal.io/api/schedule/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/server/service/worker/scheduler"
)

var specTime = at("2027-01-02T00:00Z")

func onWire(spec client.ScheduleSpec) *schedulepb.ScheduleSpec {
	convert := func(ranges []client.ScheduleRange) (out []*schedulepb.Range) {
		for _, r := range ranges {
			out = append(out, &schedulepb.Range{Start: int32(r.Start), End: int32(r.End), Step: int32(r.Step)})
		}
		return out
	}
	wire := &schedulepb.ScheduleSpec{TimezoneName: spec.TimeZoneName}
	for _, c := range spec.Calendars {
		wire.StructuredCalendar = append(wire.StructuredCalendar, &schedulepb.StructuredCalendarSpec{
			Second: convert(c.Second), Minute: convert(c.Minute), Hour: convert(c.Hour), DayOfMonth: convert(c.DayOfMonth),
			Month: convert(c.Month), Year: convert(c.Year), DayOfWeek: convert(c.DayOfWeek),
		})
	}
	return wire
}

// serverNext is the Temporal server's own reading of a spec.
func serverNext(t *testing.T, spec *schedulepb.ScheduleSpec) func(time.Time) time.Time {
	unlimited := func() int { return 0 }
	compiled, err := scheduler.NewSpecBuilder(unlimited, unlimited).NewCompiledSpec(spec)
	require.NoError(t, err)
	return func(after time.Time) time.Time {
		result, err := compiled.GetNextTime("", after)
		require.NoError(t, err)
		return result.Next
	}
}

func TestTemporalFiresExactlyAtNext(t *testing.T) {
	t.Parallel()
	for i, zone := range zones {
		t.Run(zone, func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(2, uint64(i)))
			exprs := []string{"30 2 * * *", "30 1 * * *", "0 0 13 * 5", "0 9 * * sun", "*/15 * * * *"}
			for range 15 {
				exprs = append(exprs, randomExpression(r))
			}
			for _, expr := range exprs {
				s := mustParse(t, expr, zone)
				wire := onWire(s.TemporalSpec(specTime))
				require.Less(t, wire.Size(), 64<<10, expr)
				next := serverNext(t, wire)
				check := func(after time.Time) time.Time {
					want := s.Next(after)
					if got := next(after); !got.Equal(want) && want.Year() <= specTime.Year()+horizonYears {
						t.Fatalf("%q after %s: Temporal fires at %s, not %s", expr, after, got, want)
					}
					return want
				}
				for _, year := range []int{0, 1 + r.IntN(horizonYears-1), horizonYears} {
					for _, from := range nearChanges(r, s, specTime.Year()+year) {
						// Temporal searches from its last run, but also from whenever it wakes.
						for after := from; after.Before(from.Add(2 * day)); {
							after = check(after)
						}
						for range 20 {
							check(from.Add(time.Duration(r.Int64N(int64(2 * day)))))
						}
					}
				}
			}
		})
	}
}

func TestTemporalFiresOnEveryDayOfTheHorizon(t *testing.T) {
	t.Parallel()
	s := mustParse(t, "30 2 * * *", "America/New_York")
	next := serverNext(t, onWire(s.TemporalSpec(specTime)))
	for after := specTime; after.Before(specTime.AddDate(horizonYears, 0, 0)); after = s.Next(after) {
		require.Equal(t, s.Next(after), next(after))
	}
}

// If this fails, Temporal has learnt to read the repeated hour, and fewer specs need to be in UTC.
func TestTemporalAloneLosesRunsInTheRepeatedHour(t *testing.T) {
	t.Parallel()
	next := serverNext(t, &schedulepb.ScheduleSpec{CronString: []string{"*/15 * * * *"}, TimezoneName: "Europe/Berlin"})
	assert.Equal(t, at("2027-10-31T02:15+01"), next(at("2027-10-31T02:00+02")))
}

func TestCommonSpecsAreSmall(t *testing.T) {
	t.Parallel()
	for expr, want := range map[string]struct {
		zone      string
		calendars int
	}{
		"0 9 * * mon-fri": {"America/New_York", 1},
		"0 9 13 * 5":      {"America/New_York", 2},
		"* * * * *":       {"UTC", 1},
		"0 * * * *":       {"UTC", 1},
		"30 2 * * *":      {"UTC", 40},
	} {
		spec := mustParse(t, expr, "America/New_York").TemporalSpec(specTime)
		assert.Equal(t, want.zone, spec.TimeZoneName, expr)
		assert.LessOrEqual(t, len(spec.Calendars), want.calendars, expr)
	}
}

func BenchmarkTemporalSpec(b *testing.B) {
	for _, row := range [][2]string{
		{"0 9 * * *", "America/New_York"}, {"30 2 * * *", "America/New_York"}, {"* * * * *", "Europe/Berlin"}, {"*/7 */2 1,15 * 1-5", "Africa/Casablanca"},
	} {
		b.Run(row[0], func(b *testing.B) {
			s := mustParse(b, row[0], row[1])
			var spec client.ScheduleSpec
			for b.Loop() {
				spec = s.TemporalSpec(specTime)
			}
			b.ReportMetric(float64(len(spec.Calendars)), "calendars")
			b.ReportMetric(float64(onWire(spec).Size()), "bytes")
		})
	}
}
