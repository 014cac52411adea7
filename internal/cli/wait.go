package cli

import (
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// waitText says what a job waits for, as in "the result of export, until 2027-01-03 15:04:05".
func waitText(wait nightshift.JobWait) string {
	text := strings.TrimSpace(core.WaitReason(wait.Reason).Awaited() + " " + wait.Tool)
	if !wait.Until.IsZero() {
		text += ", until " + clock(wait.Until)
	}
	return text
}
