package worker

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"

	"github.com/nightshift-agents/nightshift/activities"
)

func TestAFrozenWorkersPollsEndBeforeItsJobsAreRetried(t *testing.T) {
	t.Parallel()
	// The earliest retry follows a freeze that comes just before a heartbeat. Temporal ends a poll a second early.
	earliestRetry := activities.HeartbeatTimeout - activities.HeartbeatInterval
	for req, isPoll := range map[any]bool{
		&workflowservice.PollActivityTaskQueueRequest{}:       true,
		&workflowservice.PollWorkflowTaskQueueRequest{}:       true,
		&workflowservice.GetWorkflowExecutionHistoryRequest{}: false,
	} {
		require.NoError(t, shortenPolls(t.Context(), "", req, nil, nil, func(ctx context.Context, _ string, _, _ any, _ *grpc.ClientConn, _ ...grpc.CallOption) error {
			deadline, limited := ctx.Deadline()
			assert.Equal(t, isPoll, limited)
			assert.Less(t, time.Until(deadline.Add(-time.Second)), earliestRetry)
			return nil
		}))
	}
}
