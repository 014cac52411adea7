package definitions

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/mcp"
)

// listTime is how long a draft waits for MCP servers to list their tools, in all.
const listTime = 1500 * time.Millisecond

// toolLists holds what MCP servers have answered a draft.
type toolLists struct {
	spent time.Duration
	// byServer has an entry for each server that has been asked. It is nil if no list came.
	byServer map[uuid.UUID]*[]core.Tool
}

// toolsOf returns a server's tools under their own names, if it lists them in time. A file's plan needs the other servers'
// lists too, so they are all asked at once. The draft's servers must be loaded.
func (d *draft) toolsOf(ctx context.Context, server core.MCPServer) (listed []core.Tool, reached bool) {
	if _, asked := d.lists.byServer[server.ID]; !asked {
		servers := []core.MCPServer{server}
		if d.fromFile {
			servers = append(servers, slices.DeleteFunc(d.servers.result(), holdsEveryTool)...)
		}
		d.askServers(ctx, servers)
	}
	list := d.lists.byServer[server.ID]
	return core.OrZero(list), list != nil
}

// askServers uses sessions of its own, so that no list is stale and a dry run leaves the sessions of running jobs alone.
// It does not ask a server whose definition is being refused.
func (d *draft) askServers(ctx context.Context, servers []core.MCPServer) {
	lists, began := &d.lists, time.Now()
	if lists.byServer == nil {
		lists.byServer = map[uuid.UUID]*[]core.Tool{}
	}
	for _, c := range d.servers.changes {
		if len(c.mistakes) > 0 && c.after != nil {
			lists.byServer[c.after.ID] = nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, listTime-lists.spent)
	defer cancel()
	pool := mcp.NewPool(d.service.Webhooks.HTTP())
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(parallelChecks)
	for _, server := range servers {
		mu.Lock()
		_, asked := lists.byServer[server.ID]
		if !asked {
			lists.byServer[server.ID] = nil
		}
		mu.Unlock()
		if asked || ctx.Err() != nil {
			continue
		}
		group.Go(func() error {
			if listed, err := pool.Tools(ctx, server); err == nil {
				mu.Lock()
				defer mu.Unlock()
				lists.byServer[server.ID] = &listed
			}
			return nil
		})
	}
	_ = group.Wait() // a server that fails has no list
	lists.spent += time.Since(began)
	go pool.Close()
}
