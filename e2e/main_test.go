// Package e2e tests the real binary through HTTP, on real PostgreSQL and Temporal. Only the model is scripted.
package e2e

import (
	"testing"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// stack is shared by the tests that do not disturb it. Each has a project of its own.
var stack *harness.Stack

type M = harness.M

func TestMain(m *testing.M) { harness.Main(m, &stack, 12) }
