package sdk_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// printedFile is a block of code whose first line is a comment with the file's name.
var printedFile = regexp.MustCompile("(?s)```\\w+\n((?:#|//) (\\S+\\.\\w+)\n.*?)```")

// testPrintedTests writes the files of docs/testing.md into a project that has the SDKs, and runs the page's command for a runner.
func testPrintedTests(t *testing.T, runner string) {
	root, project := harness.Root(), t.TempDir()
	page, err := os.ReadFile(filepath.Join(root, "docs/testing.md"))
	require.NoError(t, err)
	binary, err := harness.Binary()
	require.NoError(t, err)
	files := map[string]string{"go.mod": "module shop\n\ngo 1.26.0\n\nrequire " + goModule + " v0.0.0\n\nreplace " + goModule + " => ./sdk\n"}
	for _, block := range printedFile.FindAllStringSubmatch(string(page), -1) {
		files[block[2]] = block[1]
	}
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(project, name), []byte(content), 0o644))
	}
	// The links are in folders that no runner searches for tests.
	for link, target := range map[string]string{
		".bin/nightshift": binary, ".bin/pytest": filepath.Join(root, "sdk/python/.venv/bin/pytest"),
		"node_modules/@nightshift-agents/sdk": filepath.Join(root, "sdk/typescript"), "sdk": filepath.Join(root, "sdk/go"),
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(project, link)), 0o755))
		require.NoError(t, os.Symlink(target, filepath.Join(project, link)))
	}

	line := regexp.MustCompile(`(?m)^nightshift dev --model-script \S+ -- ` + runner + `.*`).FindString(string(page))
	require.NotEmpty(t, line)
	output := run(t, []string{"sh", "-c", `cd "$0" && exec ` + line, project}, "PATH="+filepath.Join(project, ".bin")+":"+os.Getenv("PATH"))
	assert.Regexp(t, map[string]string{"pytest": `\b3 passed in`, "node": `pass 3\b`, "go": `ok\s+shop\s+[\d.]+s\n`}[runner], output)
}

const goModule = "github.com/nightshift-agents/nightshift/sdk/go"

func TestThePrintedGoTestsPass(t *testing.T) {
	t.Parallel()
	harness.SkipIfShort(t)
	dependOn(t, "server/dev", "internal/model")
	testPrintedTests(t, "go")
}

func TestAScriptStandsInForEveryProvider(t *testing.T) {
	t.Parallel()
	harness.SkipIfShort(t)
	dir, provider := t.TempDir(), harness.Listen(t, nil)
	for name, content := range map[string]string{
		"script.yaml":     "- when: hello (.*)\n  replies: [{say: 'scripted ${1}'}]\n",
		"nightshift.yaml": "agents:\n  a: {instructions: Help., model: anthropic/one}\n  b: {instructions: Help., model: my_gateway/two}\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	binary, err := harness.Binary()
	require.NoError(t, err)
	env := map[string]string{"HOME": dir, "ANTHROPIC_BASE_URL": provider.URL, "NIGHTSHIFT_PROVIDER_MY_GATEWAY_URL": provider.URL}
	dev, err := harness.Command(env, "dev", "--model-script", "script.yaml", "--apply", "nightshift.yaml", "--",
		"sh", "-c", `"$0" run a "hello first"; "$0" run b "hello second"; "$0" run assistant goodbye`, binary)
	require.NoError(t, err)
	dev.Dir = dir
	output, err := dev.CombinedOutput()

	exit, failed := errors.AsType[*exec.ExitError](err)
	require.True(t, failed, "%s", output)
	assert.Equal(t, 3, exit.ExitCode(), "the command's own exit code, which is that of a failed job")
	for _, want := range []string{"scripted first", "scripted second", `no rule matches "goodbye"`} {
		assert.Contains(t, string(output), want)
	}
	assert.Empty(t, provider.All())
}
