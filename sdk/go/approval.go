package nightshift

import (
	"encoding/json"
	"net/http"
)

// AskApproval answers a tool call with 428, which has it held for a person, who is shown the reason. The handler must have
// done nothing. Once approved, the call comes again with the same CallID and an Approval.
func AskApproval(w http.ResponseWriter, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusPreconditionRequired)
	_ = json.NewEncoder(w).Encode(map[string]string{"reason": reason}) // the status alone has the call held
}

// Approved reports whether the call was held, and somebody has approved it.
func (c ToolCallBody) Approved() bool { return c.Approval.DecidedBy != "" }
