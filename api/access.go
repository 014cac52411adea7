package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type subjectInput struct {
	Subject  string `path:"subject"`
	TenantID string `query:"tenant_id" doc:"Without it, the answer is whether the id is disabled in any tenant."`
}

func accessRoutes(r routes, s *app.Services) {
	const keys, key = project + "/keys", project + "/keys/{id}"
	const subjects, subject = project + "/subjects", project + "/subjects/{subject}"
	handle(r, op{"POST " + project + "/token", core.ActAsUsers, 200, "mintToken", "Mint an end-user's token"}, fromBody(s.Access.MintToken))

	handle(r, op{"POST " + keys, core.ManageProject, 201, "createKey", "Create a project key"},
		func(ctx context.Context, c core.Caller, in *body[*access.KeyRequest]) (access.NewKey, error) {
			return s.Access.CreateKey(ctx, c, core.OrZero(in.Body))
		})
	handle(r, op{"GET " + keys, core.ReadRecords, 200, "listKeys", "List project keys"}, fromQuery(s.Access.Keys))
	handle(r, op{"GET " + key, core.ReadRecords, 200, "getKey", "Read a project key"}, fromID(s.Access.Key))
	handle(r, op{"PATCH " + key, core.ManageProject, 200, "updateKey", "Rename a project key"},
		func(ctx context.Context, c core.Caller, in *idBody[patch[access.KeyName]]) (core.Key, error) {
			return s.Access.UpdateKey(ctx, c, in.ID, in.Body.Object)
		})
	handleNoContent(r, op{"DELETE " + key, core.ManageProject, 204, "revokeKey", "Revoke a project key"},
		func(ctx context.Context, c core.Caller, in *byID) error { return s.Access.RevokeKey(ctx, c, in.ID) })

	handle(r, op{"GET " + subjects, core.ReadRecords, 200, "listDisabledSubjects", "List the subjects that are disabled"}, fromQuery(s.Access.DisabledSubjects))
	handle(r, op{"GET " + subject, core.ReadRecords, 200, "getSubject", "Read whether a subject is disabled"},
		func(ctx context.Context, c core.Caller, in *subjectInput) (core.Subject, error) {
			return s.Access.Subject(ctx, c, core.SubjectRef{Subject: in.Subject, TenantID: in.TenantID})
		})
	handle(r, op{"POST " + subject + "/disable", core.ManageProject, 200, "disableSubject", "Stop a subject's tokens, schedules, triggers and jobs"}, fromQuery(s.Access.DisableSubject))
	handle(r, op{"POST " + subject + "/enable", core.ManageProject, 200, "enableSubject", "Enable a subject again"}, fromQuery(s.Access.EnableSubject))
	handleNoContent(r, op{"DELETE " + subject, core.ManageProject, 204, "eraseSubject", "End a subject's tokens and erase its data"},
		func(ctx context.Context, c core.Caller, in *core.SubjectRef) error {
			return s.Access.EraseSubject(ctx, c, *in)
		})
}
