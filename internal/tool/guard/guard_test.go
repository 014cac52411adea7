package guard

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func toolWith(t *testing.T, definition string) *core.Tool {
	var spec core.WebhookToolSpec
	require.NoError(t, json.Unmarshal([]byte(definition), &spec))
	require.NoError(t, Check(spec.Guards, spec.Parameters))
	spec.Name, spec.RequiresApproval = "pay", spec.RequiresApproval || spec.ApprovalWhen != nil
	return new(spec.Apply(core.Tool{ToolSpec: spec.ToolSpec, Kind: core.KindWebhook, Guards: spec.Guards}))
}

var actionNames = map[Action]string{Send: "send", Hold: "hold", Refuse: "refuse", Withhold: "withhold"}

// decideAll decides calls in turn, as the loop and the store do, and lists what became of them.
func decideAll(tool *core.Tool, run Run, totals core.Totals, approval *core.Step, calls ...string) string {
	var actions []string
	for _, arguments := range calls {
		call := core.Call{Name: tool.Name, Arguments: arguments}
		run.Exceeded = nil
		v := Decide(tool, call, approval, run)
		if run.Exceeded = totals.Book(v.Checks, nil); run.Exceeded != nil {
			v = Decide(tool, call, approval, run)
		}
		if v.Action == Send {
			totals.Book(nil, v.Charges)
		}
		actions = append(actions, actionNames[v.Action])
	}
	return strings.Join(actions, " ")
}

func TestAValueMustStandWholeInTheRequest(t *testing.T) {
	t.Parallel()
	for text, cases := range map[string]map[string]bool{
		"Refund A-10, please":           {"A-10": true, "A-1": false, "10": false, "A": false, "": false, " ": false},
		"(a-1).":                        {"A-1": true},
		"A-1-2 or A-1":                  {"A-1": true, "A-1-": false},
		"mail jim.bob@x.co.uk.":         {"jim.bob@x.co.uk": true, "bob@x.co.uk": false, "jim.bob@x.co": false, "x.co.uk": false},
		"o'brien@x.com and Bob's":       {"brien@x.com": false, "o'brien@x.com": true, "Bob": true},
		"pay 1,000.50 at 10:30 for #77": {"1": false, "000.50": false, "1,000": false, "30": false, "77": true},
		"ids:A-1,A-2; order=B-3":        {"A-1": true, "A-2": true, "B-3": true},
		"请取消订单A-1001谢谢":                 {"A-1001": true, "A-100": false, "订单": false},
		"kim@x.co, Zoë":                 {"\u212aim@x.co": false, "Zo": false, "Zoë": true},
		"see x.co/a/b":                  {"x.co/a": false, "x.co/a/b": true},
	} {
		for phrase, want := range cases {
			assert.Equal(t, want, standsIn(lowerASCII(text), lowerASCII(phrase)), "%q in %q", phrase, text)
		}
	}
}

func TestNoPartOfAnIDStandsForIt(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		id := ""
		for range 1 + random.IntN(4) {
			id += fmt.Sprintf("%x%c", random.IntN(300), "-.@_/"[random.IntN(5)])
		}
		id += "z"
		from := random.IntN(len(id))
		part := id[from : from+1+random.IntN(len(id)-from)]
		require.Equal(t, part == id, standsIn("« "+id+" »", part), "%q in %q", part, id)
	}
}

func TestSources(t *testing.T) {
	t.Parallel()
	tool := toolWith(t, `{"sources":{"to":["request","context.boss","trigger:/from","orders:/*/id"],"/items/*/sku":["request"]}}`)
	reply := func(tool string, kind core.ToolKind, text string, failed bool) core.Step {
		step := core.Call{Name: tool, Keep: [][]string{{"*", "id"}}}.Returned(text, failed)
		step.ToolKind = kind
		return step
	}
	run := Run{Context: core.Object(`{"boss":"ann","other":"eve"}`), Event: core.Object(`{"from":"sam","text":"eve"}`), Evidence: []core.Step{
		{Kind: core.Accepted, Request: &core.Request{Query: "pay bob 19.90", Inputs: core.Object(`{"cc":["cat"]}`), Untrusted: "eve"}},
		reply("orders", core.KindWebhook, `[{"id":"A-1","note":"eve"},{"id":7},{"pad":"`+strings.Repeat("x", 30_000)+`"},{"id":"A-9"}]`, false),
		reply("orders", core.KindWebhook, `[{"id":"failed"}]`, true),
		reply("orders", core.KindWebhook, `[{"id":"cut"},{"id`, false),
		reply("orders", core.KindClient, `[{"id":"client"}]`, false),
		reply("mail", core.KindWebhook, `[{"id":"other"}]`, false),
	}}
	for want, calls := range map[string][]string{
		"send": {`{}`, `{"to":null}`, `{"to":[]}`, `{"to":"Bob"}`, `{"to":19.9}`, `{"to":["cat","ann","sam","A-1","A-9","7",7.0]}`, `{"items":[{"sku":"bob"}]}`},
		"hold": {
			`{"to":"eve"}`, `{"to":["bob",["eve"]]}`, `{"to":"bob","TO":"eve"}`, `{"to":""}`, `{"to":{"name":"bob"}}`, `{"to":"failed"}`, `{"to":"cut"}`,
			`{"to":"client"}`, `{"to":"other"}`, `{"to":"a-1"}`, `{"items":[{"sku":"bob"},{"sku":"ann"}]}`,
		},
	} {
		for _, call := range calls {
			assert.Equal(t, want, decideAll(tool, run, core.Totals{}, nil, call), call)
		}
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	const over100 = `{"properties":{"n":{"exclusiveMinimum":100}}}`
	// Calls are separated by spaces.
	for _, c := range []struct{ tool, calls, want string }{
		{`{"limits":[{"sum":"n","max":100}]}`, `{"n":60} {"n":41} {"n":40} {"n":0}`, "send hold send send"},
		{`{"limits":[{"sum":"n","max":100}]}`, `{"n":-1} {} {"n":"5"} {"n":null} {"n":1,"N":100} {"n":[1]}`, "hold hold hold hold hold hold"},
		{`{"limits":[{"sum":"/l/*/n","max":10}],"on_breach":"refuse"}`, `{"l":[{"n":6},{"n":5}]} {"l":[{"n":1},{}]} {"l":[{"n":6}]}`, "refuse refuse send"},
		{`{"limits":[{"max":1,"by":["id"],"on_breach":"refuse"}]}`, `{"id":"A"} {"id":"a\u0020"} {"id":["B","A"]} {"id":1} {"id":"1"} {} {}`, "send refuse refuse send refuse send refuse"},
		{`{"limits":[{"max":5,"window_seconds":60},{"max":2,"window_seconds":9},{"max":3,"window_seconds":9}]}`, `{} {} {}`, "send send hold"},
		{`{"approval_when":` + over100 + `}`, `{"n":99} {"n":99} {"n":1} {"n":-5}`, "send hold send hold"},
		{`{"approval_when":` + over100 + `,"limits":[{"max":9}]}`, `{"n":99} {"n":99} {"n":101}`, "send send hold"},
		{`{"approval_when":{"properties":{"n":{"minimum":100}},"required":["n"]}}`, `{"n":50} {"n":50} {"n":49.99} {}`, "send hold send send"},
		{`{"approval_when":{"not":{"properties":{"n":{"maximum":100}}}}}`, `{"n":100} {"n":1}`, "send hold"},
		{`{"approval_when":{"$ref":"#/$defs/big","$defs":{"big":` + over100 + `}}}`, `{"n":100} {"n":1}`, "send hold"},
		{
			`{"approval_when":{"anyOf":[{"properties":{"n":{"minimum":100},"in":{"const":"USD"}}},{"properties":{"n":{"minimum":15000},"in":{"const":"JPY"}}}]}}`,
			`{"n":9000,"in":"JPY"} {"n":90,"in":"USD"} {"n":90,"in":"USD"} {"n":5000,"in":"JPY"} {"n":5000,"in":"JPY"}`, "send send hold send hold",
		},
	} {
		assert.Equal(t, c.want, decideAll(toolWith(t, c.tool), Run{Now: time.Unix(1e9, 0)}, core.Totals{}, nil, strings.Fields(c.calls)...), c.tool)
	}
}

func TestAnApprovalCoversOneCallAndOnlyItsApproversRules(t *testing.T) {
	t.Parallel()
	tool := toolWith(t, `{"approver":"subject","limits":[{"sum":"n","max":100},{"max":1,"by":["id"],"on_breach":"refuse"}]}`)
	totals, byProject, bySubject := core.Totals{}, &core.Step{}, &core.Step{Approver: core.SubjectApproves}
	assert.Equal(t, "send refuse", decideAll(tool, Run{}, totals, byProject, `{"n":500,"id":1}`, `{"n":1,"id":1}`))
	assert.Equal(t, "refuse", decideAll(tool, Run{}, totals, bySubject, `{"n":1,"id":2}`))
	assert.Equal(t, "hold", decideAll(tool, Run{}, totals, nil, `{"n":1,"id":2}`))
	assert.Equal(t, core.ProjectApproves, Decide(tool, core.Call{Arguments: `{"n":-1}`}, nil, Run{}).Approver)
}

func TestPins(t *testing.T) {
	t.Parallel()
	tool := toolWith(t, `{"pin":{"customer":"subject","/to/shop":"context.shop","order":"trigger:/a/0","live":{"value":false}},"parameters":{
		"properties":{"customer":{},"order":{},"live":{},"n":{},"to":{"$ref":"#/$defs/to"}},"required":["customer","n"],
		"$defs":{"to":{"properties":{"shop":{},"street":{}},"required":["shop"]}}}}`)
	plan := core.Plan{Grant: core.Grant{Subject: "u1", Context: core.Object(`{"shop":9007199254740993}`)}, Signed: true, Event: core.Object(`{"a":["A-1"]}`)}
	bound, obstacle := Bind(*tool, plan)
	require.Empty(t, obstacle)
	assert.Equal(t, `[{"n":{},"to":{"properties":{"street":{}},"required":[]}},["n"]]`, gjson.GetBytes(bound.Parameters, "[properties,required]").Raw)

	pinned, err := Pin(`{"customer":"u2","Customer":"u2","n":1.50,"to":{"SHOP":1,"street":"<x>"},"TO":{}}`, bound.Pinned)
	require.NoError(t, err)
	assert.Equal(t, `{"customer":"u1","live":false,"n":1.50,"order":"A-1","to":{"shop":9007199254740993,"street":"<x>"}}`, pinned)
	_, err = Pin(`{"to":"{\"shop\":1}"}`, bound.Pinned)
	assert.EqualError(t, err, "to: must be an object")

	for _, lacking := range []func(*core.Plan){
		func(p *core.Plan) { p.Grant.Subject = "" },
		func(p *core.Plan) { p.Grant.Context = core.Object(`{"shop":null}`) },
		func(p *core.Plan) { p.Event = core.Request{}.Event() },
		func(p *core.Plan) { p.Signed, p.Event = false, nil },
	} {
		other := plan
		lacking(&other)
		_, obstacle := Bind(*tool, other)
		assert.Contains(t, obstacle, "which this run does not have")
	}
}

func TestAGuardThatWouldStopNothingIsAMistake(t *testing.T) {
	t.Parallel()
	parameters := core.Object(`{"properties":{"id":{},"items":{"items":{"properties":{"sku":{}}}}}}`)
	for guards, want := range map[string]string{
		`{"pin":{"ID":"subject"}}`:                  `pin.ID: names "ID"`,
		`{"pin":{"id":"user"}}`:                     "pin.id: must be subject",
		`{"pin":{"id":{"valu":1}}}`:                 "pin.id: must be subject",
		`{"pin":{"/items/*/sku":"subject"}}`:        "has a *",
		`{"sources":{"id":[]}}`:                     "must list 1 to",
		`{"sources":{"id":["orders:id"]}}`:          "is not a source",
		`{"sources":{"id":["trigger:"]}}`:           "is not a source",
		`{"sources":{"/items/sku":["request"]}}`:    "write * for each item",
		`{"sources":{"/items/*/skew":["request"]}}`: "do not have",
		`{"limits":[{"max":1,"by":["di"]}]}`:        `limits[0].by: names "di"`,
	} {
		var g core.Guards
		require.NoError(t, json.Unmarshal([]byte(guards), &g))
		assert.ErrorContains(t, Check(g, parameters), want, guards)
	}
}

// Stored totals are found by these keys, so a change to one would start every user's limits again.
func TestTheKeysOfTotalsNeverChange(t *testing.T) {
	t.Parallel()
	tool := toolWith(t, `{"limits":[{"sum":"n","max":9,"by":["id"]},{"max":9,"per":"job"}]}`)
	run := Run{Origin: core.Origin{Owner: core.Owner{Project: uuid.UUID{1}, Tenant: "t", Subject: "u"}, Session: uuid.UUID{2}, FirstTry: uuid.UUID{3}, Shared: true}}
	var keys []string
	for _, check := range Decide(tool, core.Call{Name: "pay", Arguments: `{"n":1,"id":"A"}`}, nil, run).Checks {
		keys = append(keys, check.Key.String()[:8])
	}
	assert.Equal(t, "34ca0afe 811df771 456239ca 30c82d64 c9ae72a2 58c7b620", strings.Join(keys, " "))
}
