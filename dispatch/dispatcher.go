// Package dispatch is Nightshift's side of the Temporal client: it starts, wakes and describes workflows,
// and reconciles them with PostgreSQL.
package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/workflows"
)

const (
	// callTimeout bounds one call to Temporal.
	callTimeout = 5 * time.Second
	// maxCalls bounds the signals and deliveries being sent at once.
	maxCalls = 64
)

// Options is what a Dispatcher is made of.
type Options struct {
	Client    client.Client
	Namespace string
	// UIURL is the address of Temporal UI. It may be empty.
	UIURL string
	Store *store.Store
	Bus   *bus.Bus
	// EagerStart hands a new workflow's first task to this process's worker. Leave it off in a process with no worker:
	// an eager start reads the server's capabilities without a lock, which is safe only once a worker has loaded them.
	EagerStart bool
}

// Dispatcher implements announce.Workflows and service.Engine.
type Dispatcher struct {
	client    client.Client
	namespace string
	store     *store.Store
	bus       *bus.Bus
	// historyURL is where Temporal UI shows this namespace's workflows, or "".
	historyURL string
	eagerStart bool

	life   context.Context
	calls  chan struct{}
	starts *startQueue
	pacer  pacer
	// plainUntil is when search attributes are next tried, in Unix nanoseconds.
	plainUntil atomic.Int64
}

// New returns a dispatcher that works until life ends.
func New(life context.Context, opts Options) *Dispatcher {
	var historyURL string
	if opts.UIURL != "" {
		historyURL = strings.TrimSuffix(opts.UIURL, "/") + "/namespaces/" + url.PathEscape(opts.Namespace) + "/workflows/"
	}
	return &Dispatcher{
		client: opts.Client, namespace: opts.Namespace, store: opts.Store, bus: opts.Bus, historyURL: historyURL, eagerStart: opts.EagerStart,
		life: life, calls: make(chan struct{}, maxCalls), starts: newStartQueue(),
	}
}

// Wake signals a job's workflow. One that has not started will read PostgreSQL when it does.
func (d *Dispatcher) Wake(job uuid.UUID) {
	d.inBackground("waking a job", func(ctx context.Context) error {
		err := d.client.SignalWorkflow(ctx, workflows.JobID(job), "", workflows.WakeSignal, nil)
		if isNotFound(err) {
			return nil
		}
		return err
	})
}

// Deliver starts a delivery's own workflow, unless that is running.
func (d *Dispatcher) Deliver(delivery core.Delivery) {
	d.inBackground("starting a delivery", func(ctx context.Context) error {
		_, err := d.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
			ID: workflows.DeliveryID(delivery), TaskQueue: workflows.TaskQueue, WorkflowTaskTimeout: workflows.TaskTimeout, EnableEagerStart: d.eagerStart,
		}, workflows.Delivery, delivery)
		return err
	})
}

func (d *Dispatcher) inBackground(what string, call func(context.Context) error) {
	go func() {
		ctx, cancel := context.WithTimeout(d.life, callTimeout)
		defer cancel()
		select {
		case d.calls <- struct{}{}:
			defer func() { <-d.calls }()
		case <-ctx.Done():
			return
		}
		if err := call(ctx); err != nil && d.life.Err() == nil {
			slog.Warn(what+" is left to the reconciler", "error", err)
		}
	}()
}

func isNotFound(err error) bool {
	_, ok := errors.AsType[*serviceerror.NotFound](err)
	return ok
}
