package definitions

import (
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// withdrawGrant applies a change of a schedule or a trigger to its open jobs. after is nil for a deletion.
func withdrawGrant[T interface{ Grantor() core.Grantor }](edit *store.Edit, id uuid.UUID, before T, after *T) {
	narrows, ends := false, core.GrantorDeleted
	if after != nil {
		narrows, ends = (*after).Grantor().Takes(before.Grantor())
	}
	if ends != nil {
		edit.WithdrawGrantor(id, *ends)
	} else if narrows {
		edit.NarrowGrantor(id)
	}
}

func withdrawTool(edit *store.Edit, id uuid.UUID, before core.WebhookTool, after *core.WebhookTool) {
	if after == nil || after.Name != before.Name {
		edit.RemoveTool(id, func(name string) bool { return name == before.Name })
	}
}

func withdrawServer(edit *store.Edit, id uuid.UUID, before core.MCPServer, after *core.MCPServer) {
	if after == nil || after.Name != before.Name {
		edit.RemoveTool(id, func(name string) bool { return tool.NamesServer(name, before) })
	}
}

// noteRenaming sets a definition's RenamedAt if it had a name, and gets another.
func noteRenaming(renamedAt *time.Time, from, to string) {
	if from != "" && from != to {
		*renamedAt = core.Now()
	}
}
