package definitions

import (
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Rotation says how a secret is replaced.
type Rotation struct {
	OverlapSeconds *int `json:"overlap_seconds,omitempty" minimum:"0" maximum:"2592000" doc:"How long the old secret keeps signing. Default: 24 hours. 0 ends all earlier secrets at once."`
}

// Rotated is a new secret, which is shown this once.
type Rotated struct {
	Secret              string    `json:"secret"`
	PreviousSecretUntil time.Time `json:"previousSecretUntil" doc:"Until then, requests are signed with the previous secret too."`
}

func (r Rotation) apply(secrets *core.Secrets) (rotated Rotated, err error) {
	now, overlap := core.Now(), core.DefaultOverlap
	if r.OverlapSeconds != nil {
		overlap = time.Duration(*r.OverlapSeconds) * time.Second
	}
	rotated = Rotated{Secret: core.NewSecret(), PreviousSecretUntil: now.Add(overlap)}
	*secrets, err = secrets.Rotate(rotated.Secret, now, overlap)
	return rotated, err
}
