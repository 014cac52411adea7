// Package manifest turns nightshift.yaml into the JSON that the server applies, and back. It remembers the line of every
// field, so that the server's mistakes can be shown at their place in the file.
package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// DefaultName is the file that commands read unless they are given another.
const DefaultName = "nightshift.yaml"

// Environment says where the values of {env: NAME} come from.
type Environment struct {
	Getenv func(string) string
	// KeepSecrets makes a secret whose variable is not set keep its stored value. Otherwise that is a mistake.
	KeepSecrets bool
}

// File is a file that has been read.
type File struct {
	name string
	// JSON is its content, with null in place of each value that has a mistake. It is nil if the file is not YAML.
	JSON core.Object
	// lines has the line of each field, by its path.
	lines    map[string]int
	mistakes []Mistake
	// unreadable has the paths of the values that were replaced by null.
	unreadable map[string]bool
}

// Mistake is something wrong at one place in a file. Line is 0 if it concerns the whole file.
type Mistake struct {
	Line    int    `json:"line"`
	Field   string `json:"field"`
	Message string `json:"message"`
}

// Error lists a file's mistakes, in the order of their lines.
type Error struct {
	File     string    `json:"file"`
	Mistakes []Mistake `json:"mistakes"`
}

// Error has one line for each mistake, in the form that editors and CI link to.
func (e *Error) Error() string {
	lines := make([]string, len(e.Mistakes))
	for i, m := range e.Mistakes {
		place := e.File
		if m.Line > 0 {
			place += fmt.Sprint(":", m.Line)
		}
		lines[i] = place + ": " + (&core.Error{Field: m.Field, Message: m.Message}).Error()
	}
	return strings.Join(lines, "\n")
}

// Parse reads a file in YAML or JSON, as far as it can. Err reports the mistakes that it found.
func Parse(name string, content []byte, env Environment) *File {
	f := &File{name: name, lines: map[string]int{}, unreadable: map[string]bool{}}
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), content) // a decoder replaces what it cannot read
	root, mistake := parseYAML(text)
	if mistake != nil {
		f.mistakes = []Mistake{*mistake}
		return f
	}
	c := converter{File: f, env: env}
	if c.convert(root, spec.FileShape(), "", 0); c.exhausted() {
		f.mistakes = []Mistake{{Message: "is too large once its aliases are expanded: check for an alias inside its own anchor"}}
		return f
	}
	f.JSON = c.out
	return f
}

// Add records a mistake that the server found, at the line of its field or of the nearest one around that.
// It skips a field that could not be read, since the server saw only a null there.
func (f *File) Add(field, message string) {
	if f.unreadable[field] {
		return
	}
	path := field
	for f.lines[path] == 0 && path != "" {
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	f.mistakes = append(f.mistakes, Mistake{f.lines[path], field, message})
}

// Err returns an *Error with the file's mistakes, or nil if it has none.
func (f *File) Err() error {
	if len(f.mistakes) == 0 {
		return nil
	}
	slices.SortStableFunc(f.mistakes, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return &Error{f.name, f.mistakes}
}
