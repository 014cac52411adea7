package definitions

import (
	"context"
	"errors"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// TestCall is the arguments and the identity of a call that is sent by hand.
type TestCall struct {
	Arguments core.Object `json:"arguments,omitempty" doc:"They must match the tool's parameters. Default: none."`
	Subject   string      `json:"subject" minLength:"1" maxLength:"256" doc:"The end-user for whom the handler acts."`
	TenantID  string      `json:"tenant_id,omitempty" maxLength:"256"`
	Scope     string      `json:"scope,omitempty" maxLength:"2048" doc:"Passed to the handler as it is."`
	Roles     []string    `json:"roles,omitempty" maxItems:"128" doc:"Passed to the handler as they are."`
	Context   core.Object `json:"context,omitempty" doc:"Passed to the handler as it is."`
}

// TestTool sends a tool one real call. It is audited before it is sent, and is in neither the tool's deliveries nor its health.
func (s *Service) TestTool(ctx context.Context, caller core.Caller, name string, call TestCall) (tool.Trial, error) {
	published, err := s.Store.Tools.Get(ctx, caller.ProjectID, name)
	if err != nil {
		return tool.Trial{}, err
	}
	if call.Arguments == nil {
		call.Arguments = core.Object("{}")
	}
	grant := core.Grant{Subject: call.Subject, TenantID: call.TenantID, Scope: call.Scope, Roles: call.Roles, Context: call.Context}
	if err := errors.Join(checkArguments(published, call.Arguments), grant.Check("")); err != nil {
		return tool.Trial{}, err
	}
	if _, err := s.Store.EnabledSubject(ctx, caller.ProjectID, grant); err != nil {
		return tool.Trial{}, err
	}
	if err := s.Store.Audit(ctx, caller, "webhook_tool.test", name); err != nil {
		return tool.Trial{}, err
	}
	sender := tool.Invoker{Webhooks: s.Webhooks, PublicURL: s.PublicURL}
	return sender.Try(ctx, published, grant, call.Arguments, caller.Name()), nil
}

func checkArguments(t core.WebhookTool, arguments core.Object) error {
	err := schema.Validate(t.Parameters, arguments)
	if mismatch, ok := errors.AsType[*schema.Mismatch](err); ok {
		return core.Invalidf("arguments", "do not match the tool's parameters: %v", mismatch)
	}
	return err
}
