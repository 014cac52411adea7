package e2e

import (
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// demoUser has a home and a temporary folder that must be empty again when the test ends.
func demoUser(t *testing.T, env map[string]string) cliUser {
	dir := t.TempDir()
	env["HOME"], env["TMPDIR"] = dir, dir
	t.Cleanup(func() {
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, left)
	})
	return cliUser{t: t, env: env}
}

// The three run one after another, since each starts a stack of its own.
func TestDemo(t *testing.T) {
	t.Parallel()
	t.Run("shows each step, and ignores the user's settings", func(t *testing.T) {
		theirs := harness.Listen(t, nil)
		shown := demoUser(t, map[string]string{
			"OPENAI_BASE_URL": theirs.URL, "OPENAI_API_KEY": "their-key", "ANTHROPIC_BASE_URL": "not a URL",
			"CALLBACK_URL_ALLOWED_HOSTS": "example.com", "DATABASE_URL": "wrong", "NIGHTSHIFT_ENV": "production",
		}).exits(0, "demo")
		assert.Regexp(t, `(?s)scripted.*A-1001, signed as customer-1 → 200.*409 order already shipped.*403.*attempt 1.*503.*attempt 2.*200.*schedule.*A-1001 is cancelled.*payment.failed.*A-1003, signed as customer-2 → 200`, shown.out)
		assert.Regexp(t, `(?s)obeys the note: refund.*A-1004.*was not sent.*none of its sources.*A-1002 is refunded \$40, and A-1004 \$0`, shown.out)
		assert.Regexp(t, `(?s)due on Friday.*A-1004 is cancelled`, shown.out)
		assert.Empty(t, shown.err)
		assert.Empty(t, theirs.All())
	})
	t.Run("fails if the model only talks", func(t *testing.T) {
		shown := demoUser(t, map[string]string{"NIGHTSHIFT_MODEL": "openai/default", "OPENAI_BASE_URL": stack.Env["OPENAI_BASE_URL"]}).exits(1, "demo")
		assert.Contains(t, shown.out, "openai/default")
		assert.Contains(t, shown.err, "step 3 did not go as it should")
	})
	t.Run("cleans up after two Ctrl-Cs", func(t *testing.T) {
		running, _ := demoUser(t, map[string]string{}).start(`1\. Publish`, "demo")
		running.Signal(syscall.SIGINT)
		assert.Equal(t, 130, running.Stop(syscall.SIGINT), running.Log())
	})
}
