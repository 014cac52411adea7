package guard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/shopspring/decimal"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxTotals is how many of a limit's totals one call may count toward, if the arguments under by are lists.
const maxTotals = 256

// rule is a limit with what tells its totals from those of the tool's other limits.
type rule struct {
	core.Limit
	max decimal.Decimal
	// name does not include the limit's max or window, so that changing those keeps the totals.
	name string
	// implied says that the limit comes from approval_when.
	implied bool
}

func (j *judgement) checkLimits() {
	limits := j.tool.Guards.Limits
	if len(limits) == 0 {
		for _, r := range j.impliedLimits() {
			j.checkLimit(r, Hold, j.tool.Approver)
		}
	}
	names := make([]string, len(limits))
	for i, l := range limits {
		names[i] = fmt.Sprintf("%q %q %s", l.Sum, l.By, cmp.Or(l.Per, core.PerSubject))
	}
	for i, limit := range limits {
		r := rule{Limit: limit, max: decimal.NewFromFloat(limit.Max), name: names[i]}
		// Of the limits that differ only in their max or window, each has totals of its own.
		for k, other := range limits {
			if names[k] == names[i] && cmp.Or(cmp.Compare(span(other), span(limit)), i-k) > 0 {
				r.name += "+"
			}
		}
		j.checkLimit(r, j.onBreach(limit.OnBreach), core.ProjectApproves)
	}
}

func span(l core.Limit) int { return cmp.Or(l.WindowSeconds, math.MaxInt) }

func (j *judgement) checkLimit(r rule, action Action, approver core.Approver) {
	r.Per = cmp.Or(r.Per, core.PerSubject)
	amount, fault := j.amount(r)
	groups := j.groups(r.By)
	if len(groups) > maxTotals {
		fault = fmt.Sprintf("The call has more than %d values of %s.", maxTotals, strings.Join(r.By, " and "))
	}
	if fault != "" {
		j.needs(action, approver, fault)
		return
	}
	charge, whose := core.Charge{Amount: amount, At: j.Now, Window: time.Duration(r.WindowSeconds) * time.Second}, j.Project
	var tenant, subject string
	switch r.Per {
	case core.PerJob:
		charge.Session, whose = j.Session, j.FirstTry
	case core.PerSession:
		charge.Session, whose = j.Session, j.Session
	case core.PerSubject:
		tenant, subject = j.Tenant, j.Subject
	case core.PerTenant:
		tenant = j.Tenant
	}
	// A webhook tool keeps its totals if it is renamed. The tools of an MCP server share its id.
	tool := j.tool.ID.String()
	if j.tool.Kind == core.KindMCP {
		_, own, _ := strings.Cut(j.tool.Name, "__")
		tool += own
	}
	for _, group := range groups {
		charge.Key = keyOf(whose, "limit", tenant, subject, tool, r.name, group)
		j.Charges = append(j.Charges, charge)
		j.require(core.Check{Charge: charge, Max: r.max}, action, approver, func(e core.Excess) string { return r.explain(e.Sum.Add(amount)) })
	}
}

// amount returns what a call adds to a limit's total, or why that cannot be told.
func (j *judgement) amount(r rule) (sum decimal.Decimal, fault string) {
	if r.Sum == "" {
		return one, ""
	}
	// Under a *, each item must have the amount.
	path := pathOf(r.Sum)
	values, items := j.find(path), path
	for len(items) > 0 && items[len(items)-1] != core.AnyItem {
		items = items[:len(items)-1]
	}
	if len(values) < max(len(j.find(items)), 1) {
		return sum, fmt.Sprintf("The call has no %s, which a limit adds up.", r.Sum)
	}
	for _, value := range values {
		number, ok := numberOf(value)
		if !ok || number.IsNegative() {
			return sum, fmt.Sprintf("A limit adds up %s, and %s is not a number of 0 or more.", r.Sum, core.Cut(value.Raw, quotedValue))
		}
		sum = sum.Add(number)
	}
	return sum, ""
}

// groups returns each combination of a call's values of some arguments. A change of case or a space around a value makes no new one.
func (j *judgement) groups(by []string) []string {
	groups := []string{""}
	for _, name := range by {
		var values, longer []string
		for _, value := range j.argument(name) {
			values = append(values, strings.ToLower(strings.TrimSpace(textOf(value))))
		}
		if slices.Sort(values); len(values) == 0 {
			values = []string{""}
		}
		for _, value := range slices.Compact(values) {
			for _, group := range groups {
				if longer = append(longer, group+strconv.Quote(value)); len(longer) > maxTotals {
					return longer
				}
			}
		}
		groups = longer
	}
	return groups
}

// explain says which limit a call would pass. An end-user may read it, so it gives no total that includes other people's calls.
func (r rule) explain(total decimal.Decimal) string {
	limit := strconv.FormatFloat(r.Max, 'f', -1, 64)
	if r.implied {
		return fmt.Sprintf("With this call, the subject's %s in 24 hours comes to %s, and the tool's approval_when sets the bound at %s.", r.Sum, total, limit)
	}
	text := "The call would pass the limit of " + limit + " for " + cmp.Or(r.Sum, "calls") + " per " + strings.Join(append([]string{string(r.Per)}, r.By...), " and ")
	if r.WindowSeconds > 0 {
		text += " in " + Spell(r.WindowSeconds)
	}
	if r.Per != core.PerTenant && r.Per != core.PerProject {
		text += ", with a total of " + total.String()
	}
	return text + "."
}

// Spell writes a window in the largest unit that divides it. One day is "24 hours", since a window is not a calendar's day.
func Spell(seconds int) string {
	n, unit := seconds, "second"
	for _, larger := range []struct {
		name           string
		seconds, above int
	}{{"minute", 60, 0}, {"hour", 3600, 0}, {"day", 86400, 86400}} {
		if seconds%larger.seconds == 0 && seconds > larger.above {
			n, unit = seconds/larger.seconds, larger.name
		}
	}
	return english.Plural(n, unit, "")
}
