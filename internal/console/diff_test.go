package console

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
)

func TestADiffHoldsBothTextsWhole(t *testing.T) {
	t.Parallel()
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "a b", "b  é.", "c\r"}), 0, 300), func(lines []string) string { return strings.Join(lines, "\n") })
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		var sides [2][]string
		for _, h := range diffLines(before, after) {
			for i, fragments := range [][]fragment{h.Before, h.After} {
				var lines strings.Builder
				for _, f := range fragments {
					lines.WriteString(f.Text)
				}
				if fragments != nil {
					sides[i] = append(sides[i], lines.String())
				}
			}
		}
		require.Equal(t, []string{before, after}, []string{strings.Join(sides[0], "\n"), strings.Join(sides[1], "\n")})
	})
}

func TestADiffMarksWordsAndFoldsWhatIsFarFromThem(t *testing.T) {
	t.Parallel()
	rules := strings.Repeat("A rule.\n", 10)
	hunks := diffLines(rules+"Refund up to 50 euros.", rules+"Refund up to 80 euros.")
	require.Len(t, hunks, 3)
	assert.Equal(t, []int{7, 0}, []int{hunks[0].Folded, hunks[1].Folded})
	assert.Equal(t, []fragment{{"Refund up to ", false}, {"80 ", true}, {"euros.", false}}, hunks[2].After)
}

func TestTheAgentFormHasEveryFieldAndChoice(t *testing.T) {
	t.Parallel()
	var names []string
	options := map[string]string{}
	for _, f := range agentFields {
		names, options[f.Name] = append(names, f.Name), strings.Join(f.Options, ",")
	}
	definition := reflect.TypeFor[core.AgentSpec]()
	assert.ElementsMatch(t, spec.FieldNames(definition), names)
	for _, field := range reflect.VisibleFields(definition) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		assert.Equal(t, field.Tag.Get("enum"), options[name], name)
	}
}
