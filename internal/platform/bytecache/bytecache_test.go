package bytecache

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
)

func TestTheCacheKeepsTheNewestValueAndNeverPassesItsLimit(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		const limit = 100
		c := New[int, int](limit)
		for range 50 {
			key, size := rapid.IntRange(0, 9).Draw(t, "key"), rapid.IntRange(1, limit+20).Draw(t, "size")
			c.Add(key, size, size)
			got, _ := c.Get(key)
			assert.Equal(t, size <= limit, got == size)
			held := 0
			for _, e := range c.entries.Values() {
				held += e.value
			}
			assert.Equal(t, held, c.used)
			assert.LessOrEqual(t, held, limit)
		}
	})
}
