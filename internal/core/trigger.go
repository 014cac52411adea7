package core

import (
	"time"

	"github.com/google/uuid"
)

// TriggerSpec is what can be changed on a trigger.
type TriggerSpec struct {
	JobTemplate
	EventRules
	RatePerMinute int `json:"rate_limit_per_minute,omitempty" minimum:"1" maximum:"100000" doc:"How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300."`
}

// Trigger starts a job when its URL is posted to.
type Trigger struct {
	ID uuid.UUID `json:"id"`
	TriggerSpec
	Signature string `json:"signature"`
	// URL is part of the stored form, and always empty. view.OfTrigger builds the real one from Keys.Path.
	URL       string    `json:"url"`
	CreatedAt time.Time `json:"created_at"`
	// RulesVersion rises with each change to the rules that take a subject or a tenant from an event.
	RulesVersion int `json:"rules_version,omitempty"`

	Keys TriggerKeys `json:"-"`
}

// TriggerKeys holds the random part of a trigger's URL and the secret that its sender signs with.
type TriggerKeys struct {
	Path   string `json:"path"`
	Secret string `json:"secret"`
}
