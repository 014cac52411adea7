package schema

import (
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A value may use baseSteps subschemas, and stepsPerByte more for each of its bytes. Without a bound, forty
// definitions that each refer twice to the next would hold a worker for days, beyond any job's time-out.
const (
	baseSteps    = 100_000
	stepsPerByte = 4
)

// metered is a compiled schema that counts its steps. The library has one count for all callers, so they take turns.
type metered struct {
	*jsonschema.Schema
	mu   sync.Mutex
	left int
}

// annotations checks title, description and the like, which the library skips once it has a vocabulary of ours.
// The document is built into the library, so nothing is fetched.
var annotations = jsonschema.NewCompiler().MustCompile("https://json-schema.org/draft/2020-12/meta/meta-data")

type exhausted struct{}

// step is run by the library each time that it applies a subschema.
type step struct {
	of   *metered
	cost int
}

func (s step) Validate(*jsonschema.ValidatorContext, any) {
	if s.of.left -= s.cost; s.of.left < 0 {
		panic(exhausted{}) // the library has no other way to stop
	}
}

// vocabulary puts a step in every subschema. A branch that fails early skips its own, so its parent pays for it.
func (m *metered) vocabulary() *jsonschema.Vocabulary {
	return &jsonschema.Vocabulary{URL: "nightshift:///meter", Schema: annotations, Compile: func(_ *jsonschema.CompilerContext, keywords map[string]any) (jsonschema.SchemaExt, error) {
		cost := 1
		for _, name := range []string{"allOf", "anyOf", "oneOf"} {
			branches, _ := keywords[name].([]any)
			cost += len(branches)
		}
		return step{m, cost}, nil
	}}
}

// validate checks a value whose text has size bytes.
func (m *metered) validate(value any, size int) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer func() {
		if cause := recover(); cause == (exhausted{}) {
			err = &Mismatch{Reason: "checking it takes too many steps: simplify the schema, whose alternatives multiply"}
		} else if cause != nil {
			panic(cause)
		}
	}()
	m.left = baseSteps + stepsPerByte*size
	return m.Validate(value)
}
