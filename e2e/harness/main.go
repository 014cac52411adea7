package harness

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Main is the body of a TestMain whose tests share a stack. They mostly wait, so more of them than there are cores can run at once.
// With -short it runs none of them.
func Main(m *testing.M, stack **Stack, parallel int) {
	err := flag.Set("test.parallel", strconv.Itoa(parallel))
	if flag.Parse(); testing.Short() {
		return
	}
	if err == nil {
		*stack, err = startShared()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	code := m.Run()
	for line := range strings.Lines((*stack).Log()) {
		if code != 0 && (strings.Contains(line, "level=ERROR") || strings.Contains(line, "level=WARN")) {
			fmt.Fprint(os.Stderr, line)
		}
	}
	if races := (*stack).races(); races != "" {
		fmt.Fprint(os.Stderr, races)
		code = 1
	}
	(*stack).Close()
	os.Exit(code)
}

// SkipIfShort leaves a test that starts the binary or Temporal out of `go test -short`.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts a whole stack")
	}
}

// AvoidMidnight waits for the next day in UTC if this one is about to end. It is for a test that must happen on one day.
func AvoidMidnight() {
	const day = 24 * time.Hour
	if left := time.Until(time.Now().Truncate(day).Add(day)); left < 2*time.Minute {
		time.Sleep(left)
	}
}
