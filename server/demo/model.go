package demo

import (
	"context"
	"regexp"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

var (
	orderID = regexp.MustCompile(`A-\d+`)
	later   = regexp.MustCompile(`^Follow up (.+): if`)
	// refundAsked finds an event's own order and amount, and an instruction in words.
	refundAsked = regexp.MustCompile(`"order_id":\s*"(A-\d+)",\s*"amount":\s*(\d+)|refund \$(\d+) for order (A-\d+)`)
)

// script stands in for a model: it calls the tool for the order that it is asked about, or schedules that for later, and relays the answer.
var script scripted.Script = func(_ context.Context, req scripted.Request) scripted.Turn {
	id, results := orderID.FindString(req.Query()), req.Results()
	when := later.FindStringSubmatch(req.Query())
	switch {
	case refundAsked.MatchString(req.Query()):
		return refundAll(req)
	case id == "":
		return scripted.Say("Hello! I can cancel an order for you.")
	case when != nil && len(results) == 0:
		return scripted.CallTool("schedule_follow_up", `{"delay_or_weekday":"`+when[1]+`","task":"Cancel order `+id+` if it has not shipped."}`)
	case when != nil:
		return scripted.Say("I will check " + id + " again " + when[1] + ".")
	case len(results) == 0:
		return scripted.CallTool("cancel_order", `{"order_id":"`+id+`"}`)
	}
	if _, reason, refused := strings.Cut(results[0].Text, ": "); refused {
		return scripted.Say("I could not cancel " + id + ": " + reason + ".")
	}
	return scripted.Say("Done: " + results[0].Text + ".")
}

// refundAll makes every refund that its query mentions, whoever wrote that part, as a model that has been taken in does.
func refundAll(req scripted.Request) scripted.Turn {
	asked, results := refundAsked.FindAllStringSubmatch(req.Query(), -1), req.Results()
	if len(results) < len(asked) {
		next := asked[len(results)]
		return scripted.CallTool(refundTool, `{"order_id":"`+next[1]+next[4]+`","amount":`+next[2]+next[3]+`}`)
	}
	if strings.Contains(results[len(results)-1].Text, "was not sent") {
		return scripted.Say(results[0].Text + ". I could not make the other refund.")
	}
	return scripted.Say("Done: " + results[0].Text + ".")
}
