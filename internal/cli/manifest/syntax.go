package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// parseYAML returns the mapping that a file holds, or else what is wrong with its syntax.
func parseYAML(text []byte) (*yaml.Node, *Mistake) {
	if json.Valid(text) {
		text = jsonString.ReplaceAllFunc(text, requote)
	}
	documents, err := decodeAll(text)
	switch {
	case err != nil:
		return nil, locate(text, err)
	case len(documents) == 0:
		return nil, &Mistake{Message: "is empty: write at least one section, such as agents, or start from `nightshift export`"}
	case len(documents) > 1:
		return nil, &Mistake{Line: documents[1].Line, Message: "starts a second document: remove the --- before it, and write each section once"}
	case documents[0].Kind != yaml.MappingNode:
		return nil, &Mistake{Line: documents[0].Line, Message: "must be a mapping of sections, such as agents and tools"}
	}
	return documents[0], nil
}

var jsonString = regexp.MustCompile(`"([^"\\]|\\.)*"`)

// requote rewrites a JSON string with escapes that YAML has too. It lacks the surrogate pairs in which JSON may write an emoji.
func requote(quoted []byte) []byte { return strconv.AppendQuote(nil, gjson.ParseBytes(quoted).Str) }

// decodeAll returns the documents that are not empty.
func decodeAll(text []byte) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.ShortTag() != nullTag {
			documents = append(documents, root)
		}
	}
}

var parserPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

var noBreakSpace = regexp.MustCompile(`^ *([\w.-]+:)?\x{a0}`)

// hints name the fix for the slips that the parser's own words do not explain. Each pattern is matched against the line.
var hints = []struct {
	line *regexp.Regexp
	fix  string
}{
	{regexp.MustCompile(`^ *\t`), "indent with spaces, not tabs"},
	{regexp.MustCompile("^```"), "remove this line, which belongs to Markdown"},
	{regexp.MustCompile(`^\s*cron:\s+\*`), `put the expression in quotes, as in cron: "*/5 * * * *"`},
	{regexp.MustCompile("(:\\s|^\\s*-\\s|[\\[,])\\s*[*@`%]"), "put a value that starts with *, @, ` or % in quotes"},
	{regexp.MustCompile(`^[^:]*:\s+[^"'{\[].*:(\s|$)`), "put text that has a colon in quotes, or on its own lines after |"},
}

// locate finds the line of a syntax error. The parser often names the start of the block around it, or no line at all,
// so this looks for the shortest start of the file that fails in the same way.
func locate(text []byte, failure error) *Mistake {
	lines := bytes.SplitAfter(text, []byte("\n"))
	i := sort.Search(len(lines)-1, func(last int) bool {
		_, err := decodeAll(bytes.Join(lines[:last+1], nil))
		return err != nil && err.Error() == failure.Error()
	})
	if !utf8.Valid(lines[i]) || bytes.IndexByte(lines[i], 0) >= 0 {
		return &Mistake{Line: i + 1, Message: "is not UTF-8: save the file as UTF-8"}
	}
	fix := "check the indentation, quotes and brackets"
	// YAML takes a no-break space for a letter, so it fails only on a later line.
	if at := slices.IndexFunc(lines[:i+1], noBreakSpace.Match); at >= 0 {
		i, fix = at, "replace the no-break space with an ordinary one"
	}
	for _, hint := range hints {
		if hint.line.Match(lines[i]) {
			fix = hint.fix
			break
		}
	}
	return &Mistake{Line: i + 1, Message: "is not valid YAML (" + parserPrefix.ReplaceAllString(failure.Error(), "") + "): " + fix}
}
