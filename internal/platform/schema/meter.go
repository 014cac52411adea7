package schema

import (
	"bytes"
	"reflect"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/message"
)

const (
	// A value may use baseSteps subschemas, and stepsPerByte more for each of its bytes. Without a bound, forty
	// definitions that each refer twice to the next would hold a worker for days, beyond any job's time-out.
	baseSteps    = 100_000
	stepsPerByte = 4
	// maxFaults is about how many faults a validation keeps. The library would keep them all, at up to 2 KB each.
	maxFaults = 5000
	// A fault that may list property names counts once more for each namesPerFault of them.
	namesPerFault = 64
	// stepSize is about how many bytes a step adds to a compiled subschema.
	stepSize = 700
)

// metered is a compiled schema that counts its steps and its faults. The library has one count for all callers, so
// they take turns.
type metered struct {
	root *jsonschema.Schema
	// types and fields are read from the root before its keywords go behind a step.
	types  *jsonschema.Types
	fields map[string]bool

	mu           sync.Mutex
	left, faults int
}

// annotations checks title, description and the like, which the library skips once it has a vocabulary of ours.
// The document is built into the library, so nothing is fetched.
var annotations = jsonschema.NewCompiler().MustCompile("https://json-schema.org/draft/2020-12/meta/meta-data")

type exhausted struct{}

// unlisted is the kind of errUnlisted, which stands for every fault past maxFaults.
type unlisted struct{}

func (unlisted) KeywordPath() []string { return nil }

func (unlisted) LocalizedString(*message.Printer) string {
	return "differs from the schema in too many places to list"
}

var errUnlisted = &jsonschema.ValidationError{ErrorKind: unlisted{}}

// step applies one subschema's keywords, so it sees each use of the subschema and how that ends.
type step struct {
	of       *metered
	keywords jsonschema.Schema
}

func (s *step) Validate(ctx *jsonschema.ValidatorContext, value any) {
	m, before := s.of, s.of.faults
	if m.left--; m.left < 0 {
		panic(exhausted{}) // the library has no other way to stop
	}
	switch err := ctx.Validate(&s.keywords, value, nil); {
	case err == nil:
		m.faults = before // those of the branches that were not taken have been dropped
	case before >= maxFaults:
		ctx.AddErr(errUnlisted)
	default:
		object, _ := value.(map[string]any)
		m.faults += 1 + (len(object)+len(s.keywords.Required))/namesPerFault
		ctx.AddErr(err)
	}
}

// subschemas collects what a compiler makes of a document.
type subschemas map[*jsonschema.Schema]bool

// vocabulary is how the library shows each subschema that is an object.
func (all subschemas) vocabulary() *jsonschema.Vocabulary {
	return &jsonschema.Vocabulary{URL: "nightshift:///meter", Schema: annotations, Compile: func(ctx *jsonschema.CompilerContext, _ map[string]any) (jsonschema.SchemaExt, error) {
		all[ctx.Enqueue(nil)] = true
		return nil, nil
	}}
}

// addFalse adds the subschemas that are just false, where one parent can make many faults of them.
func (all subschemas) addFalse() {
	for s := range all {
		items, _ := s.Items.(*jsonschema.Schema)
		children := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, s.PrefixItems,
			[]*jsonschema.Schema{items, s.Items2020, s.Contains, s.UnevaluatedItems, s.UnevaluatedProperties, s.PropertyNames})
		for _, child := range s.PatternProperties {
			children = append(children, child)
		}
		for _, child := range children {
			if child != nil && child.Bool != nil && !*child.Bool {
				all[child] = true
			}
		}
	}
}

// identifying are the fields of a subschema by which the library finds it, and words its errors.
var identifying = []string{"DraftVersion", "Location", "RecursiveAnchor", "DynamicAnchor"}

// meter moves the keywords of each subschema behind a step. An extension beside them would not do, because the library
// runs it last, and not at all for a value of the wrong type.
func meter(root *jsonschema.Schema, all subschemas) *metered {
	m := &metered{root: root, types: root.Types, fields: fieldsOf(root)}
	all.addFalse()
	keywords := slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[jsonschema.Schema]()), func(f reflect.StructField) bool {
		return !f.IsExported() || slices.Contains(identifying, f.Name)
	})
	for s := range all {
		moved := &step{m, *s}
		for _, keyword := range keywords {
			reflect.ValueOf(s).Elem().FieldByIndex(keyword.Index).SetZero()
		}
		s.Extensions = []jsonschema.SchemaExt{moved}
	}
	return m
}

// validate checks valid JSON. It is parsed under the lock, so that a caller who waits holds only its text.
func (m *metered) validate(text []byte) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer func() {
		if cause := recover(); cause == (exhausted{}) {
			err = &Mismatch{Reason: "checking it takes too many steps: simplify the schema, whose alternatives multiply"}
		} else if cause != nil {
			panic(cause)
		}
	}()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return err
	}
	m.left, m.faults = baseSteps+stepsPerByte*len(text), 0
	return m.root.Validate(value)
}
