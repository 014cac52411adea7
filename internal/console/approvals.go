package console

import (
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
)

// approvalView is a held call, and the page that deciding it returns to.
type approvalView struct {
	core.Approval
	Back string
}

func approvalViews(approvals []core.Approval, back string) (views []approvalView) {
	for _, a := range approvals {
		views = append(views, approvalView{a, back})
	}
	return views
}

func (c *console) approvals(v *visit) error {
	page, err := c.service.Approvals(v.Context(), v.caller, v.paging())
	if err != nil {
		return err
	}
	return c.render(v, "approvals", "Approvals", listView[approvalView]{approvalViews(page.Data, Path+"/approvals"), v.pager(page.NextCursor)})
}

func (c *console) decide(v *visit) error {
	text, known := map[string]string{"approve": "Approved. The call goes ahead.", "deny": "Denied. The model is told so."}[v.field("decision")]
	if !known {
		return core.Invalidf("decision", "must be approve or deny")
	}
	decision := service.Decision{Approved: v.field("decision") == "approve", Note: v.text("note")}
	err := checkShape(decision)
	if err == nil {
		_, err = c.service.Decide(v.Context(), v.caller, v.id(), v.PathValue("call"), decision)
	}
	return c.done(v, within(v.field("back")), notice{Text: text}, err)
}
