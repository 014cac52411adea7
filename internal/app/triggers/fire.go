// Package triggers turns the requests to a trigger's URL into jobs, and says how each trigger stands.
package triggers

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/admission"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/triggers/inbound"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store     *store.Store
	Admission *admission.Control
	Jobs      *jobs.Service
	PublicURL string
}

// TriggerPost is a request to a trigger's URL.
type TriggerPost struct {
	ID     uuid.UUID
	Path   string
	Header http.Header
	Body   []byte
	// Unread says why there is no Body, if it was too large or did not arrive.
	Unread error
}

// TriggerAnswer is what a trigger's sender gets.
type TriggerAnswer struct {
	JobID     uuid.UUID  `json:"job_id,omitzero" format:"uuid" doc:"Absent if the request started no job."`
	Duplicate bool       `json:"duplicate,omitempty" doc:"An earlier delivery started the job."`
	RunAt     *time.Time `json:"run_at,omitempty" doc:"Set if the job is held: the earliest that it starts."`
	Ignored   bool       `json:"ignored,omitempty" doc:"The request started no job. The trigger's list of requests says why."`
	Challenge string     `json:"challenge,omitempty" doc:"The answer to Slack's url_verification."`
}

var errNoTrigger = core.Errorf(core.NotFound, "there is no trigger at this URL")

// Fire verifies a request to a trigger's URL, and stores its job before it returns.
// The answer is nil if the sender must get a 200 without a body.
func (s *Service) Fire(ctx context.Context, post TriggerPost) (*TriggerAnswer, error) {
	trigger, project, err := s.Store.Triggers.Find(ctx, post.ID)
	if err != nil && core.KindOf(err) != core.NotFound {
		return nil, err
	}
	if err != nil || subtle.ConstantTimeCompare([]byte(post.Path), []byte(trigger.Keys.Path)) != 1 {
		return nil, errNoTrigger
	}
	if inbound.IsCertificateCheck(trigger.Signature, post.Header, post.Body) {
		return nil, nil
	}
	// The signature is checked first, so that a forged request is not parsed, and uses up none of the trigger's rate.
	verified, err := verify(trigger, post)
	if err != nil {
		s.logRequest(ctx, project, trigger.ID, refused(newEntry(), err), false)
		return nil, err
	}
	// A sender that gives up waiting may never send the event again, so its job is stored all the same.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	event := inbound.Read(trigger.Signature, post.Header, post.Body)
	entry := newEntry()
	if entry.Event = event.Name(); !verified.IDDerived {
		entry.EventID = core.Cut(verified.DeliveryID, maxEventID)
	}
	if entry, err = s.takeEvent(ctx, project, trigger, verified, event, entry); err != nil {
		s.logRequest(ctx, project, trigger.ID, refused(entry, err), trigger.Signature != "none")
	} else if entry.Outcome != core.InboundStarted {
		s.logRequest(ctx, project, trigger.ID, entry, true)
	}
	if err != nil || event.IsSlackForm() {
		return nil, err
	}
	return &TriggerAnswer{
		JobID: core.OrZero(entry.JobID), RunAt: entry.RunAt, Duplicate: entry.Outcome == core.InboundDuplicate, Ignored: entry.Outcome == core.InboundIgnored,
		Challenge: verified.Challenge,
	}, nil
}

func verify(t core.Trigger, post TriggerPost) (webhook.Inbound, error) {
	if post.Unread != nil {
		return webhook.Inbound{}, post.Unread
	}
	return webhook.Verify(t.Signature, t.Keys.Secret, post.Header, post.Body, time.Now())
}

// takeEvent starts a verified event's job if it should have one, and completes its entry in the trigger's requests.
func (s *Service) takeEvent(ctx context.Context, project uuid.UUID, t core.Trigger, verified webhook.Inbound, event inbound.Event, entry core.InboundRequest) (_ core.InboundRequest, err error) {
	if t.RunAs, err = grantOfEvent(t, verified.Handshake, event); err != nil {
		return ignored(entry, err.Error()), nil
	}
	// A redelivery is looked for first, so that it uses up none of the rate.
	receipts := receiptsOf(t, verified, event)
	switch index, earlier, err := s.Store.FirstReceipt(ctx, receipts); {
	case err != nil:
		return entry, err
	case earlier != uuid.Nil && index == 0 && verified.DeliveryID != "":
		return duplicate(entry, earlier, "an earlier request had the same id"), nil
	case earlier != uuid.Nil:
		return duplicate(entry, earlier, "an earlier request had the same body"), nil
	}
	return s.startEvent(ctx, project, t, event, entry, func(n *core.NewJob) { n.Receipts = receipts })
}

// grantOfEvent returns the grant that an event's job runs under, or an error that says why the event starts no job.
func grantOfEvent(t core.Trigger, handshake webhook.Handshake, event inbound.Event) (core.Grant, error) {
	if handshake != (webhook.Handshake{}) {
		return core.Grant{}, errors.New("the sender was testing the URL")
	}
	return event.Apply(t.EventRules, t.RunAs)
}

// startEvent stores an event's job together with its entry. t.RunAs is the event's grant, and setOrigin says where the job comes from.
func (s *Service) startEvent(ctx context.Context, project uuid.UUID, t core.Trigger, event inbound.Event, entry core.InboundRequest, setOrigin func(*core.NewJob)) (core.InboundRequest, error) {
	n, err := s.Jobs.FromTemplate(ctx, project, t.JobTemplate)
	if errors.Is(err, store.ErrSubjectDisabled) && (t.SubjectFrom != "" || t.TenantFrom != "") {
		// A sender turns off an endpoint that keeps failing, and this one serves other end-users too.
		return ignored(entry, "the event's subject has been disabled"), nil
	} else if err != nil {
		return entry, err
	}
	started := entry
	if n.RunAt, started.Reason, err = s.Admission.AdmitEvent(ctx, project, t); err != nil {
		return entry, err
	}
	started.Reason = cmp.Or(started.Reason, entry.Reason)
	if n.FailAtOnce != nil {
		n.RunAt, started.Reason = time.Time{}, "the job failed at once: "+n.FailAtOnce.Message
	}
	started.Outcome, started.JobID, started.RunAt = core.InboundStarted, &n.ID, core.NonZero(n.RunAt)
	n.Source, n.SourceID, n.Request.Untrusted, n.Inbound = core.FromTrigger, &t.ID, event.Text(), &started
	n.Request.SignedBytes, n.Plan.Signed, n.Plan.RulesVersion = event.SignedBytes(), event.SignedBytes() > 0, t.RulesVersion
	setOrigin(&n)
	switch job, err := s.Jobs.Accept(ctx, n); {
	case err != nil:
		return entry, err
	case job.ID != n.ID:
		return duplicate(entry, job.ID, "the same event came twice at once"), nil
	}
	return started, nil
}
