package workflows

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// The activities, which are the methods of activities.Activities. They are called by name, so that this package links none of their code.
const (
	RunAgent        = "RunAgent"
	endJob          = "EndJob"
	DeliverCallback = "DeliverCallback"
	deliverEvent    = "DeliverEvent"
)

// LocalPatience is how long RunAgent waits for a run as a local activity.
// It leaves time for a callback before the SDK would have to extend the workflow task.
const LocalPatience = 3 * time.Second

// persistent retries an activity for as long as it takes, so that an outage delays a job and never fails it.
var persistent = &temporal.RetryPolicy{InitialInterval: 250 * time.Millisecond, MaximumInterval: 3 * time.Second}

// brief is for an activity that does no more than a few writes to PostgreSQL.
var brief = workflow.ActivityOptions{StartToCloseTimeout: 10 * time.Second, RetryPolicy: persistent}
