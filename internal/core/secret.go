package core

import (
	"crypto/rand"
	"encoding/base64"
	"time"
)

// DefaultOverlap is how long a rotated secret keeps signing.
const DefaultOverlap = 24 * time.Hour

// MaxLiveSecrets keeps the signature headers within what servers accept.
const MaxLiveSecrets = 16

// Secret signs until its end. The current secret has none.
type Secret struct {
	Value string    `json:"value"`
	Until time.Time `json:"until,omitzero"`
}

// Secrets lists the current secret first, then those in their overlap.
type Secrets []Secret

// NewSecret returns a secret that the Standard Webhooks libraries take as it is.
func NewSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // never fails
	return "whsec_" + base64.StdEncoding.EncodeToString(key)
}

// Live returns the values that sign at the given time, newest first.
func (s Secrets) Live(now time.Time) []string {
	var values []string
	for _, secret := range s {
		if secret.liveAt(now) {
			values = append(values, secret.Value)
		}
	}
	return values
}

// Rotate puts next in front. Earlier overlaps keep their end, unless overlap is zero, which ends them all.
func (s Secrets) Rotate(next string, now time.Time, overlap time.Duration) (Secrets, error) {
	rotated := Secrets{{Value: next}}
	if overlap == 0 {
		return rotated, nil
	}
	for _, secret := range s {
		if secret.Until.IsZero() {
			secret.Until = now.Add(overlap)
		}
		if secret.liveAt(now) {
			rotated = append(rotated, secret)
		}
	}
	if len(rotated) > MaxLiveSecrets {
		return nil, Errorf(Conflict, `%d secrets are still live: wait for one to end, or end them all with {"overlap_seconds": 0}`, MaxLiveSecrets)
	}
	return rotated, nil
}

func (s Secret) liveAt(now time.Time) bool { return s.Until.IsZero() || now.Before(s.Until) }
