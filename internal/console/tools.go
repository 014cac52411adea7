package console

import (
	"cmp"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// allTools returns every webhook tool, the failing ones first.
func (c *console) allTools(r *request) ([]view.WebhookTool, error) {
	tools, err := allPages(r, c.app.Definitions.Tools)
	rank := func(t view.WebhookTool) int {
		if t.FailingSince != nil {
			return 0
		}
		return 1
	}
	slices.SortFunc(tools, func(a, b view.WebhookTool) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name)) })
	return tools, err
}

type toolView struct {
	view.WebhookTool
	// Recent is its latest attempts, oldest first. Last is the newest, or nil.
	Recent []view.Delivery
	Last   *view.Delivery
	Failed int
	// Records says that the key may see deliveries. The fields above are empty without it.
	Records bool
}

func (c *console) toolView(r *request, t view.WebhookTool) (toolView, error) {
	if !r.caller.May(core.ReadRecords) {
		return toolView{WebhookTool: t}, nil
	}
	recent, err := c.app.Records.Deliveries(r.Context(), r.caller, core.ToolDelivery, core.DeliveryFilter{Name: t.Name}, core.Paging{Limit: 20})
	slices.Reverse(recent.Data)
	data := toolView{WebhookTool: t, Recent: recent.Data, Records: true}
	for _, d := range recent.Data {
		if data.Last = &d; d.Failed() {
			data.Failed++
		}
	}
	return data, err
}

func (c *console) tools(r *request) error {
	tools, err := c.allTools(r)
	if err != nil {
		return err
	}
	page, err := core.PageOf(tools, r.paging())
	if err != nil {
		return err
	}
	data := listView[toolView]{Items: make([]toolView, len(page.Data)), Pager: pagerOf(r, page)}
	for i, t := range page.Data {
		if data.Items[i], err = c.toolView(r, t); err != nil {
			return err
		}
	}
	servers, err := allPages(r, c.app.Definitions.MCPServers)
	if err != nil {
		return err
	}
	return c.render(r, "tools", "Tools", struct {
		listView[toolView]
		Servers []view.MCPServer
		// Unguarded holds those of every page.
		Unguarded []view.WebhookTool
	}{data, servers, slices.DeleteFunc(slices.Clone(tools), func(t view.WebhookTool) bool { return !t.Unguarded() })})
}

func (c *console) mcpServer(r *request) error {
	server, err := c.app.Definitions.MCPServer(r.Context(), r.caller, r.PathValue("name"))
	if err != nil {
		return err
	}
	return c.render(r, "mcp-server", server.Name, server)
}

func (c *console) tool(r *request) error {
	published, err := c.app.Definitions.Tool(r.Context(), r.caller, r.PathValue("name"))
	if err != nil {
		return err
	}
	data, err := c.toolView(r, published)
	if err != nil {
		return err
	}
	filter := core.DeliveryFilter{Name: published.Name, Failed: r.field("failed") == "true"}
	var page core.Page[view.Delivery]
	if data.Records {
		if page, err = c.app.Records.Deliveries(r.Context(), r.caller, core.ToolDelivery, filter, r.paging()); err != nil {
			return err
		}
	}
	return c.render(r, "tool", published.Name, struct {
		Tool       toolView
		OnlyFailed bool
		listView[view.Delivery]
	}{data, filter.Failed, listOf(r, page)})
}

func (c *console) rotateTool(r *request) error {
	var how definitions.Rotation
	if r.Form.Has("leaked") {
		how.OverlapSeconds = new(0)
	}
	name := r.PathValue("name")
	rotated, err := c.app.Definitions.RotateTool(r.Context(), r.caller, name, how)
	if err != nil {
		return err
	}
	fate := "The old one also signs until " + stamp(rotated.PreviousSecretUntil) + "."
	if how.OverlapSeconds != nil {
		fate = "All earlier secrets have stopped signing."
	}
	text := "Copy the new secret of " + name + " now: it is not shown again. " + fate
	return c.done(r, notice{Text: text, Secret: rotated.Secret})
}
