package sdk_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// stack is started by the first test that is not skipped.
var stack *harness.Stack

var startStack = sync.OnceValue(func() (err error) {
	stack, err = harness.Start(nil)
	return err
})

func TestMain(m *testing.M) {
	code := m.Run()
	if stack != nil {
		stack.Close()
	}
	os.Exit(code)
}

func newProject(t *testing.T) harness.Project {
	t.Helper()
	harness.SkipIfShort(t)
	require.NoError(t, startStack())
	return stack.Project(t)
}

// language says how to run one SDK. Its paths start at the repository's root.
type language struct {
	name string
	// runner starts the command that runs its tests in docs/testing.md.
	runner string
	// needs are programs in PATH, and installed are programs that .ci/sdks installs.
	needs, installed   []string
	build              [][]string
	tests, exampleShop []string
}

// runLimit is ample for a command that starts a stack and a browser on a busy machine.
const runLimit = 8 * time.Minute

const installAdvice = "with Python 3.11 and Node 20 or later in PATH, run .ci/sdks install"

const python = "sdk/python/.venv/bin/python"

var languages = []language{{
	name:        "python",
	runner:      "pytest",
	installed:   []string{python, "sdk/python/.venv/bin/pytest"},
	tests:       []string{python, "-m", "pytest", "-q", "sdk/python"},
	exampleShop: []string{python, "examples/shop/python/shop.py"},
}, {
	name:        "typescript",
	runner:      "node",
	needs:       []string{"node", "npm"},
	installed:   []string{"sdk/typescript/node_modules/.bin/tsc", "examples/shop/typescript/node_modules/.bin/tsc"},
	build:       [][]string{{"npm", "run", "build", "--prefix", "sdk/typescript"}, {"npm", "run", "build", "--prefix", "examples/shop/typescript"}},
	tests:       []string{"npm", "test", "--prefix", "sdk/typescript"},
	exampleShop: []string{"node", "examples/shop/typescript/dist/shop.js"},
}}

func TestSDK(t *testing.T) {
	t.Parallel()
	harness.SkipIfShort(t)
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			l.prepare(t)
			t.Run("suite", func(t *testing.T) { t.Parallel(); testSuite(t, l) })
			t.Run("shop", func(t *testing.T) { t.Parallel(); testShop(t, l) })
			t.Run("docs", func(t *testing.T) { t.Parallel(); testPrintedTests(t, l.runner) })
			if l.name == "typescript" {
				t.Run("chat", func(t *testing.T) { t.Parallel(); testChatPage(t) })
			}
		})
	}
}

// need fails CI, and skips elsewhere, if a program is missing.
func need(t *testing.T, advice string, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing: %s", program, advice)
			t.Skipf("%s is missing: %s", program, advice)
		}
	}
}

// prepare builds the SDK.
func (l language) prepare(t *testing.T) {
	t.Helper()
	wanted := slices.Clone(l.needs)
	for _, file := range l.installed {
		wanted = append(wanted, filepath.Join(harness.Root(), file))
	}
	need(t, installAdvice, wanted...)
	dependOn(t, "sdk/signature-vectors.json", "sdk/openapi.json", "sdk/"+l.name, "examples/shop/"+l.name)
	for _, step := range l.build {
		run(t, step)
	}
}

// dependOn shows go test the files that other programs read, so that a cached pass does not outlive them.
func dependOn(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		require.NoError(t, filepath.Walk(filepath.Join(harness.Root(), path), func(_ string, info fs.FileInfo, err error) error {
			if err == nil && slices.Contains([]string{"node_modules", "dist", ".venv", "__pycache__", ".pytest_cache"}, info.Name()) {
				return filepath.SkipDir
			}
			return err
		}))
	}
}

func command(ctx context.Context, args []string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	// npm and nightshift pass SIGTERM on to their children.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	// A child of a killed command may keep its output open.
	cmd.Dir, cmd.Env, cmd.WaitDelay = harness.Root(), append(os.Environ(), env...), harness.Patience
	return cmd
}

// run returns what a command printed, and fails the test unless it succeeds.
func run(t *testing.T, args []string, env ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), runLimit)
	defer cancel()
	output, err := command(ctx, args, env...).CombinedOutput()
	t.Log(string(output))
	require.NoError(t, err, args)
	return string(output)
}
