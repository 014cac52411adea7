package core

import "slices"

// Unguarded reports a webhook tool that has a side effect, and neither a guard nor an approval to stop a call.
func (t WebhookToolSpec) Unguarded() bool {
	return unguarded(t.Idempotent, t.RequiresApproval, t.Guards)
}

// Unguarded reports the same of a tool that the server has listed, under the server's own name for it.
func (m MCPServer) Unguarded(listed Tool) bool {
	held := m.Approval.RequiresApproval && !slices.Contains(m.Approval.ApprovalExcept, listed.Name)
	return unguarded(listed.Repeatable, held, m.Tools[listed.Name])
}

func unguarded(idempotent, held bool, g Guards) bool { return !idempotent && !held && !g.Any() }
