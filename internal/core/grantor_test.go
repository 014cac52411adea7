package core

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAJobKeepsExactlyWhatBothGrantsAllow(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	names := []string{"webhook_tools", "mcp_tools", "subagents"}
	some := func() []string {
		if dice.IntN(4) == 0 {
			return nil
		}
		return slices.DeleteFunc(slices.Clone(names), func(string) bool { return dice.IntN(2) == 0 })
	}
	random := func() Grant {
		g := Grant{Subject: "ann", Roles: some(), AllowedTools: some()}
		for _, name := range some() {
			g.Capabilities = append(g.Capabilities, Capability(name))
		}
		return g
	}
	reach := func(g Grant, name string) [3]bool {
		return [3]bool{g.Can(Capability(name)), slices.Contains(g.Roles, name), g.AllowedTools == nil || slices.Contains(g.AllowedTools, name)}
	}
	for range 2000 {
		own, now := random(), random()
		left, ends := Grantor{RunAs: now}.Allows(Plan{Grant: own})
		require.Nil(t, ends)
		lost := false
		for _, name := range append(names, "another") {
			for i, kept := range reach(left, name) {
				require.Equal(t, reach(own, name)[i] && reach(now, name)[i], kept, "%+v %+v", own, now)
				lost = lost || kept != reach(own, name)[i]
			}
		}
		narrows, _ := Grantor{RunAs: now}.Takes(Grantor{RunAs: own})
		require.Equal(t, lost, narrows, "%+v %+v", own, now)
	}
}

func TestAHeldCallWithoutAToolIDPassesToNoLaterTool(t *testing.T) {
	asked := Step{ToolKind: KindWebhook, At: Now()}
	tool := Tool{Kind: KindWebhook, ID: NewID(), NamedAt: asked.At.Add(-time.Hour)}
	assert.True(t, tool.Held(asked))
	tool.NamedAt = asked.At.Add(time.Second)
	assert.False(t, tool.Held(asked))
	asked.ToolID = tool.ID
	assert.True(t, tool.Held(asked))
	asked.ToolID = NewID()
	assert.False(t, tool.Held(asked))
}
