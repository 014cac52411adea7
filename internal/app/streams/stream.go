package streams

import (
	"context"
	"io"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
)

// streamBatch is how many stored steps a stream holds in memory at once.
const streamBatch = 32

// Stream is one reader's position in a job's events. Stored events are read from PostgreSQL by sequence number, so none
// is skipped or repeated. Notices on the bus only prompt the stream to read.
type Stream struct {
	// Job is the job as it was when the stream opened.
	Job view.Job

	service *Service
	caller  core.Caller
	notices *bus.Subscription
	pending []bus.Notice
	// key ends when the caller's key is revoked.
	key             context.Context
	stopWatchingKey func()
	// sent is the number of the last step that the reader has been given, and stored of the last that is known to exist.
	sent, stored int
	final        *view.Job
	isClient     bool
	// awaitsAnswer says that the reader asked for this job and is waiting for its answer. Staff who watch a job are not.
	awaitsAnswer bool
	// hasPartialText is set while the reader has text deltas of a reply that has not been stored yet.
	hasPartialText bool
}

// SubmitAndFollow is Submit for a connected client, which may bring tools. The stream must be closed.
func (s *Service) SubmitAndFollow(ctx context.Context, caller core.Caller, agentName string, sub jobs.Submission) (*Stream, error) {
	// The subscription comes before the submit, so that the first words of a fast model are not missed.
	id := core.NewID()
	notices := s.Bus.Subscribe(id)
	job, err := s.Jobs.SubmitAs(ctx, caller, agentName, sub, id, true)
	if err != nil || job.ID != id {
		if notices.Close(); err != nil {
			return nil, err
		}
		return s.Follow(ctx, caller, job.ID, 0)
	}
	stream := &Stream{Job: view.OfJob(caller, job), service: s, caller: caller, notices: notices, stored: job.LastSeq, awaitsAnswer: true}
	stream.key, stream.stopWatchingKey = s.untilRevoked(caller)
	if len(sub.ClientTools) > 0 {
		stream.isClient = true
		s.presence.add(id, 1)
	}
	return stream, nil
}

// Follow opens a job's events after the one with the given id. The stream must be closed.
func (s *Service) Follow(ctx context.Context, caller core.Caller, id uuid.UUID, after int) (*Stream, error) {
	job, err := s.Store.Job(ctx, caller, id)
	if err != nil {
		return nil, err
	}
	if last := job.LastSeq; after > last && (!job.Status.Final() || after > last+1) {
		return nil, core.Invalidf("Last-Event-ID", "is beyond this job's events: send an id that its stream gave, or none")
	}
	stream := &Stream{
		Job: view.OfJob(caller, job), service: s, caller: caller, notices: s.Bus.Subscribe(id),
		sent: after, pending: []bus.Notice{{Kind: bus.Changed}}, awaitsAnswer: caller.Token != nil && caller.Started(job),
	}
	stream.key, stream.stopWatchingKey = s.untilRevoked(caller)
	hasClientTools, err := s.Store.Watch(ctx, id)
	s.Bus.Publish(bus.Notice{Job: id, Kind: bus.Watched})
	// A project key that watches an end-user's job, as the console does, is not that job's client. Nor is a token that
	// watches the project's job.
	sameKind := (caller.Token != nil) == (job.Visibility == core.Own)
	if err == nil && hasClientTools && sameKind && caller.May(core.SubmitJobs) && caller.Grant().Can(core.CanClientTools) {
		stream.isClient = true
		s.presence.add(id, 1)
		err = s.Store.ClientCame(ctx, id)
	}
	if err != nil {
		stream.Close()
		return nil, err
	}
	return stream, nil
}

// Next waits for events. It returns an empty list after pollInterval without any, so that the caller can send a
// keep-alive. It returns io.EOF after job.finished, when the caller's key has been revoked, or when the server is stopping.
func (st *Stream) Next(ctx context.Context) ([]core.Event, error) {
	quiet := time.After(pollInterval)
	for {
		switch {
		case st.key.Err() != nil:
			return nil, io.EOF
		case st.sent < st.stored:
			if events, err := st.read(ctx); len(events) > 0 || err != nil {
				return events, err
			}
		case st.final != nil && st.sent > st.stored:
			return nil, io.EOF
		case st.final != nil:
			st.sent++
			return []core.Event{{ID: st.sent, Name: core.JobFinishedEvent, Data: *st.final}}, nil
		case len(st.pending) > 0:
			if events, err := st.handleNotice(ctx); len(events) > 0 || err != nil {
				return events, err
			}
		default:
			select {
			case <-st.notices.Ready:
				st.pending = st.notices.Take()
			case <-quiet:
				st.pending = []bus.Notice{{Kind: bus.Changed}}
				return nil, nil
			case <-st.key.Done():
			case <-st.service.closing:
				return nil, io.EOF
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}
}

func (st *Stream) read(ctx context.Context) (events []core.Event, err error) {
	upTo := min(st.stored, st.sent+streamBatch)
	steps, err := st.service.Store.StepsBetween(ctx, st.Job.ID, st.sent, upTo)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		if st.awaitsAnswer && step.Retry != nil && step.Retry.OutlastsStream() {
			if err := st.service.Announcer.Result(st.service.Store.GiveUpRetry(ctx, st.Job.ID, step.Seq)); err != nil {
				return nil, err
			}
		}
		if step.Streamed() {
			events = append(events, core.Event{ID: step.Seq, Name: string(step.Kind), Data: view.OfStep(st.caller, step)})
		}
	}
	st.sent, st.hasPartialText = upTo, st.hasPartialText && len(events) == 0
	return events, nil
}

// handleNotice acts on the oldest pending notice. A text delta is held until the steps before it have been sent, and is
// dropped if the complete message has been sent already.
func (st *Stream) handleNotice(ctx context.Context) ([]core.Event, error) {
	n := st.pending[0]
	if n.Seq > st.sent {
		st.stored = n.Seq
		return nil, nil
	}
	st.pending = st.pending[1:]
	switch {
	case n.Kind == bus.Changed:
		job, err := st.service.Store.Job(ctx, st.caller, st.Job.ID)
		if st.stored = max(st.stored, job.LastSeq); job.Status.Final() {
			st.final = new(view.OfJob(st.caller, job))
		}
		return nil, err
	case n.Kind == bus.Left && st.isClient:
		return nil, st.service.Store.ClientCame(ctx, st.Job.ID)
	// A worker that takes over from a dead one writes the reply anew.
	case n.Kind == bus.Text && n.Seq == st.sent, st.hasPartialText && (n.Kind == bus.Restarted || n.Kind == bus.Claimed):
		st.hasPartialText = n.Kind == bus.Text
		return []core.Event{{Name: core.TextDeltaEvent, Data: core.TextDelta{Text: n.Text, Reset: !st.hasPartialText}}}, nil
	}
	return nil, nil
}

// Close ends the stream, and leaves the job running. If the reader was the job's client, its client tools are withdrawn.
func (st *Stream) Close() {
	st.notices.Close()
	st.stopWatchingKey()
	if !st.isClient || st.service.presence.add(st.Job.ID, -1) > 0 || st.final != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), core.ClientGrace)
	defer cancel()
	if err := st.service.Announcer.Result(st.service.Store.ClientLeft(ctx, st.Job.ID)); err != nil {
		slog.Warn("a client's leaving was not recorded, so its lease will run out instead", "job_id", st.Job.ID, "error", err)
	}
	// A stream that is still open in another process hears this, and starts the client's lease again.
	st.service.Bus.Publish(bus.Notice{Job: st.Job.ID, Kind: bus.Left})
}
