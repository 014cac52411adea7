package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
	"github.com/nightshift-agents/nightshift/internal/store"
)

type auditInput struct {
	store.Period
	core.Paging
}

func projectRoutes(r routes, s *service.Service) {
	answer(r, op{"GET /v1/project", 200, "whichProject", "Find the project that a key belongs to (project key only)"},
		func(ctx context.Context, c core.Caller, _ *none) (core.Project, error) {
			if c.Token != nil {
				return core.Project{}, service.ErrKeyOnly
			}
			return s.Project(ctx, c)
		})
	answer(r, op{"GET " + project, 200, "getProject", "Read the project"}, plain(s.Project))
	answer(r, op{"PATCH " + project, 200, "updateProject", "Change the project's name, CORS origins or retention"},
		func(ctx context.Context, c core.Caller, in *body[patch[core.ProjectSettings]]) (core.Project, error) {
			return s.UpdateProject(ctx, c, in.Body.Object)
		})
	answer(r, op{"GET " + project + "/usage", 200, "getUsage", "Sum usage by subject, tenant, agent and day"}, query(s.Usage))
	answer(r, op{"GET " + project + "/audit-log", 200, "listAuditLog", "List management actions"},
		func(ctx context.Context, c core.Caller, in *auditInput) (core.Page[core.AuditEntry], error) {
			return s.AuditLog(ctx, c, in.Period, in.Paging)
		})
}
