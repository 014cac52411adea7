package console

import (
	"html/template"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

func TestASealedValueOpensOnlyForItsPurposeAndTime(t *testing.T) {
	t.Parallel()
	ring := func(letters ...string) *seal.Keyring {
		for i := range letters {
			letters[i] = strings.Repeat(letters[i], seal.MinKeyLength)
		}
		keys, err := seal.Parse(strings.Join(letters, ","))
		require.NoError(t, err)
		return keys
	}
	var got string
	s := newSealer(ring("a"), true)
	sealed := s.seal("session", "value", time.Hour)
	assert.True(t, newSealer(ring("b", "a"), true).open("session", sealed, &got), "the keys were rotated")
	assert.Equal(t, "value", got)
	assert.False(t, s.open("ticket", sealed, &got))
	assert.False(t, s.open("session", s.seal("session", "value", -time.Second), &got))
	assert.False(t, newSealer(ring("a"), false).open("session", sealed, &got), "production refuses what development sealed")
	for n := range len(sealed) {
		assert.False(t, s.open("session", sealed[:n], &got))
	}
}

func TestFiguresAreRoundedHonestly(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []string{"0%", "0.1%", "33.3%", "99.9%", "100%"}, []string{percent(0, 0), percent(1, 1e6), percent(1, 3), percent(1e6-1, 1e6), percent(2, 2)})
	assert.Equal(t, []string{"9,999", "12.3k", "4.6M", "2B"}, []string{count(9999), count(12_345), count(4_560_000), count(2e9)})
	for ms, want := range map[float64]string{0.2: "<1 ms", 12.4: "12 ms", 999.7: "1 s", 1260: "1.3 s", 59_990: "1m 00s", 3_725_000: "1h 02m"} {
		assert.Equal(t, want, duration(ms))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		peak := float64(random.Int64N(1 << random.IntN(40)))
		top := roundUp(peak)
		assert.True(t, top >= peak && top <= max(2*peak, 2) && int64(top)%2 == 0, "%v under %v", peak, top)
	}
}

func TestCodeResearchIsShownInWords(t *testing.T) {
	t.Parallel()
	shown, err := (&page{templates: template.Must(templates().Clone())}).html("codes", core.Object(`{"mode":"model","answer":"It is 27447.","notes":[],"facility":null,
		"codes":[{"system":"cpt","code":"27447","description":"Knee","billable":false,"edition":"2027","weak":false}],
		"payment_estimate":{"amount":1257.6,"code":"27447","care_setting":"outpatient","locality":null,"edition":"2027"},"prior_auth":{"reason":"Acme requires it."}}`))
	require.NoError(t, err)
	assert.Regexp(t, `(?s)not billable.*CPT.*\$1,257\.60.*the national amount.*Acme requires it`, string(shown))
}

func TestAResultIsLaidOutWithNothingLost(t *testing.T) {
	t.Parallel()
	assert.Equal(t, []part{
		{Name: "id", Text: "9007199254740993"},
		{Name: "none", Empty: "null"},
		{Name: "codes", Columns: []string{"b", "a"}, Rows: [][]string{{"x", "1.50"}, {"y", "null"}}},
		{Name: "notes", Items: []string{"n"}},
		{Name: "unlike", JSON: core.Object(`[{"a":1},{"b":2}]`)},
		{Name: "mixed", JSON: core.Object(`[{"a":1},2]`)},
		{Name: "fee", Columns: []string{"field", "value"}, Rows: [][]string{{"amount", "1.50"}, {"rvus: work rvu", "2"}}},
	}, partsOf(core.Object(`{"id":9007199254740993,"none":null,"codes":[{"b":"x","a":1.50},{"b":"y","a":null}],"notes":["n"],"unlike":[{"a":1},{"b":2}],"mixed":[{"a":1},2],"fee":{"amount":1.50,"rvus":{"work_rvu":2}}}`)))
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	assert.Equal(t, deep, indented(core.Object(deep)))
}
