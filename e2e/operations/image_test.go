package operations

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

func TestTheProductionBuildLinksNoEmbeddedStack(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "list", "-tags", "production", "-deps", "./cmd/nightshift")
	list.Dir = harness.Root()
	packages, err := list.Output()
	require.NoError(t, err)

	assert.Contains(t, string(packages), "go.temporal.io/sdk/worker")
	for _, embedded := range []string{"go.temporal.io/server", "temporalio/ui-server", "embedded-postgres", "internal/devstack"} {
		assert.NotContains(t, string(packages), embedded)
	}
}
