package view

import "github.com/nightshift-agents/nightshift/internal/core"

// Workflow is a job's workflow, live from Temporal.
type Workflow struct {
	WorkflowID      string          `json:"workflow_id" doc:"The workflow's id in Temporal."`
	RunID           string          `json:"run_id,omitempty" doc:"The id of the workflow's current run."`
	Status          string          `json:"status,omitempty" doc:"Temporal's own, such as running or completed."`
	Phase           string          `json:"phase" enum:"absent,running,waiting,delivering,done,unknown" doc:"absent: not started yet, or past Temporal's retention. unknown: no worker answered."`
	WaitingFor      core.WaitReason `json:"waiting_for,omitempty" enum:"turn,approval,client_tool,subagents,worker,tool_result,tool_retry,tool_concurrency" doc:"What the job waits for."`
	PendingActivity *string         `json:"pending_activity" doc:"The ordinary activity that is running, if there is one."`
	Attempt         *int            `json:"attempt" doc:"The pending activity's attempt."`
	HistoryEvents   int64           `json:"history_events" doc:"How many events the workflow's history has."`
	HistoryBytes    int64           `json:"history_bytes" doc:"The size of the workflow's history."`
	TemporalUIURL   *string         `json:"temporal_ui_url" doc:"The workflow's page in Temporal UI, if its address is set."`
}
