package runner_test

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/streams"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// erratic is a model whose every reply follows from its query and round. No two of its calls have the same arguments.
func erratic(_ context.Context, req scripted.Request) scripted.Turn {
	place, hash := fmt.Sprintf("%s/%d", req.Query(), len(req.Results())), fnv.New64()
	_, _ = io.WriteString(hash, place)
	dice := rand.New(rand.NewPCG(hash.Sum64(), 0))
	if req.Query() == "last" || len(req.Results()) > 2 {
		return scripted.Say("done")
	}
	turn := scripted.Turn{Text: []string{"", " ", "on it"}[dice.IntN(3)], BlankIDs: dice.IntN(4) == 0, Delay: time.Duration(dice.IntN(4)) * time.Millisecond}
	for i := range dice.IntN(4) {
		call := scripted.Call{Name: []string{"pay", "pay", "refund", "refund", "confirm", "helper", "no such tool"}[dice.IntN(7)]}
		if call.Arguments = fmt.Sprintf(`{"query":"%s.%d"}`, place, i); dice.IntN(12) == 0 {
			call.Arguments = `{"query":`
		}
		turn.Calls = append(turn.Calls, call)
	}
	if n := dice.IntN(30); n < 2 {
		turn.Stop = []model.Stop{model.Truncated, model.Refused}[n]
	}
	return turn
}

func TestNoInterleavingSticksAConversationOrRepeatsACall(t *testing.T) {
	t.Parallel()
	r := newRig(t, scripted.Script(erratic))
	var ran sync.Map
	var calls atomic.Int32
	handle := func(_ http.ResponseWriter, req *http.Request) {
		body, err := io.ReadAll(req.Body)
		if err != nil {
			return
		}
		_, again := ran.LoadOrStore(gjson.GetBytes(body, "arguments").Raw, gjson.GetBytes(body, "call_id").Str)
		assert.False(t, again, "sent twice: %s", body)
		if calls.Add(1)%8 == 0 {
			r.takeFromRun(uuid.MustParse(gjson.GetBytes(body, "job_id").Str))
		}
		time.Sleep(20 * time.Millisecond)
	}
	object := core.ToolSpec{Parameters: core.Object(`{"type":"object"}`)}
	r.tool("pay", core.WebhookToolSpec{ToolSpec: object}, handle)
	r.tool("refund", core.WebhookToolSpec{ToolSpec: object, ApprovalRule: core.ApprovalRule{RequiresApproval: true, Approver: core.SubjectApproves}}, handle)
	r.agent("helper", core.AgentSpec{})
	for _, name := range []string{"openai", "anthropic"} {
		r.agent(name, core.AgentSpec{Model: name + "/m", Subagents: []string{"helper"}})
	}

	var cases errgroup.Group
	cases.SetLimit(8)
	stopWorker := r.worker(nil)
	for seed := range uint64(120) {
		if seed%20 == 10 {
			go stopWorker()
			stopWorker = r.worker(nil)
		}
		cases.Go(func() error {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				c := &conversation{rig: r, t: t, dice: rand.New(rand.NewPCG(seed, 5)), caller: r.user(fmt.Sprint("u", seed))}
				c.stir()
				c.settle()
				c.check(&ran)
			})
			return nil
		})
	}
	require.NoError(t, cases.Wait())

	results := r.results()
	for _, want := range []string{"approval was denied: no", "before the request expired", "the client disconnected", "the worker stopped", "confirmed", `{"text":"done"}`} {
		assert.True(t, slices.ContainsFunc(results, func(text string) bool { return strings.Contains(text, want) }), "no case led to %q", want)
	}
}

// results returns every tool result in the project.
func (r *rig) results() (texts []string) {
	rows, err := r.pool.Query(r.t.Context(), "SELECT data FROM steps WHERE kind = $1", core.ToolReturned)
	require.NoError(r.t, err)
	for rows.Next() {
		var sealed []byte
		require.NoError(r.t, rows.Scan(&sealed))
		texts = append(texts, r.open(sealed).Text)
	}
	return texts
}

func (r *rig) open(sealed []byte) (step core.Step) {
	plain, err := r.keys.Open(sealed)
	assert.NoError(r.t, err)
	assert.NoError(r.t, json.Unmarshal(plain, &step))
	return step
}

// conversation is one case: a session, and an end-user who does anything at any time.
type conversation struct {
	*rig
	t       *testing.T
	dice    *rand.Rand
	caller  core.Caller
	session uuid.UUID
	turns   []uuid.UUID
	streams []*streams.Stream
}

func (c *conversation) stir() {
	c.turn(core.Enqueue)
	actions := []func(){
		func() { c.turn(core.Enqueue) }, func() { c.turn(core.Interrupt) }, func() { c.turn(core.Reject) },
		c.cancel, c.disconnect, c.answer, c.expire,
		func() { c.decide(true) }, func() { c.decide(true) }, func() { c.decide(false) },
		func() { c.each(c.takeFromRun) },
	}
	for range 10 {
		time.Sleep(time.Duration(c.dice.IntN(40_000)) * time.Microsecond)
		actions[c.dice.IntN(len(actions))]()
	}
}

// settle cancels nothing: each job must end by itself once its people have answered or left.
func (c *conversation) settle() {
	until(c.t, func() bool {
		[]func(){c.answer, c.disconnect, c.expire, func() { c.decide(true) }, func() { c.decide(false) }}[c.dice.IntN(5)]()
		return len(c.unfinished()) == 0
	})
	c.disconnect()
	for _, agent := range []string{"openai", "anthropic"} {
		job, err := c.Jobs.Submit(c.t.Context(), c.caller, agent, jobs.Submission{Query: "last", SessionID: c.session, OnBusy: core.Reject})
		require.NoError(c.t, err)
		until(c.t, func() bool { return len(c.unfinished()) == 0 })
		job, err = c.Jobs.Get(c.t.Context(), c.caller, job.ID)
		require.NoError(c.t, err)
		assert.JSONEq(c.t, `{"text":"done"}`, string(job.Result))
	}
}

func (c *conversation) check(ran *sync.Map) {
	jobs := map[uuid.UUID]view.Job{}
	for _, job := range c.jobs() {
		jobs[job.ID] = job
		if job.Status == core.Failed {
			assert.Contains(c.t, []core.FailureCode{core.CodeTruncated, core.CodeRefused, core.CodeEmptyReply}, *job.ErrorCode, *job.Error)
		}
		approved := map[string]bool{}
		for _, step := range c.steps(job.ID) {
			sentAs, sent := ran.Load(string(step.Arguments))
			switch {
			case step.Type == core.ApprovalDecided:
				approved[step.CallID] = *step.Approved
			case step.Type == core.ToolCalled && step.Tool == "refund":
				assert.True(c.t, approved[step.CallID], "called without approval")
			case step.Type == core.ApprovalAsked && sent:
				assert.Equal(c.t, step.CallID, sentAs)
				defer func() { assert.True(c.t, approved[step.CallID], "sent without approval") }()
			}
		}
	}
	for i, id := range c.turns {
		if steps := c.steps(id); len(steps) > 1 {
			for _, earlier := range c.turns[:i] {
				assert.False(c.t, steps[1].CreatedAt.Before(*jobs[earlier].FinishedAt), "turn %d ran before an earlier one had ended", i)
			}
		}
	}
}

func (c *conversation) turn(onBusy core.OnBusy) {
	stream, err := c.Streams.SubmitAndFollow(c.t.Context(), c.caller, []string{"openai", "anthropic"}[c.dice.IntN(2)], jobs.Submission{
		Query: fmt.Sprint(c.caller.Token.Subject, "-", len(c.turns)), SessionID: c.session, OnBusy: onBusy, ClientTools: []core.ClientTool{{ToolSpec: core.ToolSpec{Name: "confirm"}}},
	})
	if onBusy == core.Reject && core.KindOf(err) == core.Conflict {
		return
	}
	require.NoError(c.t, err)
	c.session, c.turns, c.streams = stream.Job.SessionID, append(c.turns, stream.Job.ID), append(c.streams, stream)
}

func (c *conversation) cancel() {
	if open := c.unfinished(); len(open) > 0 {
		_, err := c.Jobs.Cancel(c.t.Context(), c.caller, open[c.dice.IntN(len(open))].ID)
		require.NoError(c.t, err)
	}
}

// takeFromRun does to a job what the lapse of its worker's lease does.
func (r *rig) takeFromRun(job uuid.UUID) {
	r.exec("UPDATE jobs SET worker_id = NULL, attempt = attempt + 1 WHERE id = $1 AND worker_id IS NOT NULL", job)
}

// disconnect closes the streams, and lets the time pass that a client has to come back.
func (c *conversation) disconnect() {
	for _, stream := range c.streams {
		stream.Close()
		_, err := c.pool.Exec(c.t.Context(), "UPDATE jobs SET client_until = now() - interval '1 hour' WHERE id = $1", stream.Job.ID)
		require.NoError(c.t, err)
		c.wake(stream.Job.ID)
	}
	c.streams = nil
}

func (c *conversation) answer() {
	c.each(func(job uuid.UUID) {
		for _, step := range c.steps(job) {
			if step.Type == core.ClientAsked {
				c.mayBeLate(c.Calls.AnswerClientTool(c.t.Context(), c.caller, job, step.CallID, calls.ToolResult{Result: []byte(`"confirmed"`)}))
			}
		}
	})
}

func (c *conversation) decide(approved bool) {
	if held, ok := c.held(); ok {
		c.mayBeLate(c.Calls.Decide(c.t.Context(), c.caller, held.JobID, held.CallID, calls.Decision{Approved: approved, Note: "no"}))
	}
}

// expire moves an approval's time to now, and sometimes races its timer with a decision.
func (c *conversation) expire() {
	held, ok := c.held()
	if !ok {
		return
	}
	const asked = " WHERE call_id = $1 AND kind = 'approval.requested'"
	var sealed []byte
	require.NoError(c.t, c.pool.QueryRow(c.t.Context(), "SELECT data FROM steps"+asked, held.CallID).Scan(&sealed))
	step := c.open(sealed)
	step.ExpiresAt = core.Now().Add(time.Duration(c.dice.IntN(4)) * time.Millisecond)
	_, err := c.pool.Exec(c.t.Context(), "UPDATE steps SET data = $2"+asked, held.CallID, c.keys.Seal(core.JSON(step)))
	require.NoError(c.t, err)
	c.wake(held.JobID)
	if c.dice.IntN(2) == 0 {
		c.mayBeLate(c.Calls.Decide(c.t.Context(), c.caller, held.JobID, held.CallID, calls.Decision{Approved: true}))
	}
}

func (c *conversation) mayBeLate(_ view.Job, err error) {
	if core.KindOf(err) != core.Conflict {
		require.NoError(c.t, err)
	}
}

func (c *conversation) held() (core.Approval, bool) {
	page, err := c.Calls.Approvals(c.t.Context(), c.caller, core.ApprovalFilter{}, core.Paging{})
	require.NoError(c.t, err)
	if len(page.Data) == 0 {
		return core.Approval{}, false
	}
	return page.Data[c.dice.IntN(len(page.Data))], true
}

func (c *conversation) each(act func(job uuid.UUID)) {
	for _, job := range c.unfinished() {
		act(job.ID)
	}
}

func (c *conversation) unfinished() []view.Job {
	return slices.DeleteFunc(c.jobs(), func(job view.Job) bool { return job.Status.Final() })
}

func (c *conversation) jobs() []view.Job {
	page, err := c.Jobs.List(c.t.Context(), c.caller, core.JobFilter{}, core.Paging{Limit: 1000})
	require.NoError(c.t, err)
	return page.Data
}

func (c *conversation) steps(job uuid.UUID) []core.Entry {
	page, err := c.Jobs.Steps(c.t.Context(), c.key, job, core.TranscriptQuery{Order: "asc", Paging: core.Paging{Limit: 1000}})
	require.NoError(c.t, err)
	return page.Data
}
