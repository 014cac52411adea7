package store

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// ListRunningAs returns a page of the schedules or triggers whose run_as passes a filter.
func (d Documents[T]) ListRunningAs(ctx context.Context, project uuid.UUID, f core.RunAsFilter, p core.Paging) (core.Page[T], error) {
	for {
		w := inProject(project)
		equal(w, "subject", f.Subject)
		if f.TenantID != "" {
			// An older row has its tenant only in its sealed document, so it is read and then checked.
			w.and("(tenant_id = ? OR tenant_id IS NULL)", f.TenantID)
		}
		page, err := newestFirst(ctx, d.store.pool, "SELECT data FROM "+d.table, w, p, d.scan, func(doc T) uuid.UUID { return d.key(doc).id })
		page.Data = slices.DeleteFunc(page.Data, func(doc T) bool { return f.TenantID != "" && d.key(doc).tenant != f.TenantID })
		if len(page.Data) > 0 || page.NextCursor == nil {
			return page, err
		}
		p.Cursor = *page.NextCursor
	}
}

// DescribeRunningAs returns a page of schedules or triggers, each as describe shows it.
func DescribeRunningAs[T, V any](ctx context.Context, from Documents[T], caller core.Caller, f core.RunAsFilter, p core.Paging,
	describe func(context.Context, core.Caller, T) (V, error),
) (core.Page[V], error) {
	page, err := from.ListRunningAs(ctx, caller.ProjectID, f, p)
	shown := core.Page[V]{Data: make([]V, len(page.Data)), NextCursor: page.NextCursor, PrevCursor: page.PrevCursor}
	for i := 0; i < len(page.Data) && err == nil; i++ {
		shown.Data[i], err = describe(ctx, caller, page.Data[i])
	}
	return shown, err
}
