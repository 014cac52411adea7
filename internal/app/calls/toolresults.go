package calls

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// ToolResult answers a call to a client tool or to an async tool.
type ToolResult struct {
	Result  json.RawMessage `json:"result" doc:"Text, or any JSON. The model is shown the first 20,000 characters."`
	IsError bool            `json:"is_error,omitempty"`
}

func (r ToolResult) text() string {
	text := string(core.JSON(r.Result))
	if strings.HasPrefix(text, `"`) {
		_ = json.Unmarshal(r.Result, &text) // a JSON string
	}
	return text
}

// ResultReceipt says that a call has the result that was posted.
type ResultReceipt struct {
	Changed bool `json:"changed" doc:"False if the call had the same result already, so that this request changed nothing."`
}

// errNoResultURL is the same for a wrong job, call or secret, so that it tells a stranger nothing.
var errNoResultURL = core.Errorf(core.NotFound, "there is no such result URL: post to the call's result_url exactly as it came. Its job may also have been deleted")

// PostToolResult gives the model an async tool's result. Knowing the call's secret is all the permission that it needs.
// The result may come at any time after the call was sent, even before the handler's 202. The first one stands.
func (s *Service) PostToolResult(ctx context.Context, id uuid.UUID, callID, secret string, r ToolResult) (receipt ResultReceipt, err error) {
	err = s.storeAnswer(ctx, core.Caller{}, id, callID, func(job core.Job, state *core.CallState) (*core.Step, error) {
		sent := state.Sent
		if sent == nil || sent.ResultSecret == "" || subtle.ConstantTimeCompare([]byte(sent.ResultSecret), []byte(secret)) != 1 {
			return nil, errNoResultURL
		}
		call := core.Call{ID: callID, Name: sent.Tool, ResultSecret: secret, Keep: sent.Keep}
		result := call.Returned(call.HideSecret(r.text()), r.IsError)
		switch first := state.Answered(); {
		case first == nil && job.Status.Final():
			return nil, core.Errorf(core.Gone, "the job is %s, so it no longer waits for this result, and nothing was changed", job.Status)
		case first == nil:
			result.ToolKind, result.DurationMS, receipt.Changed = sent.ToolKind, core.Millis(time.Since(sent.At)), true
			return &result, nil
		case first.Outcome == core.CallUnknown || first.Undelivered:
			return nil, core.Errorf(core.Gone, "this call was given up at %s, and nothing was changed: if it needs longer, raise the tool's result_timeout_seconds", first.At.Format(time.RFC3339))
		case first.Text != result.Text || first.IsError != result.IsError:
			return nil, core.Errorf(core.Conflict, "this call already has another result, and that stands")
		}
		return nil, nil
	})
	if core.KindOf(err) == core.NotFound {
		err = errNoResultURL
	}
	return receipt, err
}
