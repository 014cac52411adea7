package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

func TestJobsOnTwoWorkersPassNoLimitThoughOneIsKilled(t *testing.T) {
	t.Parallel()
	harness.SkipIfShort(t)
	l, err := openLab(options{scale: 0.2})
	require.NoError(t, err)
	defer l.close()

	rows, err := guardLimits(l)
	require.NoError(t, err)
	for _, r := range rows {
		assert.Positive(t, r.Ours, r.Name)
		assert.LessOrEqual(t, r.Ours, r.Baseline, r.Name)
	}
}
