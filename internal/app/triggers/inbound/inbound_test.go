package inbound

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/core"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
)

var asForm = http.Header{"Content-Type": {"application/x-www-form-urlencoded; charset=utf-8"}}

func rulesOf(t *testing.T, text string) (rules core.EventRules) {
	require.NoError(t, json.Unmarshal([]byte(text), &rules))
	return rules
}

func TestMatch(t *testing.T) {
	t.Parallel()
	const body = `{"type":"invoice.paid","n":100.0,"id":820982911946154508,"live":true,"gone":null,"items":[{"sku":"a"}],"a/b":{"~":"x"},"text":"{\"type\":\"b\"}"}`
	event := Read("shopify", http.Header{"Shopify-Topic": {"orders/paid"}, "X-Count": {"7"}}, []byte(body))
	for match, want := range map[string]bool{
		`"/type":["other","invoice.paid"]`:         true,
		`"/type":["Invoice.Paid"]`:                 false,
		`"/type":["invoice.paid"],"/live":[false]`: false,
		`"/live":[true],"/n":[100],"/gone":[null]`: true,
		`"/n":[1]`:                                  false,
		`"/id":[820982911946154508]`:                true,
		`"/id":["820982911946154508"]`:              true,
		`"/id":[820982911946154509]`:                false,
		`"/absent":[null],"header:X-Absent":[null]`: true,
		`"/absent":[""]`:                            false,
		`"/gone":["null"]`:                          false,
		`"/items":[null]`:                           false,
		`"/items/0/sku":["a"],"/a~1b/~0":["x"]`:     true,
		`"/items/#":[1]`:                            false,
		`"/t*":["invoice.paid"]`:                    false,
		`"/text/type":["b"]`:                        false,
		`"header:x-shopify-topic":["orders/paid"]`:  true,
		`"header:X-Count":[7]`:                      true,
	} {
		_, err := event.Apply(rulesOf(t, `{"match":{`+match+`}}`), core.Grant{Subject: "u"})
		assert.Equal(t, want, err == nil, "%s: %v", match, err)
	}
}

func TestOnlyAUsableValueBecomesASubjectOrATenant(t *testing.T) {
	t.Parallel()
	rules := core.EventRules{SubjectFrom: "/who", SubjectPrefix: "c:", TenantFrom: "/org"}
	apply := func(who, org string) (core.Grant, error) {
		return Read("hmac", nil, fmt.Appendf(nil, `{"who":%s,"org":%s}`, who, org)).Apply(rules, core.Grant{Scope: "kept"})
	}
	grant, err := apply("123456789012345678901234567890", `"M\u00fcller"`)
	require.NoError(t, err)
	assert.Equal(t, core.Grant{Subject: "c:123456789012345678901234567890", TenantID: "Müller", Scope: "kept"}, grant)

	for _, bad := range []string{`null`, `""`, `" "`, `false`, `true`, `{"id":"secret"}`, `["secret"]`, `"secret\n"`, `"secret\u0000"`, `"secret\ud800"`, `"` + strings.Repeat("secret", 43) + `"`} {
		_, subjectErr := apply(bad, `"t"`)
		_, tenantErr := apply(`"u"`, bad)
		require.ErrorContains(t, subjectErr, "subject", bad)
		require.ErrorContains(t, tenantErr, "tenant", bad)
		assert.NotContains(t, subjectErr.Error()+tenantErr.Error(), "secret")
	}
	_, err = apply(`"`+strings.Repeat("x", 255)+`"`, `"t"`)
	assert.ErrorContains(t, err, "256 characters", "the prefix counts")
	for _, body := range []string{"", "who", `{"org":"t","who":"u"`, strings.Repeat("[", 1<<20)} {
		_, err := Read("hmac", nil, []byte(body)).Apply(rules, core.Grant{})
		assert.ErrorContains(t, err, "missing")
	}
}

func TestAPointerFindsAValueUnderAnyNames(t *testing.T) {
	t.Parallel()
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.StringMatching(`[1-9][0-9]{0,40}`).Draw(t, "id")
		document, pointer := any(json.Number(id)), ""
		for range rapid.IntRange(1, 4).Draw(t, "depth") {
			if index := rapid.IntRange(-3, 2).Draw(t, "index"); index >= 0 {
				document, pointer = append(make([]any, index), document, 0), "/"+strconv.Itoa(index)+pointer
				continue
			}
			name := rapid.StringMatching(`[a01~/.*?#@|\\"é {]{0,4}`).Draw(t, "name")
			document, pointer = map[string]any{name: document, name + "a": 0, " " + name: 0}, "/"+escape.Replace(name)+pointer
		}
		rules := core.EventRules{SubjectFrom: pointer}
		require.NoError(t, Check(rules, "hmac", core.Grant{}))
		grant, err := Read("hmac", nil, core.JSON(document)).Apply(rules, core.Grant{})
		require.NoError(t, err)
		require.Equal(t, id, grant.Subject)
	})
}

func TestAFormIsDecodedAndOtherTextIsNot(t *testing.T) {
	t.Parallel()
	const wrapped = `{"id": 820982911946154508}`
	for body, want := range map[string]string{
		"command=%2Frefund&text=order+A-1+%26+M%C3%BCller&to=a&to=b\n": `{"command":"/refund","text":"order A-1 & Müller","to":["a","b"]}`,
		"payload=" + url.QueryEscape(wrapped):                          wrapped,
		"payload=hello":                                                `{"payload":"hello"}`,
	} {
		assert.Equal(t, want, Read("hmac", asForm, []byte(body)).Text())
		assert.Equal(t, body, Read("hmac", nil, []byte(body)).Text(), "only its label makes it a form")
	}
	for _, body := range []string{`{"sum":"1+1=2"}`, "so 1+1=2", "word", "rate=100%"} {
		assert.Equal(t, body, Read("hmac", asForm, []byte(body)).Text())
	}
}

func TestASlackAppIgnoresItselfUnlessMatchAsks(t *testing.T) {
	t.Parallel()
	const own = `"type":"message","user":"UBOT","bot_id":"B1","app_id":"A1"`
	for _, c := range []struct {
		event, match string
		starts       bool
	}{
		{`"type":"message","user":"U1"`, ``, true},
		{own, ``, false},
		{`"type":"message","subtype":"bot_message","bot_id":"B1"`, ``, false},
		{`"type":"message","subtype":"message_changed","message":{` + own + `}`, ``, false},
		{`"type":"message","subtype":"message_deleted","previous_message":{` + own + `}`, ``, false},
		{`"type":"reaction_added","user":"UBOT"`, ``, false},
		{`"type":"reaction_added","user":"U1","item_user":"UBOT"`, ``, true},
		{`"type":"member_joined_channel","user":"UBOT"`, ``, true},
		{`"type":"message","bot_id":"B2","bot_profile":{"app_id":"A2"}`, ``, true},
		{own, `"/event/type":["message"],"/api_app_id":["A1"],"/event/subtype":[null,"bot_message"]`, false},
		{own, `"/event/bot_id":["B1"]`, true},
		{own, `"/event/app_id":["A1"]`, true},
		{`"type":"message","subtype":"bot_message"`, `"/event/subtype":["bot_message"]`, true},
	} {
		body := `{"api_app_id":"A1","authorizations":[{"user_id":"UBOT","is_bot":true}],"event":{` + c.event + `}}`
		_, err := Read("slack", nil, []byte(body)).Apply(rulesOf(t, `{"match":{`+c.match+`}}`), core.Grant{Subject: "u"})
		if c.starts {
			assert.NoError(t, err, c)
		} else {
			assert.ErrorIs(t, err, errOwnBot, c)
		}
	}
}

func TestCheckNamesTheFieldAtFault(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ signature, rules, subject, want string }{
		{"none", `"match":{"header:X-Kind":["a"],"/":[1,true,null]}`, "u", ""},
		{"shopify", `"subject_from":"/customer/id","tenant_from":"header:shopify-shop-domain"`, "", ""},
		{"shopify", `"tenant_from":"header:X-Shopify-Shop-Domain"`, "u", ""},
		{"hmac", ``, "", "run_as.subject: is required"},
		{"hmac", `"subject_from":"/id"`, "u", "run_as.subject: cannot be set"},
		{"hmac", `"subject_prefix":"c:"`, "u", "subject_prefix: needs"},
		{"hmac", `"subject_from":"/id","subject_prefix":"\n"`, "", "subject_prefix: must be"},
		{"hmac", `"subject_from":"data.id"`, "", "subject_from: must be a JSON pointer"},
		{"none", `"subject_from":"/id"`, "", "subject_from: would let anyone"},
		{"none", `"tenant_from":"/id"`, "u", "tenant_from: would let anyone"},
		{"github", `"subject_from":"header:X-Shopify-Shop-Domain"`, "", "subject_from: must point into the body"},
		{"shopify", `"subject_from":"header:X-Customer"`, "", "subject_from: must point into the body"},
		{"hmac", `"match":{"type":["a"]}`, "u", "must be a JSON pointer"},
		{"hmac", `"match":{"/a~2":["a"]}`, "u", "must be a JSON pointer"},
		{"hmac", `"match":{"header:":["a"]}`, "u", "must be a JSON pointer"},
		{"hmac", `"match":{"/type":[]}`, "u", "1 to 1000"},
		{"hmac", `"match":{"/type":[["a"]]}`, "u", "may allow only"},
	} {
		err := Check(rulesOf(t, "{"+c.rules+"}"), c.signature, core.Grant{Subject: c.subject})
		if c.want == "" {
			assert.NoError(t, err, c)
		} else {
			assert.ErrorContains(t, err, c.want, c)
		}
	}
	assert.ErrorContains(t, Check(core.EventRules{TenantFrom: "/org"}, "hmac", core.Grant{Subject: "u", TenantID: "t"}), "run_as.tenant_id: cannot be set")
}

func BenchmarkReadAndApply(b *testing.B) {
	rules := core.EventRules{Match: map[string][]json.RawMessage{"/type": {json.RawMessage(`"paid"`)}}, SubjectFrom: "/customer/id"}
	for _, items := range []int{20, 20_000} {
		body := []byte(`{"items":[` + strings.Repeat(`{"sku":"A-1004","title":"A blue teapot","count":1},`, items) + `{}],"type":"paid","customer":{"id":7}}`)
		b.Run(fmt.Sprintf("%d KiB", len(body)>>10), func(b *testing.B) {
			for b.Loop() {
				_, err := Read("stripe", nil, body).Apply(rules, core.Grant{})
				require.NoError(b, err)
			}
		})
	}
}
