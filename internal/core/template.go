package core

// JobTemplate is the job that a schedule or a trigger starts.
type JobTemplate struct {
	Name             string   `json:"name,omitempty" maxLength:"200"`
	Agent            string   `json:"agent" minLength:"1" maxLength:"64"`
	Query            string   `json:"query" minLength:"1"`
	Inputs           Object   `json:"inputs,omitempty" doc:"The agent's own inputs."`
	RunAs            Grant    `json:"run_as"`
	RequiredTools    []string `json:"required_tools,omitempty" maxItems:"512" doc:"A run that cannot reach one of these fails at once."`
	CallbackURL      string   `json:"callback_url,omitempty" minLength:"1" maxLength:"2048"`
	CallbackSecret   string   `json:"callback_secret,omitempty" minLength:"8" maxLength:"128" writeOnly:"true"`
	Metadata         Object   `json:"metadata,omitempty"`
	VisibleToSubject bool     `json:"visible_to_subject,omitempty" doc:"Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body."`
	// Signed says that the job is that of a signed event.
	Signed bool `json:"-"`
}
