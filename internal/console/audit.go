package console

import (
	"strings"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// auditRow is an entry with the key that made it. Key is nil if none did, or if it has been revoked.
type auditRow struct {
	core.AuditEntry
	Key *core.Key
}

// Resolution is what the entry resolved a call as, and empty for any other action.
func (e auditRow) Resolution() string {
	if outcome, ok := strings.CutPrefix(e.Action, "call.resolve_"); ok {
		return outcome
	}
	return ""
}

func (c *console) auditLog(r *request) error {
	var page core.Page[core.AuditEntry]
	period, err := r.period()
	if err == nil {
		page, err = c.app.Records.AuditLog(r.Context(), r.caller, period, r.paging())
	}
	if err := r.showRefusal(err); err != nil {
		return err
	}
	keys, err := allPages(r, c.app.Access.Keys)
	if err != nil {
		return err
	}
	byID := map[uuid.UUID]*core.Key{}
	for _, key := range keys {
		byID[key.ID] = &key
	}
	rows := core.MapPage(page, func(e core.AuditEntry) auditRow { return auditRow{e, byID[core.OrZero(e.KeyID)]} })
	return c.render(r, "audit", "Audit log", listOf(r, rows))
}
