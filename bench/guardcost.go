package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// refundJob has enough calls that the cost of a job is mostly theirs.
var refundJob = task{tools: 20}

const refunded = `{"status":"refunded"}`

// refundTool is a tool with some guards, whose handler is at a path of the peers.
func (l *lab) refundTool(path string, guards harness.M) harness.M {
	refund := harness.M{"name": "refund", "url": l.server.URL + path, "timeout_seconds": 600, "parameters": core.Object(`{"type":"object",
		"properties":{"customer_id":{"type":"string"},"order_id":{"type":"string"},"amount":{"type":"number"}},"required":["customer_id","order_id","amount"]}`)}
	maps.Copy(refund, guards)
	return refund
}

// guardCost races jobs that list a customer's orders and refund each: with no guard, with the guards that docs/guards.md opens with,
// and with those but one total of amounts for the whole project. No call breaks a guard.
func guardCost(l *lab) ([]row, error) {
	var orders atomic.Int64
	l.mux.HandleFunc("/cost/list", func(w http.ResponseWriter, _ *http.Request) {
		list := make([]string, refundJob.tools)
		for i := range list {
			list[i] = fmt.Sprintf(`{"id":"A-%d","total":19.9}`, orders.Add(1))
		}
		_, _ = io.WriteString(w, "["+strings.Join(list, ",")+"]")
	})
	l.mux.HandleFunc("/cost/refund", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, refunded) })
	l.mux.Handle("/cost/v1/", scripted.Script(refundEachOrder))
	in, err := l.install(false, map[string]string{"OPENAI_BASE_URL": l.server.URL + "/cost/v1"})
	if err != nil {
		return nil, err
	}
	var contestants []contestant
	for _, per := range []core.Per{"", core.PerSubject, core.PerProject} {
		c, err := l.refunder(in, per)
		if err != nil {
			return nil, err
		}
		contestants = append(contestants, c)
	}
	got, err := l.race(refundJob, contestants...)
	if err != nil {
		return nil, err
	}
	// The model and the handler do the same work for all three, and would only make the difference look smaller.
	spent := func(r result) float64 { return r.processorTime() - r.processor[peersAndClients] }
	const target = 0.87 // 15% more
	var rows []row
	for i, c := range contestants[1:] {
		rows = append(rows,
			more("jobs_"+c.name, got[i+1].perSecond, got[0].perSecond, "jobs/s", "no guards", target),
			less("processor_"+c.name, spent(got[i+1]), spent(got[0]), "ms a job", "no guards", target))
	}
	return rows, nil
}

// refunder is a project whose customers take turns to submit. Its refunds are added up per somebody, or are not guarded.
func (l *lab) refunder(in *installation, per core.Per) (contestant, error) {
	c, guards := in.contestant, harness.M{}
	if c.name = "unguarded"; per != "" {
		c.name, guards = "guarded_per_"+string(per), harness.M{
			"pin":     harness.M{"customer_id": "subject"},
			"sources": harness.M{"order_id": []string{"request", "trigger:/order_id", "list_orders:/*/id"}},
			"limits": []harness.M{
				{"sum": "amount", "max": 1e12, "per": per, "window_seconds": 86400},
				{"max": 1, "by": []string{"order_id"}, "per": "tenant", "window_seconds": 2592000},
			},
			"on_breach": "refuse",
		}
	}
	account, err := in.site.Account(in.User.URL, harness.M{"instructions": instructions, "model": modelName, "max_steps": 200},
		harness.M{"name": "list_orders", "url": l.server.URL + "/cost/list", "idempotent": true}, l.refundTool("/cost/refund", guards))
	if err != nil {
		return c, err
	}
	customers := make([]contestant, 4*clients)
	for i := range customers {
		user, err := account.As(fmt.Sprint("customer-", i))
		if err != nil {
			return c, err
		}
		customers[i] = l.rest(c.name, user, nil)
	}
	var turn atomic.Int64
	c.submit = func(t task) (ticket, error) { return customers[int(turn.Add(1))%len(customers)].submit(t) }
	return c, nil
}

// refundEachOrder is a model that gives its task's answer only if every refund was sent.
func refundEachOrder(_ context.Context, req scripted.Request) scripted.Turn {
	var t task
	_, _ = fmt.Sscanf(req.Query(), queryFormat, &t.tools, &t.think)
	results := req.Results()
	switch done := len(results) - 1; {
	case done < 0:
		return scripted.CallTool("list_orders", "{}")
	case done > 0 && results[done].Text != refunded:
		return scripted.Say("A refund failed: " + results[done].Text)
	case done < t.tools:
		id := gjson.Get(results[0].Text, fmt.Sprint(done, ".id")).Raw
		return scripted.CallTool("refund", `{"customer_id":"customer-1","order_id":`+id+`,"amount":19.9}`)
	}
	return scripted.Say(t.answer())
}
