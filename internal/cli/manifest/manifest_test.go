package manifest_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/examples/shop"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/cli"
	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
	"github.com/nightshift-agents/nightshift/internal/core"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
)

func parse(text string) *manifest.File {
	return manifest.Parse("f", []byte(text), manifest.Environment{Getenv: func(name string) string { return map[string]string{"SET": "a: \"b\" #c"}[name] }})
}

// inSchedule puts a field on line 3 of a file.
func inSchedule(field string) string { return "schedules:\n  s:\n    " + field + "\n" }

func TestAValueIsReadAsItsFieldNeedsIt(t *testing.T) {
	t.Parallel()
	for field, want := range map[string]string{
		"query: no":                     `"no"`,
		"query: 007":                    `"007"`,
		"query: 1.10":                   `"1.10"`,
		"query: true":                   `"true"`,
		"query: 2027-01-02":             `"2027-01-02"`,
		"query: Pay $5 ${X} {y} # note": `"Pay $5 ${X} {y}"`,
		"query: {env: SET, suffix: 1}":  `"a: \"b\" #c1"`,
		"query:":                        `null`,
		"paused: yes":                   `true`,
		"paused: Off":                   `false`,
		"run_as: {roles: [007, on]}":    `{"roles":["007","on"]}`,
		"metadata: {z: no, 200: 2027-01-02, a: 123456789012345678901234567890, m: 1.50, t: True, env: SET, n: 12:30}": `{"z":"no","200":"2027-01-02","a":123456789012345678901234567890,"m":1.50,"t":true,"env":"SET","n":"12:30"}`,
		"metadata: {b: &x {p: 1, q: 2}, c: {q: 3, <<: *x}}":                                                           `{"b":{"p":1,"q":2},"c":{"q":3,"p":1}}`,
	} {
		file := parse(inSchedule(field))
		require.NoError(t, file.Err(), field)
		assert.Equal(t, want, gjson.GetBytes(file.JSON, "schedules.s.@values.0").Raw, field)
	}
	assert.Equal(t, `{"agents":{"a":{"max_tokens":100000,"max_steps":5}}}`, string(parse("x-base: &base {max_tokens: 100_000, max_steps: '5'}\nagents: {a: *base}").JSON))
}

func TestAMistakeNamesItsLineAndItsFix(t *testing.T) {
	t.Parallel()
	bomb := "x-0: &a0 " + strings.Repeat("x", 10_000) + "\n"
	for i := range 40 {
		bomb += fmt.Sprintf("x-%d: &a%d [*a%d, *a%[3]d]\n", i+1, i+1, i)
	}
	for text, want := range map[string]string{
		inSchedule("cron: */5 * * * *"):                  `^f:3: .*put the expression in quotes`,
		inSchedule("cron: * * * * *"):                    `^f:3: .*put the expression in quotes`,
		inSchedule("query: Note: this"):                  `^f:3: .*has a colon`,
		inSchedule("query: {order}"):                     `^f:3: schedules.s.query: must be text`,
		inSchedule("query: Cancel order #1001"):          `^f:3: .*starts a comment`,
		inSchedule("query: !env SET"):                    `^f:3: .*the tag !env`,
		inSchedule("query: {env: UNSET}"):                `^f:3: .*UNSET is not set: set it$`,
		inSchedule("query: {env: SET, default: x}"):      `^f:3: .*only env, prefix and suffix`,
		inSchedule("query: caf\xe9"):                     `^f:3: is not UTF-8`,
		inSchedule("query: \"open\n    agent: a"):        `^f:3: .*quotes`,
		inSchedule("callback_secret: ${SECRET}"):         `^f:3: .*write \{env: NAME\}`,
		inSchedule("callback_secret: {env: UNSET}"):      `^f:3: .*--keep-secrets`,
		inSchedule("metadata: {zip: 01234}"):             `^f:3: schedules.s.metadata.zip: 01234 could be read`,
		inSchedule("metadata: {phone: +4930123}"):        `^f:3: .*in quotes`,
		inSchedule("metadata: {x: .inf}"):                `^f:3: .*in quotes`,
		inSchedule("query: a\n    query: b"):             `^f:4: schedules.s.query: is also on line 3`,
		inSchedule("query: a\n\tagent: b"):               `^f:4: .*not tabs`,
		inSchedule("query: a\n    cron: b\n   agent: c"): `^f:5: .*indentation`,
		inSchedule("query: a\n    agent: *nothing"):      `^f:4: .*unknown anchor`,
		inSchedule("metadata: &me {me: *me}"):            `^f: is too large`,
		inSchedule("metadata: &me {<<: *me}"):            `^f: is too large`,
		bomb + "agents: *a40":                            `^f: is too large`,
		"agents: {a: {max_steps: 010}}":                  `^f:1: .*010 could be read`,
		"agents: {}\n---\ntools: {}":                     `^f:3: starts a second document`,
		"```yaml\nagents: {}":                            `^f:1: .*Markdown`,
		inSchedule("query:\u00a0a\n    agent: b"):        `^f:3: .*no-break space`,
		"- agents":         `^f:1: must be a mapping`,
		"---\n# nothing\n": `^f: is empty`,
	} {
		err := parse(text).Err()
		require.Error(t, err, text)
		assert.Regexp(t, want, err.Error())
	}
}

func TestTheServersMistakesAreShownAtTheNearestLine(t *testing.T) {
	t.Parallel()
	file := parse("schedules:\n  v1.2:\n    query: {env: UNSET}\n    required_tools:\n      - a\n      - b\n")
	for _, field := range []string{"schedules.v1.2.required_tools[1]", "schedules.v1.2.run_as.subject", "schedules.v1.2.query", "agents.gone"} {
		file.Add(field, "is wrong")
	}
	wrong, _ := errors.AsType[*manifest.Error](file.Err())
	var lines []int
	for _, mistake := range wrong.Mistakes {
		lines = append(lines, mistake.Line)
	}
	assert.Equal(t, []int{0, 2, 3, 6}, lines)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	const text = "agents:\n  a:\n    instructions: |\n      Grüße 😀\n      two\n"
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	require.NoError(t, err)
	for _, saved := range []string{text, windows, "\uFEFF" + windows, utf16, "---\n" + text + "---\n", `{"agents": {"a": {"instructions": "Gr\u00fc\u00dfe \ud83d\ude00\ntwo\n"}}}`} {
		assert.Equal(t, `{"agents":{"a":{"instructions":"Grüße 😀\ntwo\n"}}}`, string(parse(saved).JSON))
	}
}

func TestWhatIsFormattedAndPrintedIsReadBackExactly(t *testing.T) {
	t.Parallel()
	pieces := []string{"\n", "\n\n", " ", "\t", "\r", "a", "b c", "no", "null", "007", "1e3", "#1", ": ", "- ", "*", "<<", "---", "{", "'", "\"", "\\", "😀", "\u202e", "\u2028", "\u0085", "\u00a0", "\x00", "\uFEFF", "${X}", ",", "?"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		draw := func() string { return text.Draw(t, "text") }
		metadata := map[string]any{draw(): []any{draw(), map[string]any{draw(): draw()}, []any{draw(), nil, 1e21}}, "empty": map[string]any{}}
		definitions := core.JSON(map[string]any{
			"agents": map[string]any{"a": map[string]any{"instructions": draw()}}, "schedules": map[string]any{draw(): map[string]any{"metadata": metadata, "query": draw()}},
		})
		written, err := manifest.Format(definitions, "schema.json")
		require.NoError(t, err)
		file := parse(cli.Text(string(written)))
		require.NoError(t, file.Err(), "%s", written)
		require.True(t, spec.Same(definitions, file.JSON), "%s\n%s\n%s", definitions, written, file.JSON)
	})
}

func TestTheSchemaJudgesAFileAsItIsWritten(t *testing.T) {
	t.Parallel()
	source, err := jsonschema.UnmarshalJSON(bytes.NewReader(spec.FileSchema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("schema.json", source))
	schema, err := compiler.Compile("schema.json")
	require.NoError(t, err)
	for text, valid := range map[string]bool{
		string(shop.Definitions):       true,
		"x-base: {a: 1}\nsettings: {}": true,
		"mcp_servers: {a: {url: u, headers: {A: {env: B, prefix: c}, D: (stored)}}}":                   true,
		"tools: {a: {url: u, pin: {a: subject, b: context.plan, c: 'trigger:/id', d: {value: [7]}}}}":  true,
		"tools: {a: {url: u, sources: {a: [request]}, limits: [{sum: a, max: 1}], on_breach: refuse}}": true,
		"tools: {a: {url: u, pin: {a: subjct}}}":                                                       false,
		"tools: {a: {url: u, limits: [{max: 1, per: day}]}}":                                           false,
		"mcp_servers: {a: {url: u, tools: {b: {pin: {c: 7}}}}}":                                        false,
		"agent: {}":                                  false,
		"agents: {a: {}}":                            false,
		"tools: {a: {url: {variable: B}}}":           false,
		"tools: {a: {url: u, idempotnt: true}}":      false,
		"tools: {a: {url: u, timeout_seconds: 601}}": false,
	} {
		var file any
		require.NoError(t, yaml.Unmarshal([]byte(text), &file))
		assert.Equal(t, valid, schema.Validate(file) == nil, text)
	}
}
