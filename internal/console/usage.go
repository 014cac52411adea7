package console

import (
	"cmp"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// usageRowsShown is how many groups the page lists. The totals cover all of them.
const usageRowsShown = 200

// groupings are the choices of what to group usage by, as the API's group_by writes them.
var groupings = []string{"tenant,model", "tenant", "model", "agent", "subject,tenant", "day"}

type usageView struct {
	Total core.UsageRow
	Rows  []core.UsageRow
	// Omitted counts the groups past usageRowsShown.
	Omitted   int
	By        map[string]bool
	Grouping  string
	Groupings []string
	From      string
}

func (c *console) usage(r *request) error {
	// The report covers this month unless the filter has been sent.
	if !r.Form.Has("from") {
		r.Form.Set("from", time.Now().UTC().Format("2006-01")+"-01")
	}
	data := usageView{Groupings: groupings, From: r.field("from"), By: map[string]bool{}}
	if err := r.showRefusal(c.sumUsage(r, &data)); err != nil {
		return err
	}
	return c.render(r, "usage", "Usage", data)
}

func (c *console) sumUsage(r *request, into *usageView) error {
	grouping, err := oneOf(r, "group_by", groupings)
	if err != nil {
		return err
	}
	q := core.UsageQuery{TenantID: r.field("tenant_id"), Subject: r.field("subject")}
	if q.Period, err = r.period(); err != nil {
		return err
	}
	// A job that used two models counts under both, so the groups do not add up to the total.
	total, err := c.app.Records.Usage(r.Context(), r.caller, q)
	if err != nil || len(total.Data) == 0 {
		into.Grouping = grouping
		return err
	}
	into.Total, into.Grouping = total.Data[0], cmp.Or(grouping, groupings[0])
	q.GroupBy = strings.Split(into.Grouping, ",")
	for _, column := range q.GroupBy {
		into.By[column] = true
	}
	groups, err := c.app.Records.Usage(r.Context(), r.caller, q)
	into.Rows, into.Omitted = groups.Data[:min(len(groups.Data), usageRowsShown)], max(len(groups.Data)-usageRowsShown, 0)
	return err
}
