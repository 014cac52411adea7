package jobs

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
)

const maxMetadata = 16 << 10

// Submit accepts a job. Once it has returned one, that job will reach a final state.
func (s *Service) Submit(ctx context.Context, caller core.Caller, agentName string, sub Submission) (view.Job, error) {
	job, err := s.SubmitAs(ctx, caller, agentName, sub, core.NewID(), false)
	return view.OfJob(caller, job), err
}

// SubmitAs is Submit for a caller that has chosen the job's id. streamed says that a client is connected, and may bring tools.
func (s *Service) SubmitAs(ctx context.Context, caller core.Caller, agentName string, sub Submission, id uuid.UUID, streamed bool) (core.Job, error) {
	var receipts []core.Receipt
	if key, own := sub.IdempotencyKey, caller.Grant(); key != "" {
		receipts = []core.Receipt{{
			Key:         core.Digest("submit", caller.ProjectID, own.TenantID, own.Subject, key),
			Fingerprint: core.Digest(key, agentName, canonical(core.JSON(sub)), canonical(sub.Inputs)),
		}}
		// This comes before validation, so that a retry gets its job even if the agent has been changed since.
		if job, err := s.Store.Repeated(ctx, caller.ProjectID, receipts[0]); core.KindOf(err) != core.NotFound {
			return job, err
		}
	}
	revision, err := s.Store.Revision(ctx, caller)
	if err != nil {
		return core.Job{}, err
	}
	n, err := s.submittedJob(ctx, caller, revision, agentName, sub)
	if err != nil {
		return core.Job{}, err
	}
	n.ID, n.Streamed, n.Receipts = id, streamed, receipts
	limits, err := s.Admission.LimitsOf(ctx, caller, revision)
	if err != nil {
		return core.Job{}, err
	}
	// Compiling the tools' schemas is the costly part of a submit, so a caller that is past a limit does not get that far.
	if err := limits.Check(ctx, n.RunAt.IsZero()); err != nil {
		return core.Job{}, err
	}
	if n.Plan.ClientTools, err = checkClientTools(n.Plan.Grant, sub.ClientTools, streamed); err != nil {
		return core.Job{}, err
	}
	if err := s.checkRequiredTools(ctx, n, revision); err != nil {
		return core.Job{}, err
	}
	return limits.Within(ctx, n, s.Accept)
}

// submittedJob builds the job that a submit asks for, if its caller may ask for it.
func (s *Service) submittedJob(ctx context.Context, caller core.Caller, revision int64, agentName string, sub Submission) (n core.NewJob, err error) {
	template := core.JobTemplate{
		Agent: agentName, Query: sub.Query, Inputs: sub.Inputs, RequiredTools: sub.RequiredTools,
		CallbackURL: sub.CallbackURL, CallbackSecret: sub.CallbackSecret, Metadata: sub.Metadata, VisibleToSubject: sub.VisibleToSubject,
	}
	if template.RunAs, err = s.grantFor(ctx, caller, sub); err != nil {
		return n, err
	}
	n, err = s.newJob(ctx, caller.ProjectID, revision, template)
	if err := s.checkReach(caller.Grant(), n.Plan.Agent, err); err != nil {
		return n, err
	}
	if err := s.CheckTemplate(ctx, template); err != nil {
		return n, err
	}
	n.Source, n.SessionID, n.OnBusy = core.FromAPI, sub.SessionID, sub.OnBusy
	if n.RunAt, err = sub.dueAt(core.Now()); err != nil {
		return n, err
	}
	if caller.Token != nil {
		n.Visibility, n.TokenMinted = core.Own, caller.Minted
	} else if sub.VisibleToSubject && sub.SessionID == uuid.Nil && sub.RunAs == nil {
		return n, core.Invalidf("visible_to_subject", "needs the session_id of an end-user's session, because a project key has no subject: add one or run_as, or submit with a token")
	}
	if sub.SessionID != uuid.Nil {
		if err := s.checkSession(ctx, caller, sub); err != nil {
			return n, err
		}
	}
	n.Request.Attachments, err = s.attachments(ctx, caller, n.Plan.Agent, sub.Attachments)
	return n, err
}

// newJob builds a job from a template and the agent's current definition. If it returns an error, the job is still
// complete enough to be stored as a failed one, and to be retried.
func (s *Service) newJob(ctx context.Context, project uuid.UUID, revision int64, t core.JobTemplate) (core.NewJob, error) {
	n := core.NewJob{
		ID: core.NewID(), ProjectID: project, Request: core.Request{Query: t.Query, Inputs: t.Inputs, Timezone: t.RunAs.Timezone}, Metadata: t.Metadata, Visibility: core.ProjectRun(t.VisibleToSubject),
		Plan: core.Plan{Agent: core.Agent{Name: t.Agent}, Grant: t.RunAs, RequiredTools: t.RequiredTools, Trace: telemetry.TraceParent(ctx)},
	}
	if t.CallbackURL != "" {
		n.Callback = &core.Callback{URL: t.CallbackURL, Secret: t.CallbackSecret}
	}
	defined, err := s.Registry.Agent(ctx, project, revision, t.Agent)
	if err != nil {
		return n, err
	}
	n.Plan.Agent = defined
	inputs, err := CheckInputs(defined, t.Inputs)
	if err != nil {
		return n, err
	}
	n.Request.Inputs = inputs
	return n, s.Registry.Ready(ctx, defined)
}

// CheckTemplate checks the parts of a request that do not depend on its agent.
func (s *Service) CheckTemplate(ctx context.Context, t core.JobTemplate) error {
	switch {
	case strings.TrimSpace(t.Query) == "":
		return core.Invalidf("query", "is empty: say what the agent should do")
	case len(core.JSON(t.Metadata)) > maxMetadata:
		return core.Invalidf("metadata", "is larger than %d KiB: keep ids here, and the data in your own system", maxMetadata>>10)
	case t.CallbackURL == "" && t.CallbackSecret != "":
		return core.Invalidf("callback_secret", "needs a callback_url: add one, or remove the secret")
	case t.CallbackURL == "":
		return nil
	case !s.CallbackHosts.Allows(t.CallbackURL):
		return core.Invalidf("callback_url", "must be an HTTPS URL whose host is in CALLBACK_URL_ALLOWED_HOSTS")
	}
	return s.Webhooks.CheckField(ctx, "callback_url", t.CallbackURL)
}

// Accept stores a job. It goes on if the caller disconnects, so that a committed job is also dispatched at once.
func (s *Service) Accept(ctx context.Context, n core.NewJob) (core.Job, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	job, changes, err := s.Store.CreateJob(ctx, n)
	s.Announcer.Announce(changes)
	if len(changes.Accepted) > 0 && job.Status == core.Scheduled {
		s.endIfWithdrawn(ctx, job, n.Plan)
	}
	return job, err
}

// canonical writes JSON with sorted keys, so that a retry which orders them differently is the same body.
func canonical(text []byte) string { return string(schema.Sorted(text)) }
