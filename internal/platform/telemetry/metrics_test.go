package telemetry

import (
	"fmt"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func TestProjectsCannotGrowTheModelLabelWithoutBound(t *testing.T) {
	for i := range 500 {
		ModelCalled(fmt.Sprint("openai/", i), time.Second, core.Usage{}, false)
	}
	series := make(chan prometheus.Metric, 500)
	modelDuration.Collect(series)

	assert.Len(t, series, models.limit+1)
	assert.Equal(t, "openai/0", models.of("openai/0"))
	assert.Equal(t, "other", models.of("openai/499"))
}
