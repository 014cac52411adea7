package api

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// runAsInput asks for a page of schedules or triggers.
type runAsInput struct {
	core.RunAsFilter
	core.Paging
}

type triggerRequestsInput struct {
	NameOrID
	core.InboundFilter
	core.Paging
}

func triggerRoutes(r routes, s *app.Services) {
	const all, one = project + "/triggers", project + "/triggers/{id}"
	handle(r, op{"POST " + all, core.ActAsUsers, 201, "createTrigger", "Create a trigger"}, fromBody(s.Definitions.CreateTrigger))
	handle(r, op{"GET " + all, core.ReadRecords, 200, "listTriggers", "List triggers"},
		func(ctx context.Context, c core.Caller, in *runAsInput) (core.Page[view.Trigger], error) {
			return s.Triggers.List(ctx, c, in.RunAsFilter, in.Paging)
		})
	handle(r, op{"GET " + one, core.ReadRecords, 200, "getTrigger", "Read a trigger"}, fromRef(s.Definitions.TriggerID, s.Triggers.Get))
	handlePut(r, op{"PUT " + one, core.ActAsUsers, 200, "putTrigger", "Create a trigger with a name, or replace one"}, putByNameOrID[spec.TriggerRequest](s.Definitions.PutTrigger))
	handle(r, op{"PATCH " + one, core.ActAsUsers, 200, "updateTrigger", "Change what a trigger runs"},
		withID(s.Definitions.TriggerID, func(ctx context.Context, c core.Caller, id uuid.UUID, in *refBody[patch[core.TriggerSpec]]) (view.Trigger, error) {
			return s.Definitions.UpdateTrigger(ctx, c, id, in.Body.Object)
		}))
	handleNoContent(r, op{"DELETE " + one, core.ActAsUsers, 204, "deleteTrigger", "Delete a trigger"}, deleteByRef(s.Definitions.TriggerID, s.Definitions.DeleteTrigger))
	handle(r, op{"POST " + one + "/rotate", core.ActAsUsers, 200, "rotateTrigger", "Give a trigger a new URL"}, fromRef(s.Definitions.TriggerID, s.Definitions.RotateTrigger))
	handle(r, op{"GET " + one + "/requests", core.ReadRecords, 200, "listTriggerRequests", "List what became of a trigger's recent requests"},
		withID(s.Definitions.TriggerID, func(ctx context.Context, c core.Caller, id uuid.UUID, in *triggerRequestsInput) (core.Page[core.InboundRequest], error) {
			return s.Triggers.Requests(ctx, c, id, in.InboundFilter, in.Paging)
		}))
	hookRoute(r, s)
}
