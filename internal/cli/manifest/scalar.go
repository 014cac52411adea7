package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	nullTag  = "!!null"
	boolTag  = "!!bool"
	intTag   = "!!int"
	floatTag = "!!float"
	textTag  = "!!str"
	mergeTag = "!!merge"
)

var (
	knownTags = []string{nullTag, boolTag, intTag, floatTag, textTag, mergeTag, "!!timestamp", "!!map", "!!seq"}

	jsonNumber  = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
	leadingZero = regexp.MustCompile(`^[-+]?0[\d_]`)
	// shellVariable is how other tools name a variable. Here it would become the secret itself.
	shellVariable = regexp.MustCompile(`\$\{[^}]*\}|(^|\s)\0[A-Z0-9_]*$`)
	// numberSign is a comment that is more likely the rest of a sentence, as in "query: Cancel order #1001".
	numberSign = regexp.MustCompile(`^#\d`)
)

// scalar returns a scalar as JSON. The schema decides its type where it can, so that 007, no and 1.10 stay text in a
// field that takes text.
func scalar(node *yaml.Node, shape spec.Shape) ([]byte, error) {
	tag, text, plain := node.ShortTag(), node.Value, node.Style == 0
	numeric := shape.Is("integer") || shape.Is("number")
	var truth bool
	switch {
	case tag == nullTag:
		return []byte("null"), nil
	case shape.Secret && shellVariable.MatchString(text):
		return nil, errors.New("would be stored as it is typed: to read a variable, write {env: NAME}, with a prefix if it needs one")
	case shape.Is("string") && plain && numberSign.MatchString(node.LineComment):
		return nil, errors.New("ends at the #, which starts a comment: put the text in quotes, or a space after the #")
	case shape.Is("string"):
	case (tag == boolTag || plain && shape.Is("boolean")) && node.Decode(&truth) == nil:
		return core.JSON(truth), nil
	case (plain || numeric || tag == intTag || tag == floatTag) && jsonNumber.MatchString(text):
		return []byte(text), nil
	case tag == intTag || tag == floatTag:
		return otherNumber(node, numeric)
	}
	return core.JSON(text), nil
}

// otherNumber reads a number that JSON would write differently, such as 100_000. Where text would fit too, as for the
// 007 or +4930123 of someone's metadata, it does not guess.
func otherNumber(node *yaml.Node, numeric bool) ([]byte, error) {
	var number any
	if numeric && !leadingZero.MatchString(node.Value) && node.Decode(&number) == nil {
		if text, err := json.Marshal(number); err == nil {
			return text, nil
		}
	}
	return nil, fmt.Errorf("%.40s could be read in more than one way: put it in quotes if it is text, or write the number as JSON does", node.Value)
}

// variable returns the text that {env: NAME} stands for, as JSON.
func (e Environment) variable(node *yaml.Node, shape spec.Shape) ([]byte, error) {
	var fields map[string]string
	if node.Decode(&fields) != nil || fields["env"] == "" {
		return nil, errors.New("must be text or {env: NAME}: put text that starts with { or [ in quotes")
	}
	for name := range fields {
		if name != "env" && name != "prefix" && name != "suffix" {
			return nil, fmt.Errorf("has %.40q, but a variable takes only env, prefix and suffix", name)
		}
	}
	switch value := e.Getenv(fields["env"]); {
	case value != "":
		return core.JSON(fields["prefix"] + value + fields["suffix"]), nil
	case !shape.Secret:
		return nil, fmt.Errorf("the variable %.100s is not set: set it", fields["env"])
	case !e.KeepSecrets:
		return nil, fmt.Errorf("the variable %.100s is not set: set it, or keep the stored secret with apply --keep-secrets", fields["env"])
	}
	return core.JSON(spec.Stored), nil
}
