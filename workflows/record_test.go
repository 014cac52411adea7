package workflows_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

var record = flag.Bool("record", false, "record from the real binary the histories that testdata lacks")

// machine matches the values that name the recording host.
var machine = regexp.MustCompile(`"(identity|workerInstanceKey|workerControlTaskQueue)": "[^"]*"|"(name)": "[^"]*:[0-9a-f-]{36}"`)

// recorder is a project on a real stack, with that stack's Temporal.
type recorder struct {
	harness.Project
	temporal client.Client
}

func TestRecord(t *testing.T) {
	if !*record {
		t.Skip("runs with -record")
	}
	stack, err := harness.Start(nil)
	require.NoError(t, err)
	t.Cleanup(stack.Close)
	temporal, err := client.Dial(client.Options{HostPort: stack.TemporalAddress, Namespace: stack.Env["TEMPORAL_NAMESPACE"], Logger: quiet})
	require.NoError(t, err)
	t.Cleanup(temporal.Close)
	for name, scenario := range scenarios {
		if _, err := os.Stat(historyFile(name)); err == nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := recorder{stack.Project(t), temporal}
			require.NoError(t, os.WriteFile(historyFile(name), r.history(scenario(r)), 0o644))
		})
	}
}

// history waits for a workflow to close.
func (r recorder) history(workflowID string) []byte {
	var whole history.History
	for events := r.temporal.GetWorkflowHistory(r.T.Context(), workflowID, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(r.T, err)
		whole.Events = append(whole.Events, event)
	}
	compact, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&whole)
	require.NoError(r.T, err)
	var text bytes.Buffer
	require.NoError(r.T, json.Indent(&text, compact, "", " "))
	return append(machine.ReplaceAll(text.Bytes(), []byte(`"$1$2": "worker"`)), '\n')
}

// find waits for a workflow that a visibility query matches.
func (r recorder) find(query string) (workflowID string) {
	harness.Until(r.T, func() bool {
		found, err := r.temporal.ListWorkflow(r.T.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: query})
		require.NoError(r.T, err)
		for _, info := range found.GetExecutions() {
			workflowID = info.GetExecution().GetWorkflowId()
		}
		return workflowID != ""
	})
	return workflowID
}

// submit sends a job to the agent desk. Its receiver answers with the statuses in turn, and then 200.
func (r recorder) submit(statuses ...int) string {
	receiver := harness.Listen(r.T, func(n int, w http.ResponseWriter, _ *http.Request) {
		if n <= len(statuses) {
			w.WriteHeader(statuses[n-1])
		}
	})
	user := r.As(M{"subject": "u1", "capabilities": []string{"webhook_tools", "approvals", "subagents"}})
	id := user.Submit("desk", M{"query": "refund me", "callback_url": receiver.URL})
	harness.Until(r.T, func() bool { return r.Get("/v1/agents/jobs/"+id).Text("status") != "queued" })
	return id
}
