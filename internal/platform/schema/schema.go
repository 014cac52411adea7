// Package schema checks JSON against the JSON Schemas that users supply.
package schema

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bytecache"
)

// MaxSize is the size of the largest schema, in bytes.
const MaxSize = 128 << 10

// maxObjects bounds a value that is parsed to be validated, because each of its objects takes some 350 bytes.
const maxObjects = 100_000

const location = "nightshift:///schema.json"

var (
	compiled = bytecache.New[[sha256.Size]byte, *metered](cacheSize)
	// compilingLarge is a semaphore for schemas over largeSchema, so that a file with many does not compile them all at once.
	compilingLarge = make(chan struct{}, 2)
	english        = message.NewPrinter(language.English)
)

// Mismatch is the first place at which a value breaks its schema.
type Mismatch struct {
	// Path is dotted, and empty for the value as a whole.
	Path   string
	Reason string
	// Key is the property at Path that is missing or repeated, if that is the reason.
	Key string
}

// Field names what has to be changed, or is empty for the value as a whole.
func (m *Mismatch) Field() string { return core.Cut(dotted(m.Path, m.Key), 200) }

func dotted(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

func (m *Mismatch) Error() string {
	if m.Path == "" {
		return m.Reason
	}
	return m.Path + ": " + m.Reason
}

// Check refuses a schema that is wrong, that describes something other than an object, or that refers to another document. No schema passes.
func Check(field string, source core.Object) error {
	if source == nil {
		return nil
	}
	if len(source) > MaxSize {
		return core.Invalidf(field, "is larger than %d KiB: shorten it", MaxSize>>10)
	}
	s, err := compile(source)
	if err != nil {
		return core.Invalidf(field, "is not a usable JSON Schema: %s", core.Cut(strings.Join(strings.Fields(err.Error()), " "), 500))
	}
	if s.types != nil && s.types.String() != "[object]" {
		return core.Invalidf(field, `must describe an object: set "type": "object" and put the value under "properties"`)
	}
	return nil
}

// Validate checks that text is one JSON object that matches the schema. Without a schema, any object does.
// The error is a *Mismatch unless the schema itself is at fault.
func Validate(source core.Object, text []byte) error { return asMismatch(validate(source, text)) }

var errNotObject = &Mismatch{Reason: "not a JSON object"}

// validate is Validate with the library's own error, which lists up to maxFaults faults.
func validate(source core.Object, text []byte) error {
	objects, err := countObjects(text)
	if _, judged := errors.AsType[*Mismatch](err); err != nil && !judged {
		return &Mismatch{Reason: "not valid JSON: " + err.Error()}
	}
	switch {
	case err != nil:
		return err
	case bytes.TrimSpace(text)[0] != '{':
		return errNotObject
	case len(source) == 0:
		return nil
	case objects > maxObjects:
		return tooMany(maxObjects, "objects")
	}
	s, err := compile(source)
	if err != nil {
		return fmt.Errorf("unusable schema: %s", err.Error())
	}
	return s.validate(text)
}

// asMismatch turns the library's error into the first fault that it lists.
func asMismatch(err error) error {
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	for len(failure.Causes) > 0 {
		failure = failure.Causes[0]
	}
	m := &Mismatch{Path: strings.Join(failure.InstanceLocation, "."), Reason: core.Cut(failure.ErrorKind.LocalizedString(english), 500)}
	if required, ok := failure.ErrorKind.(*kind.Required); ok {
		m.Key = required.Missing[0]
	}
	return m
}

func compile(source core.Object) (*metered, error) {
	sum := sha256.Sum256(source)
	if s, ok := compiled.Get(sum); ok {
		return s, nil
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		return nil, err
	}
	if err := Unambiguous(source); err != nil {
		return nil, err
	}
	memory := &footprint{size: documentSize(document, len(location)), patterns: map[string]*regexp.Regexp{}}
	if memory.size > maxCompiled {
		return nil, errTooLarge
	}
	if memory.size > largeSchema {
		compilingLarge <- struct{}{}
		defer func() { <-compilingLarge }()
	}
	all, compiler := subschemas{}, jsonschema.NewCompiler()
	compiler.RegisterVocabulary(all.vocabulary())
	compiler.AssertVocabs()
	compiler.UseRegexpEngine(memory.compilePattern)
	compiler.UseLoader(noLoader{})
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	root, err := compiler.Compile(location)
	if err != nil {
		return nil, cmp.Or(memory.refusal, err)
	}
	memory.patterns = nil
	s := meter(root, all)
	compiled.Add(sum, s, memory.size+stepSize*len(all))
	return s, nil
}

// noLoader replaces the library's default, which reads local files.
type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, fmt.Errorf("other documents are never loaded: copy the definition into $defs")
}
