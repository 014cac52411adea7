package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type auditInput struct {
	core.Period
	core.Paging
}

func projectRoutes(r routes, s *app.Services) {
	handle(r, op{"GET /v1/project", core.ReadDefinitions, 200, "whichProject", "Find the project that a key belongs to"}, noInput(s.Access.Project))
	handle(r, op{"GET " + project, core.ReadDefinitions, 200, "getProject", "Read the project"}, noInput(s.Access.Project))
	handlePut(r, op{"PUT " + project, core.ManageProject, 200, "putProject", "Replace the project's settings"},
		func(ctx context.Context, c core.Caller, in *body[whole[spec.SettingsDefinition]]) (core.Project, error) {
			return s.Definitions.PutProject(ctx, c, in.Body.Object)
		})
	handle(r, op{"PATCH " + project, core.ManageProject, 200, "updateProject", "Change the project's settings"},
		func(ctx context.Context, c core.Caller, in *body[patch[core.ProjectSettings]]) (core.Project, error) {
			return s.Definitions.UpdateProject(ctx, c, in.Body.Object)
		})
	handle(r, op{"GET " + project + "/usage", core.ReadRecords, 200, "getUsage", "Sum usage by subject, tenant, agent, model and day"}, fromQuery(s.Records.Usage))
	handle(r, op{"GET " + project + "/audit-log", core.ReadRecords, 200, "listAuditLog", "List management actions"},
		func(ctx context.Context, c core.Caller, in *auditInput) (core.Page[core.AuditEntry], error) {
			return s.Records.AuditLog(ctx, c, in.Period, in.Paging)
		})
}
