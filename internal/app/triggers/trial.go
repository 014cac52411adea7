package triggers

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/triggers/inbound"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// SampleEvent is a request to try a trigger with. It needs no signature, because the caller may act as any end-user.
type SampleEvent struct {
	Header http.Header
	Body   []byte
	// Start asks for the event's job to be started, if it has one.
	Start bool
}

// TriggerTrial is what a trigger makes of a sample.
type TriggerTrial struct {
	// Reason says why the event starts no job. The other fields are then empty.
	Reason string
	RunAs  core.Grant
	// Text is what the agent is given of the event.
	Text string
	// Problem says why the job would fail at once.
	Problem *view.RunProblem
	// JobID is set if the job was started.
	JobID *uuid.UUID
}

// Test puts a sample through a trigger's rules. A job that it starts leaves no receipt, so a sample that was copied
// from a real event neither counts as a repeat of that event nor makes that event one.
func (s *Service) Test(ctx context.Context, caller core.Caller, id uuid.UUID, sample SampleEvent) (TriggerTrial, error) {
	t, err := s.Store.Triggers.Get(ctx, caller.ProjectID, id.String())
	if err != nil {
		return TriggerTrial{}, err
	}
	event := inbound.Read(t.Signature, sample.Header, sample.Body)
	if t.RunAs, err = grantOfEvent(t, webhook.HandshakeIn(t.Signature, sample.Header, sample.Body), event); err != nil {
		return TriggerTrial{Reason: err.Error()}, nil
	}
	t.Signed = event.SignedBytes() > 0
	problem, err := s.Jobs.TemplateProblem(ctx, caller.ProjectID, t.JobTemplate)
	if problem != nil && problem.Code == string(core.CodeSubjectDisabled) {
		return TriggerTrial{Reason: problem.Message}, nil
	}
	trial := TriggerTrial{RunAs: t.RunAs, Text: event.Text(), Problem: problem}
	if err != nil || !sample.Start {
		return trial, err
	}
	entry := newEntry()
	entry.Event, entry.Reason = event.Name(), "started by hand, from a sample"
	if entry, err = s.startEvent(ctx, caller.ProjectID, t, event, entry, func(n *core.NewJob) { n.RunBy = &caller }); entry.JobID == nil {
		return TriggerTrial{Reason: entry.Reason}, err
	}
	trial.JobID = entry.JobID
	return trial, err
}
