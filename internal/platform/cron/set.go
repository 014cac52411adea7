package cron

import "math/bits"

// set holds numbers from 0 to 63.
type set uint64

var (
	everyDay     = span(1, 31, 1)
	everyWeekday = span(0, 6, 1)
)

func span(first, last, step int) set {
	var s set
	for n := first; n <= last; n += step {
		s |= 1 << n
	}
	return s
}

func (s set) has(n int) bool { return s>>n&1 != 0 }

// from returns the least member that is at least n, or 64.
func (s set) from(n int) int { return bits.TrailingZeros64(uint64(s >> n << n)) }
