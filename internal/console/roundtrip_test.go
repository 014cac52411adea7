package console_test

import (
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

var (
	controlTag = regexp.MustCompile(`(?s)<(input|textarea|select)([^>]* form="[^"]*" name="([^"]*)"[^>]*)>(?:\n([^<]*)</textarea>|(<option.*?)</select>)?`)
	valueOfTag = regexp.MustCompile(` value="([^"]*)"`)
	chosen     = regexp.MustCompile(` value="([^"]*)" selected`)
)

// filled returns the names and values that a browser would send for the page's form, after the given changes to it.
func (p page) filled(changes ...string) (fields []string) {
	for _, m := range controlTag.FindAllStringSubmatch(p.HTML, -1) {
		tag, attributes, name, value, options := m[1], m[2], m[3], m[4], m[5]
		if slices.Contains(changes, name) || strings.Contains(attributes, `type="checkbox"`) && !strings.HasSuffix(attributes, " checked") {
			continue
		}
		if selected := chosen.FindStringSubmatch(options); selected != nil {
			value = selected[1]
		} else if tag != "textarea" {
			value = valueOfTag.FindStringSubmatch(attributes + options)[1]
		}
		fields = append(fields, name, strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(html.UnescapeString(value)))
	}
	return append(fields, changes...)
}

// problems maps each field that the page marks as wrong to what it says there.
func (p page) problems() map[string]string {
	found := map[string]string{}
	for _, m := range regexp.MustCompile(`<small id="form-[0-9a-f]*-([^"]*)-about" class="bad">([^<]*)`).FindAllStringSubmatch(p.HTML, -1) {
		found[m[1]] = html.UnescapeString(m[2])
	}
	return found
}

// unset lists the fields of a shape that none of the examples has.
func unset(shape spec.Shape, path string, examples []M) (missing []string) {
	for name := range shape.Properties {
		field := core.JoinFields(path, name)
		if !slices.ContainsFunc(examples, func(example M) bool { return gjson.GetBytes(core.JSON(example), field).Exists() }) {
			missing = append(missing, field)
		}
		missing = append(missing, unset(shape.Member(name), field, examples)...)
	}
	return missing
}

func merged(parts ...M) M {
	whole := M{}
	for _, part := range parts {
		maps.Copy(whole, part)
	}
	return whole
}

// guarded has a guard of every kind.
var guarded = M{
	"pin":     M{"customer_id": "subject", "shop": "context.shop_id", "currency": M{"value": M{"code": "<EUR>", "id": 9007199254740993}}},
	"sources": M{"order_id": []string{"request", "trigger:/order_id", "get_order:/*/id"}},
	"limits": []M{
		{"sum": "amount", "max": 99.95, "window_seconds": 86400},
		{"max": 1, "by": []string{"order_id"}, "per": "tenant", "window_seconds": 2592000, "on_breach": "hold"},
	},
	"on_breach": "refuse", "allow_repeats": true,
}

// A new field of a definition fails this test until an example here sets it, and then until its form keeps it.
func TestSavingAFormAsItOpensKeepsEveryField(t *testing.T) {
	t.Parallel()
	p, address := stack.Project(t), harness.Listen(t, nil).URL
	p.Tool("get_order", address, nil)
	p.Agent("desk", M{"input_schema": M{"type": "object", "properties": M{"limit": M{"type": "integer"}}}}, harness.CallThenRelay("none", "{}"))
	job := M{
		"agent": "desk", "query": "Go.", "inputs": M{"limit": 3}, "required_tools": []string{"get_order"}, "visible_to_subject": true,
		"callback_url": address, "callback_secret": "callback-secret", "metadata": M{"team": "a"},
		"run_as": M{
			"subject": "u1", "tenant_id": "eu", "scope": "orders", "roles": []string{"vip"}, "timezone": "Asia/Tokyo", "context": M{"shop_id": 9007199254740993, "plan": "<gold>"},
			"capabilities": []string{"webhook_tools"}, "allowed_tools": []string{"get_order"}, "allowed_agents": []string{"desk"},
		},
	}
	v := signIn(t, p.Key)
	for _, kind := range []struct {
		route, page, ref string
		shape            spec.Shape
		examples         []M
	}{
		{"webhook-tools", "tools", "name", spec.ShapeOf[spec.ToolDefinition](), []M{merged(guarded, M{
			"name": "refund", "description": "Refunds.", "parameters": M{"type": "object"}, "url": address, "secret": "a secret of my own choosing",
			"timeout_seconds": 5, "idempotent": true, "async": true, "result_timeout_seconds": 90, "max_concurrency": 3,
			"requires_approval": true, "approval_when": M{"required": []string{"amount"}}, "approver": "subject", "approval_timeout_seconds": 60,
		})}},
		{"schedules", "schedules", "id", spec.ShapeOf[spec.ScheduleDefinition](), []M{
			merged(job, M{"name": "digest", "cron": "0 0 29 2 *", "timezone": "Europe/Berlin", "session": "same", "paused": true}),
		}},
		{"triggers", "triggers", "id", spec.ShapeOf[spec.TriggerRequest](), []M{
			merged(job, M{"name": "fixed", "signature": "stripe", "secret": "whsec_issued_by_the_sender", "rate_limit_per_minute": 7, "match": M{"/type": []string{"paid"}}}),
			merged(job, M{"name": "shared", "run_as": M{"capabilities": []string{"webhook_tools"}}, "subject_from": "/user", "subject_prefix": "s-", "tenant_from": "/account"}),
		}},
	} {
		assert.Empty(t, unset(kind.shape, "", kind.examples), "give these fields of %s a value that is not their default", kind.page)
		for _, example := range kind.examples {
			created := p.Do("PUT", p.Base+"/"+kind.route+"/"+example["name"].(string), example)
			require.Less(t, created.Status, 300, created.Raw)
			before := p.Get(p.Base + "/export").Want(200).Raw
			form := v.get("/console/" + kind.page + "/" + created.Text(kind.ref) + "/edit").want(200)
			assert.Contains(t, v.post(form.form("/edit"), form.filled()...).want(200).text(), "is saved")
			assert.Equal(t, before, p.Get(p.Base+"/export").Raw)
		}
	}
}

func TestGuardsAreEditedWithTheirMistakesAtTheirFields(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Tool("refund", harness.Listen(t, nil).URL, M{"parameters": M{"properties": M{"amount": M{}, "customer_id": M{}}}, "pin": M{"customer_id": "subject"}})
	v, route := signIn(t, p.Key), p.Base+"/webhook-tools/refund"
	save := func(changes ...string) page {
		form := v.get("/console/tools/refund/edit")
		return v.post(form.form("/edit"), form.filled(changes...)...)
	}
	before := p.Get(route).Raw
	for _, wrong := range [][3]string{
		{"pin", `{"customer_id": "user"}`, "must be subject, tenant_id"},
		{"pin", `customer_id: subject`, "Pin must be JSON"},
		{"sources", `{"order": ["request"]}`, "not among the tool's parameters"},
		{"sources", `{"amount": "request"}`, "expected array"},
		{"limits", `{"max": 1, "per": "job"}`, "Limits is not valid: expected array"},
		{"limits", `[{"sum": "amount"}]`, "limits[0].max"},
		{"limits", `[{"max": 1, "sum": "amuont"}]`, "amuont"},
		{"on_breach", "ignore", "hold, refuse"},
	} {
		refused := save(wrong[0], wrong[1]).want(422)
		assert.Len(t, refused.problems(), 1, wrong)
		assert.Contains(t, refused.problems()[wrong[0]], wrong[2])
		assert.True(t, wrong[0] == "on_breach" || slices.Contains(refused.filled(), wrong[1]), "the form keeps %s", wrong[1])
	}
	assert.Equal(t, before, p.Get(route).Raw)

	save("pin", "", "limits", `[{"sum": "amount", "max": 50}]`, "on_breach", "refuse").want(200)
	assert.Equal(t, `[[{"sum":"amount","max":50}],"refuse"]`, p.Get(route).Get("[pin,limits,on_breach]").Raw)
}

func TestTheFormsThatStartWorkTakeAContext(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	p.Tool("refund", handler.URL, M{"pin": M{"shop": "context.shop_id"}})
	p.Agent("desk", nil, harness.CallThenRelay("refund", "{}"))
	v := signIn(t, p.Key)
	for _, form := range []struct {
		page, action, field string
		others              []string
	}{
		{"/tools/refund/test", "/test", "context", []string{"subject", "u1"}},
		{"/playground", "/playground", "context", []string{"subject", "u1", "agent", "desk", "query", "go", "capabilities", "webhook_tools"}},
		{"/schedules/new", "/schedules", "run_as.context", []string{"run_as.subject", "u1", "agent", "desk", "query", "go", "cron", "0 0 29 2 *", "timezone", "UTC"}},
	} {
		send := func(text string) page {
			return v.send("/console"+form.page, form.action, append(form.others, form.field, text)...)
		}
		for _, wrong := range []string{"shop_id: 7", "[7]", `{"a":"` + strings.Repeat("x", 5000) + `"}`} {
			assert.Contains(t, send(wrong).want(422).problems(), form.field, form.page)
		}
		assert.Regexp(t, `"shop_id": ?7`, send(`{"shop_id": 7}`).want(200).text(), form.page)
	}
	calls := handler.Await(2)
	assert.Equal(t, `[{"shop_id":7},{}]`, calls[0].Get("[context,arguments]").Raw)
	assert.Equal(t, `[{"shop_id":7},{"shop":7}]`, calls[1].Get("[context,arguments]").Raw)
}
