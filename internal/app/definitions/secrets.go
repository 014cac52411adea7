package definitions

import (
	"cmp"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// shortestSecret is the least that a signing secret of a project's own choosing may have, in bytes.
const shortestSecret = 16

// keptSecret returns the secret that a definition gives, or the stored one if it asks for that.
func keptSecret(field, given, stored string) (string, error) {
	if given != spec.Stored {
		return given, nil
	}
	if stored == "" {
		return "", nothingStored(field)
	}
	return stored, nil
}

func nothingStored(field string) error {
	return core.Invalidf(field, "has no stored value to keep: give the secret, in a file as {env: NAME}")
}

// currentSecret returns the newest of some signing secrets, or "".
func currentSecret(secrets core.Secrets) string {
	if len(secrets) == 0 {
		return ""
	}
	return secrets[0].Value
}

// setSigningSecret makes given the secret that signs a tool's calls or a project's events. If none is given, it keeps the
// stored one, or generates the first.
func setSigningSecret(caller core.Caller, secrets *core.Secrets, given string) error {
	if given == "" || given == spec.Stored {
		if len(*secrets) == 0 {
			*secrets = core.Secrets{{Value: core.NewSecret()}}
		}
		return nil
	}
	switch {
	case !caller.May(core.ActAsUsers):
		return &core.Error{Kind: core.Forbidden, Field: "secret", Message: "can be given only with " + core.ActAsUsers.Holders() + ": leave it out, and the stored one is kept"}
	case given == currentSecret(*secrets):
		return nil
	case len(given) < shortestSecret:
		return core.Invalidf("secret", "must have at least %d characters: make one with openssl rand -hex 32", shortestSecret)
	case slices.ContainsFunc(*secrets, func(old core.Secret) bool { return old.Value == given }):
		// A deploy that still has the old value must not undo a rotation.
		return core.Invalidf("secret", "has been rotated out: give the current one, or a new one")
	}
	rotated, err := secrets.Rotate(given, core.Now(), core.DefaultOverlap)
	if err = cmp.Or(webhook.CheckSecret("standard", given), err); err == nil {
		*secrets = rotated
	}
	return err
}
