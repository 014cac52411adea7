package devstack

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/operatorservice/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"
)

const (
	namespace    = "default"
	retention    = 7 * 24 * time.Hour
	readyTimeout = time.Minute
)

// prepareNamespace registers the namespace if need be, and waits until the services behind the frontend know it.
func prepareNamespace(ctx context.Context, address string, keywords []string) error {
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	service := workflowservice.NewWorkflowServiceClient(conn)

	return await(ctx, "namespace "+namespace, func(ctx context.Context) error {
		_, err := service.RegisterNamespace(ctx, &workflowservice.RegisterNamespaceRequest{
			Namespace:                        namespace,
			WorkflowExecutionRetentionPeriod: durationpb.New(retention),
		})
		if err != nil && status.Code(err) != codes.AlreadyExists {
			return err
		}
		_, err = service.DescribeTaskQueue(ctx, &workflowservice.DescribeTaskQueueRequest{
			Namespace:     namespace,
			TaskQueue:     &taskqueue.TaskQueue{Name: "readiness"},
			TaskQueueType: enums.TASK_QUEUE_TYPE_WORKFLOW,
		})
		if err != nil || len(keywords) == 0 {
			return err
		}
		return addKeywords(ctx, conn, keywords)
	})
}

// addKeywords adds the search attributes that the namespace lacks. It fails until the server's cache has them.
func addKeywords(ctx context.Context, conn *grpc.ClientConn, keywords []string) error {
	count := &workflowservice.CountWorkflowExecutionsRequest{Namespace: namespace, Query: strings.Join(keywords, " = 'x' AND ") + " = 'x'"}
	_, unknown := workflowservice.NewWorkflowServiceClient(conn).CountWorkflowExecutions(ctx, count)
	if unknown == nil {
		return nil
	}
	add := &operatorservice.AddSearchAttributesRequest{Namespace: namespace, SearchAttributes: map[string]enums.IndexedValueType{}}
	for _, name := range keywords {
		add.SearchAttributes[name] = enums.INDEXED_VALUE_TYPE_KEYWORD
	}
	_, err := operatorservice.NewOperatorServiceClient(conn).AddSearchAttributes(ctx, add)
	return cmp.Or(err, unknown)
}

// await repeats probe until it succeeds.
func await(ctx context.Context, what string, probe func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	for {
		err := probe(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s is not ready (%w): %w", what, ctx.Err(), err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}
