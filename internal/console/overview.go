package console

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nightshift-agents/nightshift/internal/app/records"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// window is a stretch of time up to now.
type window struct {
	Key, Name string
	// step is the length of one column of a chart.
	length, step time.Duration
	layout       string
}

var windows = []window{
	{"1h", "Last hour", time.Hour, 2 * time.Minute, "15:04"},
	{"24h", "Last 24 hours", 24 * time.Hour, time.Hour, "15:04"},
	{"7d", "Last 7 days", 7 * 24 * time.Hour, 6 * time.Hour, "Mon 15:04"},
	{"30d", "Last 30 days", 30 * 24 * time.Hour, 24 * time.Hour, "2 Jan"},
}

func windowOf(key string) (window, error) {
	if i := slices.IndexFunc(windows, func(w window) bool { return w.Key == key }); i >= 0 {
		return windows[i], nil
	}
	return window{}, core.Invalidf("range", "must be 1h, 24h, 7d or 30d")
}

type overviewView struct {
	records.Overview
	Window  window
	Windows []window
	Failing []view.WebhookTool
	// Unused says that the project has never had a job.
	Unused        bool
	API           string
	CodeResearch  bool
	Charts        []chart
	Ended, Tokens int64
}

// topRows is how many agents the overview names.
const topRows = 8

func (c *console) overview(r *request) (err error) {
	data := overviewView{Windows: windows, API: c.app.PublicURL}
	if data.Window, err = windowOf(cmp.Or(r.field("range"), "24h")); err != nil {
		return err
	}
	if data.Overview, err = c.app.Records.Overview(r.Context(), r.caller, data.Window.length, data.Window.step); err != nil {
		return err
	}
	tools, err := c.allTools(r)
	if err != nil {
		return err
	}
	latest, err := c.app.Jobs.List(r.Context(), r.caller, core.JobFilter{}, core.Paging{Limit: 1})
	if err != nil {
		return err
	}
	data.CodeResearch = len(latest.Data) == 0 && c.app.Definitions.CheckBuiltin(r.Context(), r.caller, codeResearch) == nil
	data.Failing = slices.DeleteFunc(tools, func(t view.WebhookTool) bool { return t.FailingSince == nil })
	data.Unused, data.Agents = len(latest.Data) == 0, data.Agents[:min(len(data.Agents), topRows)]
	data.Ended, data.Tokens = data.Total.Completed+data.Total.Failed+data.Total.Cancelled, data.Total.InputTokens+data.Total.OutputTokens
	data.Charts = charts(data.Overview, data.Window)
	return c.render(r, "overview", "Overview", data)
}

func charts(o records.Overview, w window) []chart {
	var labels []string
	for i := range o.Slices {
		labels = append(labels, o.Since.Truncate(w.step).Add(time.Duration(i)*w.step).Format(w.layout))
	}
	labels[0] = o.Since.Format(w.layout)
	of := func(name, tone string, pick func(store.Tally) float64) series {
		s := series{Name: name, Tone: tone}
		for _, t := range o.Slices {
			s.values = append(s.values, pick(t))
		}
		return s
	}
	total, failed := o.Total, of("Failed", "bad", func(t store.Tally) float64 { return float64(t.Failed) })
	return []chart{
		bars("Jobs", fmt.Sprintf("%d jobs, of which %d completed and %d failed", total.Jobs, total.Completed, total.Failed), labels,
			of("Completed", "accent", func(t store.Tally) float64 { return float64(t.Completed) }), failed,
			of("Open or cancelled", "quiet", func(t store.Tally) float64 { return float64(t.Jobs - t.Completed - t.Failed) })),
		bars("Failures", fmt.Sprintf("%d jobs failed", total.Failed), labels, failed),
		lines("Latency", fmt.Sprintf("median %s, 95th percentile %s", duration(total.MedianMS), duration(total.P95MS)), labels,
			of("Median", "accent", func(t store.Tally) float64 { return t.MedianMS }),
			of("95th percentile", "teal", func(t store.Tally) float64 { return t.P95MS })),
		bars("Tokens", fmt.Sprintf("%d input and %d output tokens", total.InputTokens, total.OutputTokens), labels,
			of("Input", "accent", func(t store.Tally) float64 { return float64(t.InputTokens) }),
			of("Output", "teal", func(t store.Tally) float64 { return float64(t.OutputTokens) })),
	}
}
