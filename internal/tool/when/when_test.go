package when

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func zone(t *testing.T, name string) *time.Location {
	loaded, err := time.LoadLocation(name)
	require.NoError(t, err)
	return loaded
}

func TestWordsBecomeTheTimeThatTheUserMeant(t *testing.T) {
	// A Wednesday evening, when it is already Thursday in UTC. The clocks go forward on Sunday.
	now := time.Date(2027, 3, 10, 22, 15, 0, 0, zone(t, "America/New_York"))
	for text, want := range map[string]string{
		"Friday":                   "2027-03-12T09:00:00-05:00",
		"on friday at 3pm":         "2027-03-12T15:00:00-05:00",
		"3:30 PM on Fri":           "2027-03-12T15:30:00-05:00",
		"next Friday afternoon":    "2027-03-12T15:00:00-05:00",
		"Monday 15:30":             "2027-03-15T15:30:00-04:00",
		"Wednesday":                "2027-03-17T09:00:00-04:00",
		"Wednesday 23:00":          "2027-03-10T23:00:00-05:00",
		"next Wednesday 23:00":     "2027-03-17T23:00:00-04:00",
		"tomorrow":                 "2027-03-11T09:00:00-05:00",
		"today 8am":                "2027-03-10T08:00:00-05:00",
		"3am":                      "2027-03-11T03:00:00-05:00",
		"in 2 hours":               "2027-03-11T00:15:00-05:00",
		"an hour from now":         "2027-03-10T23:15:00-05:00",
		"in 1 week":                "2027-03-17T22:15:00-04:00",
		"3 days at 4pm":            "2027-03-13T16:00:00-05:00",
		"March 5th":                "2028-03-05T09:00:00-05:00",
		"1 April 2027, noon":       "2027-04-01T12:00:00-04:00",
		"2027-03-12":               "2027-03-12T09:00:00-05:00",
		"2027-03-12T14:00":         "2027-03-12T14:00:00-05:00",
		"2027-03-12T14:00:00Z":     "2027-03-12T09:00:00-05:00",
		"Friday, 2027-03-12 10:00": "2027-03-12T10:00:00-05:00",
		"Friday, 2027-03-12 10:00 -05:00, America/New_York": "2027-03-12T10:00:00-05:00",
	} {
		at, err := Parse(text, now)
		if assert.NoError(t, err, text) {
			assert.Equal(t, want, at.Format(time.RFC3339), text)
		}
	}
}

func TestWhatIsNotFullyUnderstoodIsRefused(t *testing.T) {
	now := time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"", "on", "soon", "last Friday", "Friday after next", "Friday next week", "every Friday", "Friday 3", "Friday 3pm PST", "next", "next month",
		"03/04/2027", "2027-02-30", "Friday 25:00", "in -2 hours", "2 hours 9am", "2 days ago", "in 9999999999 hours", "Friday\nSaturday",
	} {
		_, err := Parse(text, now)
		assert.ErrorIs(t, err, errForm, text)
	}
	_, err := Parse("Friday, 2027-03-13", now)
	assert.ErrorContains(t, err, "2027-03-13 is a Saturday")
}

func TestAMonthAfterTheEndOfJanuaryIsInFebruary(t *testing.T) {
	at, err := Parse("in a month", time.Date(2027, 1, 31, 12, 0, 0, 0, time.UTC))
	require.NoError(t, err)
	assert.Equal(t, "2027-02-28", at.Format(time.DateOnly))
}

func TestAWeekdayIsAlwaysTheNextOneInTheUsersZone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	zones := []*time.Location{time.UTC, zone(t, "Pacific/Kiritimati"), zone(t, "America/Santiago"), zone(t, "Australia/Lord_Howe")}
	for range 2000 {
		now := time.Unix(1_800_000_000+random.Int64N(100_000_000), 0).In(zones[random.IntN(len(zones))])
		weekday := time.Weekday(random.IntN(7))
		at, err := Parse(weekday.String(), now)
		require.NoError(t, err)
		require.Equal(t, weekday.String()+" 09:00", at.Format("Monday 15:04"), now)
		require.True(t, at.After(now) && !at.AddDate(0, 0, -7).After(now), "%s from %s", at, now)
	}
}
