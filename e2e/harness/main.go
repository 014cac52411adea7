package harness

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
)

// Main is the body of a TestMain whose tests share a stack. They mostly wait, so more of them than there are cores can run at once.
func Main(m *testing.M, stack **Stack, parallel int) {
	err := flag.Set("test.parallel", strconv.Itoa(parallel))
	if err == nil {
		*stack, err = Start(nil)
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
	(*stack).Close()
	os.Exit(code)
}
