package agent

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
)

func manyTools(n int) (tools []core.Tool) {
	for i := range n {
		tools = append(tools, core.Tool{Kind: core.KindMCP, ToolSpec: core.ToolSpec{Name: fmt.Sprint("crm__report_", i), Description: "Gets a report about the customers of one region."}})
	}
	return tools
}

func offered(req model.Request) (names []string) {
	for _, t := range req.Tools {
		names = append(names, t.Name)
	}
	return names
}

func TestALargeCatalogIsSearched(t *testing.T) {
	t.Parallel()
	f := newFixture(t, calls(`search_tools {"query":"refunding orders"}`), calls("refund"), calls(`search_tools {"query":"zebra"}`), calls("crm__report_7"))
	f.tools = append(manyTools(1000), f.tools...)
	f.steps[0].Request.Query = "Send an email."
	f.run()
	assert.Equal(t, []string{"search_tools", "click", "helper", "email"}, offered(f.requests[0]))
	assert.Equal(t, append(offered(f.requests[0]), "refund"), offered(f.requests[1]))
	assert.Contains(t, f.stepsOf(core.ToolReturned)[2].Text, "None of the 1007 tools matches")
	assert.Len(t, f.sent, 2)

	f.tools = slices.DeleteFunc(f.tools, func(t core.Tool) bool { return t.Name == "email" })
	f.accept("next")
	f.run()
	assert.Equal(t, []string{"search_tools", "click", "helper", "refund"}, offered(f.requests[len(f.requests)-1]))
}

func TestNoMoreToolsAreOfferedThanTheProviderTakes(t *testing.T) {
	t.Parallel()
	for _, count := range []int{128, 129} {
		f := newFixture(t, calls(`search_tools_ {"query":"crm__report_99"}`))
		f.tools = manyTools(count)
		for i := range f.tools[1:] {
			f.tools[i].Kind = core.KindClient
		}
		f.tools[0].Name = "search_tools"
		f.run()
		for _, req := range f.requests {
			assert.LessOrEqual(t, len(req.Tools), 128)
			assert.Equal(t, count > 128, slices.Contains(offered(req), "search_tools_"))
		}
		assert.Contains(t, offered(f.requests[1]), "crm__report_99")
	}
}

func TestTheBestMatchComesFirst(t *testing.T) {
	t.Parallel()
	catalog := manyTools(300)
	for name, description := range map[string]string{
		"getInvoice": "Reads one invoice.", "list_customers": "Lists them, with their invoices.", "run_query": "Runs SQL.", "tianqi": "查询城市的天气",
	} {
		catalog = append(catalog, core.Tool{ToolSpec: core.ToolSpec{Name: name, Description: description}})
	}
	for query, want := range map[string]string{
		"get the invoices": "getInvoice", "Customer": "list_customers", "queries": "run_query", "天气": "tianqi",
		"use crm__report_21, please": "crm__report_21", "report 217": "crm__report_217",
	} {
		assert.Equal(t, want, rank(catalog, query, 1)[0].Name, query)
	}
}

func BenchmarkOfferFromAThousandTools(b *testing.B) {
	catalog, run := manyTools(1000), Run{Model: &fixture{}, transcript: transcript{firstQuery: "Get the report about customers in region 7."}}
	b.Run("first step", func(b *testing.B) {
		for b.Loop() {
			run.likeliest = nil
			run.offer(catalog)
		}
	})
	b.Run("later step", func(b *testing.B) {
		for b.Loop() {
			run.offer(catalog)
		}
	})
}
