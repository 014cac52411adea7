package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

type toolDeliveriesInput struct {
	Tool string `query:"tool" doc:"The tool that has this name now, with its calls under earlier names. If none has it, the calls that were made under it."`
	core.DeliveryFilter
	core.Paging
}

func toolRoutes(r routes, s *app.Services) {
	const all, one = project + "/webhook-tools", project + "/webhook-tools/{name}"
	handle(r, op{"POST " + all, core.WriteDefinitions, 201, "createTool", "Publish a webhook tool"}, fromBody(s.Definitions.CreateTool))
	handle(r, op{"GET " + all, core.ReadDefinitions, 200, "listTools", "List webhook tools"}, fromQuery(s.Definitions.Tools))
	handle(r, op{"GET " + all + "/deliveries", core.ReadRecords, 200, "listToolDeliveries", "List attempts at tool calls"},
		func(ctx context.Context, c core.Caller, in *toolDeliveriesInput) (core.Page[view.Delivery], error) {
			in.Name = in.Tool
			return s.Records.Deliveries(ctx, c, core.ToolDelivery, in.DeliveryFilter, in.Paging)
		})
	handle(r, op{"GET " + one, core.ReadDefinitions, 200, "getTool", "Read a webhook tool"}, fromName(s.Definitions.Tool))
	handlePut(r, op{"PUT " + one, core.WriteDefinitions, 200, "putTool", "Publish a webhook tool, or replace it"}, putByName[spec.ToolDefinition](s.Definitions.PutTool))
	handle(r, op{"PATCH " + one, core.WriteDefinitions, 200, "updateTool", "Change a webhook tool"},
		func(ctx context.Context, c core.Caller, in *namedBody[patch[core.WebhookToolSpec]]) (view.WebhookTool, error) {
			return s.Definitions.UpdateTool(ctx, c, in.Name, in.Body.Object)
		})
	handleNoContent(r, op{"DELETE " + one, core.WriteDefinitions, 204, "deleteTool", "Delete a webhook tool"},
		func(ctx context.Context, c core.Caller, in *byName) error {
			return s.Definitions.DeleteTool(ctx, c, in.Name)
		})
	handle(r, op{"POST " + one + "/rotate", core.ActAsUsers, 200, "rotateTool", "Rotate a webhook tool's secret"},
		func(ctx context.Context, c core.Caller, in *namedBody[*definitions.Rotation]) (definitions.Rotated, error) {
			return s.Definitions.RotateTool(ctx, c, in.Name, core.OrZero(in.Body))
		})
	handle(r, op{"POST " + one + "/test", core.ActAsUsers, 200, "testTool", "Send a webhook tool one real call"},
		func(ctx context.Context, c core.Caller, in *namedBody[definitions.TestCall]) (tool.Trial, error) {
			return s.Definitions.TestTool(ctx, c, in.Name, in.Body)
		})
}
