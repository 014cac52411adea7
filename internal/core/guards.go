package core

import (
	"cmp"
	"encoding/json"

	"github.com/google/uuid"
)

// Guards are the checks on a tool's calls that no model can talk its way past. An argument is named at the top level, or by a JSON pointer.
type Guards struct {
	Pin          map[string]json.RawMessage `json:"pin,omitempty" maxProperties:"32" doc:"Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {\"value\": …}."`
	Sources      map[string][]string        `json:"sources,omitempty" maxProperties:"32" doc:"Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER."`
	Limits       []Limit                    `json:"limits,omitempty" maxItems:"16" doc:"Count calls, or add up an argument, across jobs and workers."`
	OnBreach     OnBreach                   `json:"on_breach,omitempty" enum:"hold,refuse" doc:"hold, the default, waits for the project's approval. refuse tells the model that the call was not sent."`
	AllowRepeats bool                       `json:"allow_repeats,omitempty" doc:"Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock."`
}

// Any reports whether a guard is set that can stop a call.
func (g Guards) Any() bool { return len(g.Pin)+len(g.Sources)+len(g.Limits) > 0 }

// OnBreach says what becomes of a call that breaks a guard.
type OnBreach string

// The choices for a breach. A guard that names none holds.
const (
	HoldBreach   OnBreach = "hold"
	RefuseBreach OnBreach = "refuse"
)

// Limit bounds how often a tool is called, or the sum of one of its arguments.
type Limit struct {
	Sum           string   `json:"sum,omitempty" maxLength:"512" doc:"The argument to add up. Absent: calls are counted."`
	Max           float64  `json:"max" minimum:"0" maximum:"1000000000000000" doc:"The highest total that is allowed."`
	By            []string `json:"by,omitempty" maxItems:"8" doc:"Keeps a total for each value of these arguments."`
	Per           Per      `json:"per,omitempty" enum:"job,session,subject,tenant,project" doc:"Whose calls share a total. job covers its subagents and retries. Default: subject."`
	WindowSeconds int      `json:"window_seconds,omitempty" minimum:"1" maximum:"315360000" doc:"How long a call counts. Absent: for ever."`
	OnBreach      OnBreach `json:"on_breach,omitempty" enum:"hold,refuse" doc:"Default: the tool's on_breach."`
}

// Per says whose calls share a total.
type Per string

// Who can share a total.
const (
	PerJob     Per = "job"
	PerSession Per = "session"
	PerSubject Per = "subject"
	PerTenant  Per = "tenant"
	PerProject Per = "project"
)

// Pinned is an argument that is filled in for the model.
type Pinned struct {
	Path  []string
	Value json.RawMessage
}

// Origin is the job at the top of a job's tree. Guards judge a subagent's calls as that job's own.
type Origin struct {
	Owner
	Root, Session uuid.UUID
	// FirstTry is Root or, if that is a retry, the job that failed first.
	FirstTry uuid.UUID
	Source   Source
	// Shared says that other jobs of the tree may make calls too.
	Shared bool
}

// OriginOf returns the origin of a job that runs under the plan.
func (p Plan) OriginOf(job Job) Origin {
	o := Origin{Owner: job.Owner(), Root: job.ID, Session: job.SessionID, Source: job.Source, Shared: p.Parent != nil || len(p.Agent.Subagents) > 0}
	if tree := p.Parent; tree != nil {
		// A subagent that release 0.2.0 started knows only its root's id.
		o.Root, o.Session, o.Source = tree.RootID, cmp.Or(tree.RootSession, o.Session), cmp.Or(tree.RootSource, o.Source)
	}
	o.FirstTry = cmp.Or(p.FirstTry, o.Root)
	return o
}
