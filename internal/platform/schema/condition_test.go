package schema_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

var overHundred = core.Object(`{"properties":{"amount":{"type":"number","exclusiveMinimum":100}},"required":["amount"]}`)

func TestAConditionSaysNoOnlyWhenItIsSure(t *testing.T) {
	anyLine := core.Object(`{"properties":{"lines":{"contains":` + string(overHundred) + `}}}`)
	for _, c := range []struct {
		condition core.Object
		text      string
		may       bool
		doubt     string
	}{
		{nil, `{}`, true, "^$"},
		{overHundred, `{"amount":100}`, false, "^$"},
		{overHundred, `{"order":"A-1"}`, false, "^$"},
		{overHundred, `{"amount":100.00000000000000000001}`, true, "^$"},
		{overHundred, `{"amount":5e3}`, true, "^$"},
		{overHundred, `{"amount":"5000"}`, true, "^amount: got string"},
		{overHundred, `{"amount":null}`, true, "^amount: got null"},
		{overHundred, `{"amount":5,"Amount":5000}`, true, "only in case"},
		{overHundred, `{"amount":5000,"amount":5}`, true, "."},
		{overHundred, `{"amount":`, true, "not valid JSON"},
		{anyLine, `{"lines":[{"amount":5},{"amount":6}]}`, false, "^$"},
		{anyLine, `{"lines":[{"amount":5},{"amount":"600"}]}`, true, "got string"},
		{anyLine, `{"lines":[{"AMOUNT":600}]}`, true, "only in case"},
		{core.Object(`{"type":7}`), `{}`, true, "unusable"},
	} {
		may, doubt := schema.MayMatch(c.condition, []byte(c.text))
		assert.Equal(t, c.may, may, c.text)
		assert.Regexp(t, c.doubt, doubt, c.text)
	}
}

func TestNoSpellingOfALargeAmountEscapesACondition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys, values := []string{"amount", "Amount", "aMOUNT", `\u0061mount`}, []string{`%d`, `%d.0`, `%d0e-1`, `"%d"`, `[%d]`, `{"value":%d}`}
	for range 500 {
		text := fmt.Sprintf(`{"%s":`+values[random.IntN(len(values))]+`}`, keys[random.IntN(len(keys))], 101+random.IntN(1e6))
		may, _ := schema.MayMatch(overHundred, []byte(text))
		assert.True(t, may, text)
	}
}
