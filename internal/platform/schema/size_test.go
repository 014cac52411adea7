package schema

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func underLongName(length, subschemas int) string {
	return `"properties":{"` + strings.Repeat("^", length) + `":{"anyOf":[{}` + strings.Repeat(`,{}`, subschemas) + `]}}`
}

// This test is not parallel, because it measures the heap.
func TestTheCacheStaysWithinItsSizeWhateverTheSchemas(t *testing.T) {
	if testing.Short() {
		t.Skip("it fills the cache four times")
	}
	before := liveHeap()
	for name, shape := range map[string]struct {
		body  string
		count int
	}{
		"subschemas": {`"anyOf":[{}` + strings.Repeat(`,{}`, 100) + `]`, 1000},
		"paths":      {underLongName(10_000, 100), 60},
		"repeats":    {`"pattern":"` + strings.Repeat(`a{1000}`, 100) + `"`, 30},
		"classes":    {`"pattern":"` + strings.Repeat(`\\pL`, 1000) + `"`, 20},
	} {
		for i := range shape.count {
			require.NoError(t, Check("parameters", fmt.Appendf(nil, `{"title":"%d",%s}`, i, shape.body)), name)
		}
		assert.Less(t, liveHeap()-before, cacheSize, name)
	}
}

func TestSchemasThatWouldTakeMuchMemoryAreRefused(t *testing.T) {
	t.Parallel()
	withPattern := func(pattern string) error {
		return Check("parameters", core.JSON(map[string]string{"pattern": pattern}))
	}
	assert.ErrorContains(t, withPattern(strings.Repeat("a{1000}", 1000)), "smaller repeat counts")
	assert.ErrorContains(t, withPattern(strings.Repeat("a", maxPattern+1)), "shorten it")
	assert.ErrorContains(t, Check("parameters", core.Object("{"+underLongName(60_000, 2000)+"}")), "shorter names")
	assert.NoError(t, withPattern(`^[\p{L}\p{N} ]{1,1000}$`))
}
