package jobs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// Submission is the body of a submit.
type Submission struct {
	_ struct{} `additionalProperties:"true"`

	Query          string            `json:"query" minLength:"1"`
	Attachments    []string          `json:"attachments,omitempty" maxItems:"100" uniqueItems:"true" doc:"Ids from POST /v1/files. At most 64 MiB together."`
	CallbackURL    string            `json:"callback_url,omitempty" minLength:"1" maxLength:"2048"`
	CallbackSecret string            `json:"callback_secret,omitempty" minLength:"8" maxLength:"128"`
	SessionID      uuid.UUID         `json:"session_id,omitzero" format:"uuid" doc:"Continues a conversation."`
	OnBusy         core.OnBusy       `json:"on_busy,omitempty" enum:"enqueue,reject,interrupt" doc:"Default: enqueue."`
	ClientTools    []core.ClientTool `json:"client_tools,omitempty" maxItems:"128" doc:"On a streaming submit only."`
	Metadata       core.Object       `json:"metadata,omitempty" doc:"Echoed in the job and its callback. At most 16 KiB."`

	RunAt         time.Time   `json:"run_at,omitzero" doc:"Keeps the job scheduled until then, at most a year ahead. A time that has passed means now."`
	RunAs         *core.Grant `json:"run_as,omitempty" doc:"With a project key: the end-user to run as, and what the job may reach."`
	RequiredTools []string    `json:"required_tools,omitempty" maxItems:"512" doc:"With a project key: the submit is refused, or a scheduled job fails, if one of these is out of reach."`

	VisibleToSubject bool `json:"visible_to_subject,omitempty" doc:"With a project key, and run_as or the session_id of an end-user's session: shows the turn to that end-user. Otherwise it is hidden from them."`

	// Inputs holds every other top-level field.
	Inputs         core.Object `json:"-"`
	IdempotencyKey string      `json:"-"`
}

// SubmitFields names the fields that every submit has. No agent may have an input with one of these names.
var SubmitFields = []string{
	"query", "attachments", "callback_url", "callback_secret", "session_id", "on_busy", "client_tools", "metadata", "visible_to_subject",
	"run_at", "run_as", "required_tools",
}

// UnmarshalJSON separates the fields that every submit has from the agent's own inputs. Names are matched case-sensitively.
func (s *Submission) UnmarshalJSON(data []byte) error {
	var inputs map[string]json.RawMessage
	if err := json.Unmarshal(data, &inputs); err != nil {
		return err
	}
	common := map[string]json.RawMessage{}
	for _, name := range SubmitFields {
		if value, ok := inputs[name]; ok {
			common[name] = value
			delete(inputs, name)
		}
	}
	if len(inputs) > 0 {
		s.Inputs = core.JSON(inputs)
	}
	type plain Submission
	return json.Unmarshal(core.JSON(common), (*plain)(s))
}

// dueAt returns when the job is to run, or the zero time for now.
func (s Submission) dueAt(now time.Time) (time.Time, error) {
	switch {
	case s.RunAt.IsZero():
	case s.RunAt.After(core.LatestRunAt(now)):
		return time.Time{}, core.Invalidf("run_at", "is more than a year ahead: give an earlier time")
	case len(s.ClientTools) > 0:
		return time.Time{}, core.Invalidf("client_tools", "need a connected client, which a job with run_at does not have: remove one of the two")
	case s.OnBusy == core.Reject || s.OnBusy == core.Interrupt:
		return time.Time{}, core.Invalidf("on_busy", "must be enqueue with run_at, because the job takes its turn when it is due: remove it")
	case s.RunAt.After(now):
		return s.RunAt, nil
	}
	return time.Time{}, nil
}

// CheckInputs returns the inputs without the optional ones that are null. A field that the agent does not declare is refused,
// whatever its schema allows, so that a mistyped callback_url cannot pass as an input.
func CheckInputs(a core.Agent, inputs core.Object) (core.Object, error) {
	given, declared := map[string]json.RawMessage{}, schema.Fields(a.InputSchema)
	_ = json.Unmarshal(inputs, &given) // an object or nothing
	for _, name := range slices.Sorted(maps.Keys(given)) {
		required, known := declared[name]
		if !known {
			return nil, unknownField(name, slices.Concat(SubmitFields, slices.Sorted(maps.Keys(declared))))
		}
		if !required && string(given[name]) == "null" {
			delete(given, name)
		}
	}
	kept := core.JSON(given)
	err := schema.Validate(a.InputSchema, kept)
	if mismatch, ok := errors.AsType[*schema.Mismatch](err); ok {
		return nil, core.Invalidf(mismatch.Field(), "%s (see the input_schema of %s)", mismatch.Reason, a.Name)
	}
	if len(given) == 0 {
		return nil, err
	}
	return kept, err
}

func unknownField(name string, known []string) error {
	fold := strings.NewReplacer("_", "", "-", "").Replace
	for _, candidate := range known {
		if strings.EqualFold(fold(candidate), fold(name)) {
			return core.Invalidf(name, "is not a field: write %s", candidate)
		}
	}
	return core.Invalidf(core.Cut(name, 100), "is not a field: remove it, or use one of %s", strings.Join(known, ", "))
}

// checkClientTools returns the tools to store with a job. A grant without the capability is never offered them, so
// only their names are kept, for the job's unavailable_tools, and no schema is compiled.
func checkClientTools(grant core.Grant, tools []core.ClientTool, streamed bool) (kept []core.ClientTool, err error) {
	if len(tools) > 0 && !streamed {
		return nil, core.Invalidf("client_tools", "need a connected client: submit with Accept: text/event-stream")
	}
	for i, t := range tools {
		field := fmt.Sprintf("client_tools[%d]", i)
		if slices.ContainsFunc(tools[:i], func(other core.ClientTool) bool { return other.Name == t.Name }) {
			return nil, core.Invalidf(field+".name", "%q appears twice: give each tool its own name", t.Name)
		}
		if !grant.Can(core.CanClientTools) {
			t = core.ClientTool{ToolSpec: core.ToolSpec{Name: t.Name}}
		}
		if err := schema.Check(field+".parameters", t.Parameters); err != nil {
			return nil, err
		}
		kept = append(kept, t)
	}
	return kept, nil
}
