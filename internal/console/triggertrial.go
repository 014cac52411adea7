package console

import (
	"bufio"
	"net/http"
	"net/textproto"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/triggers"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

func (c *console) triggerTest(r *request) error {
	trigger, err := c.app.Triggers.Get(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	return c.render(r, "trigger-test", "Test the trigger", struct {
		view.Trigger
		Trial any
	}{trigger, r.outcome.answer})
}

func (c *console) sendTriggerTest(r *request) error {
	header, err := textproto.NewReader(bufio.NewReader(strings.NewReader(r.field("headers") + "\n\n"))).ReadMIMEHeader()
	if err != nil {
		return core.Invalidf("headers", "must each be on a line of their own, such as X-GitHub-Event: issues")
	}
	sample := triggers.SampleEvent{Header: http.Header(header), Body: []byte(r.text("body")), Start: r.Form.Has("start")}
	trial, err := c.app.Triggers.Test(r.Context(), r.caller, r.id(), sample)
	if err != nil {
		return err
	}
	if trial.JobID != nil {
		return c.doneAt(r, c.url("job", trial.JobID), notice{Text: "You started the trigger’s job from a sample. This is the job."})
	}
	told := notice{Text: "The sample passes the trigger’s rules. Nothing was started."}
	if trial.Reason != "" {
		told = notice{Text: "The sample starts no job.", Tone: "warn"}
	}
	return c.answer(r, c.url("trigger.test", r.id()), told, trial)
}
