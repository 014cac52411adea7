package core

import "time"

// The types in this file pass between a workflow and its activities. They enter Temporal's history, so they hold no content.

// RunRequest asks for a job to be run as far as it goes.
type RunRequest struct {
	JobRef
	// LastSeq is the newest step that the workflow has been told of. A database that lacks it has been restored.
	LastSeq int `json:"last_seq,omitempty"`
}

// Progress is how a run of the agent left its job. A job that is neither final nor has a Wait is still being run.
type Progress struct {
	Status     Status      `json:"status"`
	ErrorCode  FailureCode `json:"error_code,omitempty"`
	ModelCalls int         `json:"model_calls"`
	Tokens     int64       `json:"tokens"`
	LastSeq    int         `json:"last_seq,omitempty"`
	// Steps names the latest steps with their durations, such as "cancel_order 12ms".
	Steps []string `json:"steps,omitempty"`
	Wait  *Wait    `json:"wait,omitempty"`
	// Owed lists what is left to deliver now that the job is final.
	Owed []Delivery `json:"owed,omitempty"`
}

// Stopped reports whether the run is over.
func (p Progress) Stopped() bool { return p.Status.Final() || p.Wait != nil }

// WaitReason says what a job that is not running waits for.
type WaitReason string

// What a job can wait for.
const (
	ForTurn      WaitReason = "turn"
	ForApproval  WaitReason = "approval"
	ForClient    WaitReason = "client_tool"
	ForSubagents WaitReason = "subagents"
	ForWorker    WaitReason = "worker"
	// ForResult is an async tool's result, ForRetry a call's next attempt, and ForPermit a permit under a tool's max_concurrency.
	ForResult WaitReason = "tool_result"
	ForRetry  WaitReason = "tool_retry"
	ForPermit WaitReason = "tool_concurrency"
)

// Awaited says what a job waits for, in words that the name of the wait's tool may follow.
func (r WaitReason) Awaited() string {
	//exhaustive:enforce
	switch r {
	case ForTurn:
		return "an earlier turn"
	case ForApproval:
		return "an approval"
	case ForClient:
		return "a client tool"
	case ForSubagents:
		return "subagents"
	case ForWorker:
		return "a worker"
	case ForResult:
		return "the result of"
	case ForRetry:
		return "another attempt at"
	case ForPermit:
		return "its turn at"
	}
	return string(r)
}

// Wait hands a job back to its workflow until it is woken.
type Wait struct {
	Reason WaitReason `json:"reason"`
	// Until is when to run the job again if no signal has come. Zero means that only a signal is expected.
	Until    time.Time `json:"until,omitzero"`
	Children []JobRef  `json:"children,omitempty"`
	// Tool is set on a wait for a webhook or MCP tool.
	Tool string `json:"tool,omitempty"`
}

// JobWait is a Wait as a poll shows it. Of several, it is the one that ends first.
type JobWait struct {
	Reason WaitReason `json:"reason" enum:"approval,client_tool,subagents,tool_result,tool_retry,tool_concurrency" doc:"What the job waits for."`
	Tool   string     `json:"tool,omitempty" doc:"With tool_result, tool_retry and tool_concurrency."`
	Until  time.Time  `json:"until,omitzero" doc:"When the wait expires, or the call is tried again."`
}
