package manifest

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// longestFlowList is the most JSON, in bytes, that a list may have and still be written on one line.
const longestFlowList = 80

// notPlain matches the text that some YAML reader could take for something else, such as no, 007 or 2027-01-02.
var notPlain = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|\PL.*|)$`)

// Format writes definitions as YAML that Parse reads back exactly. schemaURL is named in a comment that editors follow.
func Format(definitions core.Object, schemaURL string) ([]byte, error) {
	out := bytes.NewBufferString("# yaml-language-server: $schema=" + schemaURL + "\n")
	for _, section := range spec.Members(definitions) {
		out.WriteByte('\n')
		encoder := yaml.NewEncoder(out)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(nodeOf(gjson.ParseBytes(core.JSON(spec.Fields{section})))), encoder.Close()); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

func nodeOf(value gjson.Result) *yaml.Node {
	switch {
	case value.IsObject():
		node := &yaml.Node{Kind: yaml.MappingNode}
		value.ForEach(func(name, member gjson.Result) bool {
			node.Content = append(node.Content, textNode(name.Str, false), nodeOf(member))
			return true
		})
		return node
	case value.IsArray():
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value.Array() {
			node.Content = append(node.Content, nodeOf(item))
		}
		if len(value.Raw) <= longestFlowList && !slices.ContainsFunc(node.Content, func(item *yaml.Node) bool { return item.Kind != yaml.ScalarNode }) {
			node.Style = yaml.FlowStyle
		}
		return node
	case value.Type == gjson.String:
		return textNode(value.Str, true)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
}

// textNode writes text of several lines as a block if it may and a block can hold it. Whatever is doubtful is put in double quotes,
// which can hold anything.
func textNode(text string, mayBeBlock bool) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: textTag, Value: text, Style: yaml.DoubleQuotedStyle}
	invisible := strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) })
	switch multiline := strings.Contains(text, "\n"); {
	case invisible:
	case !multiline && !notPlain.MatchString(text):
		node.Style = 0
	// A block that ends in an empty line would take in the one that Format puts between sections.
	case multiline && mayBeBlock && text == strings.TrimLeft(text, " \n") && !strings.HasSuffix(text, "\n\n"):
		node.Style = yaml.LiteralStyle
	}
	return node
}
