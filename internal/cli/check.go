package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/cli/check"
)

// Check tests a tool's handler, and fails if it is unsafe or would refuse a valid call.
func (o Output) Check(ctx context.Context, target check.Target) error {
	if err := target.Validate(); err != nil {
		return Usagef("%w", err)
	}
	o.note("Calling %s as the made-up subject %q.", target.Tool, check.Subject)
	report, err := check.Run(ctx, target)
	if err != nil {
		return err
	}
	var rows [][]string
	var advice strings.Builder
	for _, f := range report.Findings {
		rows = append(rows, []string{strings.Replace(string(f.Verdict), string(check.Fail), "FAIL", 1), f.Probe, f.Answer})
		if f.Problem != "" && !strings.Contains(advice.String(), f.Problem) {
			fmt.Fprintf(&advice, "\n%s\n  Fix: %s\n", f.Problem, f.Fix)
		}
	}
	if report.Passed {
		advice.WriteString("\nPassed: the handler refuses forgeries, takes valid calls, and will survive a rotation.\n")
	}
	if err := o.show(report, table(rows)+advice.String()); err != nil || report.Passed {
		return err
	}
	return errors.New("the handler did not pass")
}
