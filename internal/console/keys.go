package console

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// keyRoles starts with the role that can do the least harm to customers, which a new key's form offers first.
var keyRoles = []core.Credential{core.OperatorKey, core.DeployKey, core.AdminKey}

type keysView struct {
	listView[core.Key]
	Roles []core.Credential
	// Own is the key that the user is signed in with.
	Own uuid.UUID
}

func (c *console) keys(r *request) error {
	page, err := c.app.Access.Keys(r.Context(), r.caller, r.paging())
	if err != nil {
		return err
	}
	return c.render(r, "keys", "Keys", keysView{listOf(r, page), keyRoles, r.caller.KeyID})
}

func (c *console) createKey(r *request) error {
	asked := access.KeyRequest{Name: r.field("name"), Role: core.Credential(r.field("role"))}
	if err := validate(asked); err != nil {
		return err
	}
	key, err := c.app.Access.CreateKey(r.Context(), r.caller, asked)
	if err != nil {
		return err
	}
	return c.doneAt(r, c.url("keys"), notice{Text: fmt.Sprintf("The %s key was created. Copy it now: it is not shown again.", key.Role), Secret: key.Value})
}

func (c *console) revokeKey(r *request) error {
	key, err := c.app.Access.Key(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	if key.ID == r.caller.KeyID {
		return core.Errorf(core.Conflict, "you are signed in with this key: sign in with another admin key to revoke it")
	}
	if err := c.app.Access.RevokeKey(r.Context(), r.caller, key.ID); err != nil {
		return err
	}
	return c.done(r, notice{Text: fmt.Sprintf("The key %s… was revoked.", key.Prefix)})
}
