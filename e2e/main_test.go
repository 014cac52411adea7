// Package e2e tests the real binary through HTTP, on real PostgreSQL and Temporal. Only the model is scripted.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// stack is shared by the tests that do not disturb it. Each has a project of its own.
var stack *harness.Stack

type M = harness.M

func TestMain(m *testing.M) {
	// The tests mostly wait, so many can run at once on few cores.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	var err error
	if stack, err = harness.Start(nil); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	if code != 0 {
		for line := range strings.Lines(stack.Log()) {
			if strings.Contains(line, "level=ERROR") || strings.Contains(line, "level=WARN") {
				fmt.Fprint(os.Stderr, line)
			}
		}
	}
	stack.Close()
	os.Exit(code)
}
