package spec

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// sample has a field of each form that the outline treats in its own way.
type sample struct {
	Name    string                       `json:"name" maxLength:"1"`
	Limited []string                     `json:"limited,omitempty" minItems:"1" maxItems:"2" uniqueItems:"true"`
	Rows    []sample                     `json:"rows,omitempty"`
	Counted map[string][]json.RawMessage `json:"counted,omitempty" maxProperties:"2"`
	Texts   map[string]string            `json:"texts,omitempty"`
	Free    core.Object                  `json:"free,omitempty"`
}

func TestValidateAgreesWithHuma(t *testing.T) {
	t.Parallel()
	random, d := rand.New(rand.NewPCG(1, 1)), describe(reflect.TypeFor[sample]())
	names := append(FieldNames(reflect.TypeFor[sample]()), "other")
	var value func(depth, form int) any
	value = func(depth, form int) any {
		list, object := []any{}, map[string]any{"name": "a"}
		for range random.IntN(4) * min(depth, 1) {
			item := value(depth-1, random.IntN(8))
			list, object[names[random.IntN(len(names))]] = append(list, item), item
		}
		return []any{object, object, list, list, "a", "bc", 1, nil}[form]
	}
	valid := 0
	for range 3000 {
		text, whole := core.JSON(value(3, 0)), any(nil)
		require.NoError(t, json.Unmarshal(text, &whole))
		var all []string
		for _, detail := range (validator{d.registry}).mistakes(d.Schema, whole) {
			all = append(all, detail.Location+detail.Message)
		}
		found := ValidateAs[sample](text)
		require.Equal(t, len(all) == 0, len(found) == 0, "%s", text)
		for _, detail := range found {
			if !strings.Contains(detail.Message, "unique") { // two items of the wrong type may have the same outline
				require.Contains(t, all, detail.Location+detail.Message, "%s", text)
			}
		}
		if len(found) == 0 {
			valid++
		}
	}
	assert.Greater(t, valid, 500)
	assert.Less(t, valid, 2500)
}

// This test is not parallel, because it counts allocations.
func TestValidateTakesNoMoreForALongerValue(t *testing.T) {
	many := func(item string) string { return strings.Repeat(item+",", 50_000) + item }
	var keys []string
	for i := range 50_000 {
		keys = append(keys, fmt.Sprintf(`"k%d":1`, i))
	}
	for fields, mistakes := range map[string]int{
		`"limited":[` + many("1") + `]`:                6,
		`"rows":[` + many("{}") + `]`:                  enoughWrong,
		`"counted":{` + strings.Join(keys, ",") + `}`:  4,
		`"texts":{` + strings.Join(keys, ",") + `}`:    enoughWrong,
		strings.Join(keys, ","):                        enoughWrong,
		`"texts":[` + many("{}") + `]`:                 1,
		`"counted":{"a":[` + many("{}") + `]}`:         0,
		`"free":{"a":[` + many(`{"":{"":[1]}}`) + `]}`: 0,
	} {
		text := []byte(`{"name":"a",` + fields + `}`)
		allocations := testing.AllocsPerRun(1, func() { assert.Len(t, ValidateAs[sample](text), mistakes, "%.30s", fields) })
		assert.Less(t, allocations, 1000.0, "%.30s", fields)
	}
}
