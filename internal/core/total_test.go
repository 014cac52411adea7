package core

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAmountsAddUpExactlyAndLeaveTheWindow(t *testing.T) {
	t.Parallel()
	totals, start := Totals{}, time.UnixMilli(1e12)
	book := func(amount string, after time.Duration) bool {
		c := Charge{Amount: decimal.RequireFromString(amount), At: start.Add(after), Window: time.Minute}
		return totals.Book([]Check{{c, decimal.RequireFromString("0.3")}}, []Charge{c}) == nil
	}
	assert.True(t, book("0.1", 0))
	assert.True(t, book("0.2", time.Second))
	assert.False(t, book("0.000000000001", 59*time.Second))
	assert.True(t, book("0.1", time.Minute))
	assert.False(t, book("0.1", time.Minute))
}

func TestATotalIsNeverTooLowAndStaysSmall(t *testing.T) {
	t.Parallel()
	const window = time.Hour
	for seed := range uint64(20) {
		random, total, now := rand.New(rand.NewPCG(seed, 1)), &Total{}, time.UnixMilli(1e12)
		var charged []Charge
		sumSince := func(since time.Time) (sum decimal.Decimal) {
			for _, c := range charged {
				if c.At.After(since) {
					sum = sum.Add(c.Amount)
				}
			}
			return sum
		}
		for range 400 {
			// Workers' clocks differ, so a charge can be a little older than the one before.
			now = now.Add(time.Duration(random.IntN(40_000)) * time.Millisecond)
			c := Charge{Amount: decimal.New(random.Int64N(10_000), -2), At: now.Add(-time.Duration(random.IntN(500)) * time.Millisecond), Window: window}
			total.Add(c)
			if charged = append(charged, c); random.IntN(5) == 0 {
				i := random.IntN(len(charged))
				total.Refund(charged[i])
				charged = slices.Delete(charged, i, i+1)
			}
			probe := Charge{At: now, Window: window}
			sum := Totals{probe.Key: total}.Book([]Check{{probe, decimal.NewFromInt(-1)}}, nil)[probe.Key].Sum
			require.True(t, sum.GreaterThanOrEqual(sumSince(now.Add(-window))), seed)
			require.True(t, sum.LessThanOrEqual(sumSince(now.Add(-window*105/100))), seed)
			require.LessOrEqual(t, len(total.Entries), maxEntries)
		}
	}
}
