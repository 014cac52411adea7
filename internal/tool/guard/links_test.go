package guard

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const linkGuards = `{"parameters":{"properties":{"body":{}}},"sources":{"links(body)":["request","context.site","articles:/*/text"]}}`

func runWithLinks() Run {
	articles := core.Call{Name: "articles"}.Returned(`[{"text":"Read https://help.example.com/Returns?v=2.","comment":"stranger.com"}]`, false)
	articles.ToolKind = core.KindWebhook
	return Run{Context: core.Object(`{"site":"https://shop.example.com/"}`), Evidence: []core.Step{
		{Kind: core.Accepted, Request: &core.Request{Query: "Send www.example.org/Abc to Bob (bob@example.org).", Untrusted: "stranger.com"}}, articles,
	}}
}

func TestEachLinkInATextNeedsASource(t *testing.T) {
	t.Parallel()
	tool := toolWith(t, linkGuards)
	for want, bodies := range map[string][]any{
		"send": {
			nil, 7, "", "It costs 19.90, e.g. in feedback.xlsx and notes.txt.Thanks! See 1/2 at 10:30. Tel: none", "谢谢。再见。",
			"See www.example.org/Abc.", "(https://WWW.Example.org/Abc)", "[this](https://shop.example.com) and **shop.example.com**",
			`<a href="mailto:Bob@example.org">Bob</a>`, "<https://help.example.com/Returns?v=2|returns>", "请看：shop.example.com。",
		},
		"hold": {
			"stranger.com", "see STRANGER.COM/x!", "www.stranger.internal", "http://intranet/x", "app://open", "eve@stranger.co.za", "192.0.2.7/x", "tel:5550100",
			"www.example.org/abc", "www.example.org", "www.example.org/Abc?d=1", "help.example.com/Returns", "shop.example.com.stranger.com",
			"https://shop.example.com@stranger.com", "https://shop.example.com(@stranger.com", "jim.bob@example.org", "shop.example.com,stranger.com",
			"[shop.example.com](https://stranger.com)", "![](//intranet/x)", "<img src=//intranet>", "[x](https:intranet)", "name.github.io", "name.blogspot.com",
			"stranger&#46;com", `stranger\.com`, "stranger.c\u200bom", "stranger。com", "ｓｔｒａｎｇｅｒ．ｃｏｍ", "请看stranger.com谢谢", "пример.рф", "x.xn--p1ai",
			[]any{"fine", map[string]any{"text": "stranger.com"}},
		},
	} {
		for _, body := range bodies {
			assert.Equal(t, want, decideAll(tool, runWithLinks(), core.Totals{}, nil, string(core.JSON(map[string]any{"body": body}))), body)
		}
	}
	verdict := Decide(tool, core.Call{Arguments: `{"body":"Try stranger.com/x."}`}, nil, runWithLinks())
	assert.Equal(t, `The link "stranger.com/x" in body is from none of its sources (request, context.site, articles:/*/text).`, verdict.Reason())
	assert.True(t, verdict.Unsourced)
	assert.ErrorContains(t, Check(core.Guards{Sources: map[string][]string{"links(bdoy)": {"request"}}}, tool.Parameters), `names "bdoy"`)
}

func TestNoTextAroundALinkGivesItASource(t *testing.T) {
	t.Parallel()
	tool, random := toolWith(t, linkGuards), rand.New(rand.NewPCG(3, 4))
	pieces := []string{"shop.example.com", "https://", " ", "\n", "(", ")", "[", "](", "<", ">", `"`, "'", "*", "_", "|", "@", "/", "?", "#", ".", ",", "-", "。", "看"}
	some := func() (text string) {
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 2000 {
		body := some() + "stranger.com" + pieces[2+random.IntN(len(pieces)-2)] + some()
		require.Equal(t, "hold", decideAll(tool, runWithLinks(), core.Totals{}, nil, string(core.JSON(map[string]string{"body": body}))), body)
	}
}
