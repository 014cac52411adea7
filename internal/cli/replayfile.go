package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// replayFile is the part of nightshift.yaml that a model is shown, and the guards. It is zero if there is no file.
type replayFile struct {
	name    string
	file    *manifest.File
	agents  map[string]core.AgentSpec
	tools   map[string]spec.ToolDefinition
	servers map[string]spec.MCPServerDefinition
}

// readReplayFile reads a file's agents, tools and MCP servers. A replay needs no address and no secret, so their variables need not be set.
func readReplayFile(source ApplyOptions) (replayFile, error) {
	content, err := source.ReadFile()
	if err != nil {
		return replayFile{}, err
	}
	file := manifest.Parse(source.File, content, source.Environment)
	var sections map[string]json.RawMessage
	_ = json.Unmarshal(file.JSON, &sections) // a file that is not an object has a mistake already, or no agent
	for name := range sections {
		if spec.FileShape().Member(name).Schema == nil {
			file.Add(name, "is not a section of the file: check its spelling")
		}
	}
	read := replayFile{
		name: source.File, file: file, agents: decodeSection[core.AgentSpec](file, sections, "agents"),
		tools: decodeSection[spec.ToolDefinition](file, sections, "tools"), servers: decodeSection[spec.MCPServerDefinition](file, sections, "mcp_servers"),
	}
	for name, t := range read.tools {
		t.Name, t.Parameters = name, t.Arguments()
		read.tools[name] = t
	}
	if err := read.err(); err != nil || len(read.agents)+len(read.tools)+len(read.servers) > 0 {
		return read, err
	}
	return read, fmt.Errorf("%s has no agents, tools or MCP servers: add them, or leave out --file", source.File)
}

// err returns those of the file's mistakes that matter to a replay.
func (f replayFile) err() error {
	if wrong, ok := errors.AsType[*manifest.Error](f.file.Err()); ok {
		if wrong.Mistakes = slices.DeleteFunc(slices.Clone(wrong.Mistakes), unusedByReplay); len(wrong.Mistakes) > 0 {
			return wrong
		}
	}
	return nil
}

func unusedByReplay(m manifest.Mistake) bool {
	switch path := strings.Split(m.Field, "."); {
	case len(path) < 2 || path[0] == "agents":
		return false
	case path[0] == "tools" || path[0] == "mcp_servers":
		// In a file, a tool is named by its key.
		return len(path) > 2 && slices.Contains([]string{"name", "url", "secret", "headers"}, path[2])
	}
	return true
}

// decodeSection returns a section's definitions by name, and adds their mistakes to the file's.
func decodeSection[D any](file *manifest.File, sections map[string]json.RawMessage, section string) map[string]D {
	var written map[string]map[string]json.RawMessage
	if text := sections[section]; text != nil && json.Unmarshal(text, &written) != nil {
		file.Add(section, "must map each name to a definition")
	}
	decoded := map[string]D{}
	for name, fields := range written {
		// A field that is written without a value has its default.
		maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
		var mistakes core.Mistakes
		decoded[name], mistakes = spec.Decode[D](fields)
		for _, m := range mistakes {
			file.Add(core.JoinFields(section, name, m.Field), m.Message)
		}
	}
	return decoded
}

// requestFrom returns the rerun of an agent's jobs as they would run once the file is applied.
func (s Session) requestFrom(ctx context.Context, f replayFile, agent string) (request nightshift.RerunRequest, err error) {
	definition, found := f.agents[agent]
	if found {
		if err := convert(definition, &request.Definition); err != nil {
			return request, err
		}
	} else if stored, err := s.client.GetAgent(ctx, agent); err != nil || !stored.Builtin && len(f.agents) > 0 {
		// Falling back on the stored definition would let a mistyped name pass as "nothing changed".
		// A file that has no agents, such as one of guards, leaves them as they are.
		return request, fmt.Errorf("%s has no agent %q: %s", f.name, agent, spec.Suggest(agent, slices.Sorted(maps.Keys(f.agents)), "add it, or leave out --file"))
	}
	for _, name := range slices.Sorted(maps.Keys(f.tools)) {
		if t := f.tools[name]; definition.Tools == nil || slices.Contains(definition.Tools, name) {
			var shown nightshift.RerunTool
			if err := convert(t, &shown); err != nil {
				return request, err
			}
			request.Tools = append(request.Tools, shown)
		}
	}
	for _, name := range definition.Subagents {
		if child, ok := f.agents[name]; ok {
			request.Subagents = append(request.Subagents, nightshift.RerunSubagent{Name: name, Description: child.Description, InputSchema: []byte(child.InputSchema)})
		}
	}
	request.MCPServers, err = narrowed[nightshift.ServerRules](f.servers)
	return request, err
}
