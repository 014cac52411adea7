package schema

import (
	"encoding/json"
	"fmt"
	"regexp"
	"regexp/syntax"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	// cacheSize bounds the memory of the compiled schemas that a process keeps, and maxCompiled that of one of them.
	cacheSize, maxCompiled = 64 << 20, 24 << 20
	largeSchema            = 1 << 20
	// maxPattern is the length of the longest regular expression. It bounds what merely parsing one takes.
	maxPattern = 16 << 10

	// About how many bytes a compiled subschema, an exact number and any other value take.
	subschemaSize, numberSize, valueSize = 1200, 512, 64
	// Each subschema holds its path, plain and escaped, which takes up to pathCopies bytes for each of the path's own.
	pathCopies = 5
	// instructionSize is the memory of one instruction of a compiled regular expression, and runeSize of one character in it.
	instructionSize, runeSize = 64, 8
)

var (
	errTooLarge    = fmt.Errorf("it would take more than %d MiB once compiled: use fewer subschemas, shorter names, or smaller repeat counts in patterns", maxCompiled>>20)
	errLongPattern = fmt.Errorf("a pattern is longer than %d KiB: shorten it", maxPattern>>10)
)

// documentSize estimates the memory of a compiled schema without its patterns. path is the length of the value's location.
func documentSize(value any, path int) int {
	// Any value may be a mistake, whose message holds its path.
	size := max(valueSize, path)
	switch value := value.(type) {
	case map[string]any:
		// The ids of inner subschemas are resolved against this one's, which older drafts call id.
		for _, keyword := range []string{"$id", "id"} {
			id, _ := value[keyword].(string)
			path += len(id)
		}
		size = subschemaSize + pathCopies*path
		for key, member := range value {
			size += len(key) + documentSize(member, path+1+len(key))
		}
	case bool:
		size = subschemaSize + pathCopies*path
	case []any:
		for _, item := range value {
			size += documentSize(item, path+len("/0"))
		}
	case json.Number:
		size = max(numberSize, path)
	case string:
		size += len(value)
	}
	return size
}

// footprint adds up the memory of one schema as its regular expressions are compiled.
type footprint struct {
	size int
	// patterns saves compiling one twice: the library checks it, and then uses it. It is nil once the schema is compiled.
	patterns map[string]*regexp.Regexp
	// refusal is the limit that a pattern passed. The library's own error would bury it under the pattern's text.
	refusal error
}

// compilePattern is a jsonschema.RegexpEngine. The library also calls it later for values of the format "regex", which are not kept.
func (f *footprint) compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, ok := f.patterns[pattern]; ok {
		return compiled, nil
	}
	if len(pattern) > maxPattern {
		return nil, f.refuse(errLongPattern)
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	size := f.size + patternSize(parsed)
	if size > maxCompiled {
		return nil, f.refuse(errTooLarge)
	}
	compiled, err := regexp.Compile(pattern)
	if err == nil && f.patterns != nil {
		f.size, f.patterns[pattern] = size, compiled
	}
	return compiled, err
}

func (f *footprint) refuse(err error) error {
	f.refusal = err
	return err
}

// patternSize estimates the memory of a compiled regular expression, where a{1000} takes a thousand instructions.
func patternSize(re *syntax.Regexp) int {
	size := instructionSize + runeSize*len(re.Rune)
	if re.Op == syntax.OpLiteral {
		size = instructionSize * len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += patternSize(sub)
	}
	return size * max(re.Min, re.Max, 1)
}
