package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/shopspring/decimal"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// allTime is the range that has no start.
var allTime = window{Key: "all", Name: "All time"}

// agentReport sums the jobs of each agent, or of each version of one. It is nil for a key that may not read usage.
type agentReport struct {
	Window window
	rows   []core.UsageRow
	// jobs is the address of the list of jobs, and page that of the page which shows the report.
	jobs string
	page url.URL
}

// agentReport covers the query's range, or else the usual one. With a name it reports on that agent's versions.
func (c *console) agentReport(r *request, name, usualRange string) (_ *agentReport, err error) {
	if !r.caller.May(core.ReadRecords) {
		return nil, nil
	}
	report, query := &agentReport{Window: allTime, jobs: c.url("jobs"), page: *r.URL}, core.UsageQuery{GroupBy: []string{"agent"}}
	if name != "" {
		query = core.UsageQuery{Agent: name, GroupBy: []string{"agent_version"}}
	}
	if key := cmp.Or(r.field("range"), usualRange); key != allTime.Key {
		if report.Window, err = windowOf(key); err != nil {
			return nil, err
		}
		query.Since = time.Now().Add(-report.Window.length)
	}
	usage, err := c.app.Records.Usage(r.Context(), r.caller, query)
	report.rows = usage.Data
	return report, err
}

// Windows lists the ranges to choose from.
func (*agentReport) Windows() []window { return append(slices.Clip(windows), allTime) }

// Over returns the address of the same page for another range.
func (a *agentReport) Over(w window) string {
	query := a.page.Query()
	query.Set("range", w.Key)
	return withQuery(a.page.EscapedPath(), query)
}

// Of returns the figures of one version of an agent. Version 0 stands for the jobs that the report gives no version.
func (a *agentReport) Of(name string, version int) (f agentFigures) {
	if a == nil {
		return f
	}
	query := url.Values{"agent": {name}}
	if version != 0 {
		query.Set("agent_version", strconv.Itoa(version))
	}
	if a.Window != allTime {
		query.Set("range", a.Window.Key)
	}
	for _, row := range a.rows {
		if core.OrZero(row.Agent) == name && core.OrZero(row.AgentVersion) == version {
			f.UsageRow = row
		}
	}
	f.JobsURL = withQuery(a.jobs, query)
	return f
}

// agentFigures is one row of a report, with the address of the jobs that it counts.
type agentFigures struct {
	core.UsageRow
	JobsURL string
}

// Failures is the failure rate, or a dash if no job has completed or failed.
func (f agentFigures) Failures() string {
	if f.FailureRate == nil {
		return "–"
	}
	return percent(f.Failed, f.Completed+f.Failed)
}

// TokensPerJob compares versions that ran different numbers of jobs.
func (f agentFigures) TokensPerJob() int64 { return f.TotalTokens / max(f.Jobs, 1) }

// CostPerJob is nil unless every job has a whole cost.
func (f agentFigures) CostPerJob() *core.Money {
	if f.Cost == nil || f.Jobs == 0 || f.UnpricedTokens > 0 {
		return nil
	}
	return &core.Money{Decimal: f.Cost.Div(decimal.NewFromInt(f.Jobs))}
}
