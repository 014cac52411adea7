package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
)

type bySubject struct {
	Subject string `path:"subject"`
}

func ofSubject(method func(context.Context, core.Caller, string) (core.Subject, error)) func(context.Context, core.Caller, *bySubject) (core.Subject, error) {
	return func(ctx context.Context, c core.Caller, in *bySubject) (core.Subject, error) {
		return method(ctx, c, in.Subject)
	}
}

func accessRoutes(r routes, s *service.Service) {
	const keys, key = project + "/keys", project + "/keys/{id}"
	const subjects, subject = project + "/subjects", project + "/subjects/{subject}"
	answer(r, op{"POST " + project + "/token", 200, "mintToken", "Mint an end-user's token"}, posted(s.MintToken))

	answer(r, op{"POST " + keys, 201, "createKey", "Create a project key"},
		func(ctx context.Context, c core.Caller, in *body[*service.KeyName]) (service.NewKey, error) {
			return s.CreateKey(ctx, c, orZero(in.Body))
		})
	answer(r, op{"GET " + keys, 200, "listKeys", "List project keys"}, query(s.Keys))
	answer(r, op{"GET " + key, 200, "getKey", "Read a project key"}, identified(s.Key))
	answer(r, op{"PATCH " + key, 200, "updateKey", "Rename a project key"},
		func(ctx context.Context, c core.Caller, in *idBody[patch[service.KeyName]]) (core.Key, error) {
			return s.UpdateKey(ctx, c, in.ID, in.Body.Object)
		})
	remove(r, key, "revokeKey", "Revoke a project key",
		func(ctx context.Context, c core.Caller, in *byID) error { return s.RevokeKey(ctx, c, in.ID) })

	answer(r, op{"GET " + subjects, 200, "listDisabledSubjects", "List the subjects that are disabled"}, query(s.DisabledSubjects))
	answer(r, op{"GET " + subject, 200, "getSubject", "Read whether a subject is disabled"}, ofSubject(s.Subject))
	answer(r, op{"POST " + subject + "/disable", 200, "disableSubject", "Stop a subject's tokens, schedules, triggers and jobs"}, ofSubject(s.DisableSubject))
	answer(r, op{"POST " + subject + "/enable", 200, "enableSubject", "Enable a subject again"}, ofSubject(s.EnableSubject))
	remove(r, subject, "eraseSubject", "Erase a subject's data",
		func(ctx context.Context, c core.Caller, in *bySubject) error {
			return s.EraseSubject(ctx, c, in.Subject)
		})
}
