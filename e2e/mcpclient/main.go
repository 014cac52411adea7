// Command mcpclient drives Nightshift's MCP client for the @modelcontextprotocol/conformance suite, which starts
// a server and passes its URL as the last argument. The run script beside this file runs the suite.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/tool/mcp"
)

type call struct {
	Name      string
	Arguments core.Object
}

func main() {
	pool := mcp.NewPool(webhook.NewClient(webhook.Policy{Development: true}).HTTP())
	ctx, server := context.Background(), core.MCPServer{URL: os.Args[len(os.Args)-1]}
	tools, err := pool.Tools(ctx, server)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range callsFor(tools) {
		log.Printf("%s: %+v", c.Name, pool.Call(ctx, server, c.Name, c.Arguments))
	}
	pool.Close()
}

// callsFor returns the calls that the scenario asks for, or else one call to each tool.
func callsFor(tools []core.Tool) (calls []call) {
	var scenario struct{ ToolCalls []call }
	if json.Unmarshal([]byte(os.Getenv("MCP_CONFORMANCE_CONTEXT")), &scenario) == nil && scenario.ToolCalls != nil {
		return scenario.ToolCalls
	}
	arguments := map[string]any{"a": 2, "b": 3, "region": "us-west1"}
	for _, t := range tools {
		if t.Name == "json_schema_2020_12_tool" {
			arguments["schema"] = t.Parameters
		}
	}
	for _, t := range tools {
		calls = append(calls, call{t.Name, core.JSON(arguments)})
	}
	return calls
}
