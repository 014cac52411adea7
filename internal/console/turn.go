package console

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/streams"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/respond"
)

// sendTurn submits the Playground's message.
func (c *console) sendTurn(r *request) error {
	caller, err := c.actingAs(r)
	if err != nil {
		return err
	}
	if err := core.CheckLabel("agent", r.field("agent")); err != nil {
		return err
	}
	agent, err := c.app.Definitions.Agent(r.Context(), r.caller, r.field("agent"))
	if err != nil {
		return err
	}
	sub := jobs.Submission{Query: strings.TrimSpace(r.text("query"))}
	if sub.SessionID, err = r.optionalID("session_id"); err != nil {
		return err
	}
	if sub.Inputs, err = readInputs(r, agent); err != nil {
		return err
	}
	// A message whose reply was lost comes again with the same token and content, and is given its first job.
	if r.PostForm.Set("query", sub.Query); r.URL.Query().Has("once") {
		sub.IdempotencyKey = r.fingerprint()
	}
	job, err := c.app.Jobs.Submit(r.Context(), caller, agent.Name, sub)
	if refusal, ok := errors.AsType[*core.Error](err); ok && slices.ContainsFunc(inputsOf(agent, nil), func(in input) bool { return in.Name == refusal.Field }) {
		return core.Invalidf(inputField(agent, refusal.Field), "%s", refusal.Message)
	}
	if err != nil {
		return err
	}
	return c.doneAt(r, withQuery(c.url("playground"), url.Values{"session": {job.SessionID.String()}}), notice{})
}

// actingAs mints a token and authenticates with it, so that the job passes the same checks as the end-user's own would.
func (c *console) actingAs(r *request) (core.Caller, error) {
	vouched, err := r.json("context")
	if err != nil {
		return core.Caller{}, err
	}
	grant := core.Grant{
		Subject: r.field("subject"), TenantID: r.field("tenant_id"), Scope: r.field("scope"), Timezone: r.field("timezone"),
		Roles: r.list("roles"), AllowedTools: r.list("allowed_tools"), AllowedAgents: []string{r.field("agent")}, Context: core.Object(vouched),
	}
	for _, name := range r.Form["capabilities"] {
		grant.Capabilities = append(grant.Capabilities, core.Capability(name))
	}
	token, err := c.app.Access.MintToken(r.Context(), r.caller, access.TokenRequest{Grant: grant})
	if err == nil {
		err = validate(grant)
	}
	if err != nil {
		return core.Caller{}, err
	}
	return c.app.Access.AuthenticateToken(r.Context(), token.AccessToken)
}

// inputField names the form's field for an agent's input. The page has the inputs of every agent, and shows the chosen one's.
func inputField(a view.Agent, input string) string { return a.Name + "." + input }

func readInputs(r *request, a view.Agent) (_ core.Object, err error) {
	given := map[string]json.RawMessage{}
	for _, in := range inputsOf(a, nil) {
		switch name := inputField(a, in.Name); {
		case r.field(name) == "":
		case in.Text:
			given[in.Name] = core.JSON(r.field(name))
		default:
			if given[in.Name], err = r.json(name); err != nil {
				return nil, err
			}
		}
	}
	return core.JSON(given), nil
}

// streamTurn sends a reply's text as it is written. Of all else it says only "step", on which the page refreshes itself.
func (c *console) streamTurn(r *request) error {
	stream, err := c.app.Streams.Follow(r.Context(), r.caller, r.id(), 0)
	if err == nil {
		respond.Events(r.Context(), r.w, turnStream{stream, c.app, r.session})
	}
	return err
}

type turnStream struct {
	*streams.Stream
	app     *app.Services
	session access.SignIn
}

func (t turnStream) Next(ctx context.Context) ([]core.Event, error) {
	events, err := t.Stream.Next(ctx)
	if err != nil || len(events) > 0 && events[0].Name == core.TextDeltaEvent {
		return events, err
	}
	// The session is read again, so that its end also ends the stream. Text deltas skip the check to save a query each.
	if _, err := t.app.Access.SignIn(ctx, t.session.ID); err != nil {
		return nil, err
	}
	// A page's script is not shown comments, so the keep-alive is an event.
	if len(events) == 0 {
		return []core.Event{{Name: "alive"}}, nil
	}
	return []core.Event{{Name: "step"}}, nil
}
