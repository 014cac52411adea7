package manifest

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// A few lines of aliases can stand for an endless document, so a conversion stops at these limits. The server takes less.
const (
	maxOutput = 32 << 20
	maxSteps  = 2 << 20
	maxDepth  = 200
)

const markedDepth = 8

// converter writes YAML nodes as JSON, with the keys in their order and the numbers as they were typed.
type converter struct {
	*File
	env   Environment
	out   []byte
	steps int
}

func (c *converter) exhausted() bool { return c.steps > maxSteps || len(c.out) > maxOutput }

// step counts a visit to a node, and reports whether the conversion may go on.
func (c *converter) step(depth int) bool {
	if c.steps++; depth > maxDepth {
		c.steps = maxSteps + 1
	}
	return !c.exhausted()
}

// mark remembers the line of a path, down to the depth at which the server names fields.
func (c *converter) mark(path string, node *yaml.Node, depth int) {
	if depth < markedDepth {
		c.lines[path] = node.Line
	}
}

func (c *converter) report(node *yaml.Node, path, format string, args ...any) {
	c.mistakes = append(c.mistakes, Mistake{node.Line, path, fmt.Sprintf(format, args...)})
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// convert writes the node at a path. shape is what the file's schema expects there.
func (c *converter) convert(node *yaml.Node, shape spec.Shape, path string, depth int) {
	if !c.step(depth) {
		return
	}
	var value []byte
	var err error
	switch node = resolve(node); {
	case !slices.Contains(knownTags, node.ShortTag()):
		err = fmt.Errorf("starts with the tag %.40s, which means nothing here: put text in quotes, and write a variable as {env: NAME}", node.Tag)
	case node.Kind == yaml.ScalarNode:
		value, err = scalar(node, shape)
	case shape.TakesVariable():
		value, err = c.env.variable(node, shape)
	case node.Kind == yaml.MappingNode:
		c.object(node, shape, path, depth)
	default:
		c.array(node, shape, path, depth)
	}
	if err != nil {
		c.report(node, path, "%v", err)
		value, c.unreadable[path] = []byte("null"), true
	}
	c.out = append(c.out, value...)
}

func (c *converter) array(node *yaml.Node, shape spec.Shape, path string, depth int) {
	c.out = append(c.out, '[')
	for i, item := range node.Content {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		at := fmt.Sprintf("%s[%d]", path, i)
		c.mark(at, item, depth)
		c.convert(item, shape.Member(""), at, depth+1)
	}
	c.out = append(c.out, ']')
}

func (c *converter) object(node *yaml.Node, shape spec.Shape, path string, depth int) {
	members := c.members(node, path, depth)
	if depth == 0 {
		members = slices.DeleteFunc(members, func(m member) bool { return strings.HasPrefix(m.key.Value, spec.AnchorsPrefix) })
	}
	c.out = append(c.out, '{')
	for i, m := range members {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		at := core.JoinFields(path, m.key.Value)
		c.mark(at, m.key, depth)
		c.out = append(append(c.out, core.JSON(m.key.Value)...), ':')
		c.convert(m.value, shape.Member(m.key.Value), at, depth+1)
	}
	c.out = append(c.out, '}')
}

type member struct{ key, value *yaml.Node }

// members returns a mapping's own members, followed by those that it merges in with << and does not have itself.
func (c *converter) members(node *yaml.Node, path string, depth int) (members []member) {
	lines := map[string]int{}
	var merged []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := resolve(pair[0]), pair[1]
		switch first, repeated := lines[key.Value]; {
		case !c.step(depth):
			return nil
		case key.Kind != yaml.ScalarNode:
			c.report(key, path, "has a key that is not text: put it in quotes")
		case key.ShortTag() == mergeTag && resolve(value).Kind == yaml.SequenceNode:
			merged = append(merged, resolve(value).Content...)
		case key.ShortTag() == mergeTag:
			merged = append(merged, value)
		case repeated:
			c.report(key, core.JoinFields(path, key.Value), "is also on line %d: remove or rename one of them", first)
		default:
			lines[key.Value], members = key.Line, append(members, member{key, value})
		}
	}
	for _, source := range merged {
		if resolve(source).Kind != yaml.MappingNode {
			c.report(source, path, "can merge only mappings with <<")
			continue
		}
		for _, m := range c.members(resolve(source), path, depth+1) {
			if _, own := lines[m.key.Value]; !own {
				lines[m.key.Value], members = m.key.Line, append(members, m)
			}
		}
	}
	return members
}
