package e2e

import (
	"bytes"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

func TestProjectCommandsUseTheStackThatWasMeantAndSayWhich(t *testing.T) {
	t.Parallel()
	type env = map[string]string
	home := env{"HOME": t.TempDir()}
	start := func() *harness.Stack {
		s, err := harness.Start(home, "--no-worker")
		require.NoError(t, err)
		t.Cleanup(s.Close)
		return s
	}
	first, last := start(), start()
	project := func(settings env, args ...string) (printed, said string, err error) {
		maps.Copy(settings, home)
		cmd, err := harness.Command(settings, append([]string{"project"}, args...)...)
		require.NoError(t, err)
		var stderr bytes.Buffer
		cmd.Stderr = &stderr
		stdout, err := cmd.Output()
		return string(stdout), stderr.String(), err
	}

	for _, c := range []struct {
		settings env
		flags    []string
		meant    *harness.Stack
	}{
		{env{"NIGHTSHIFT_URL": first.APIURL}, nil, first},
		{env{"NIGHTSHIFT_URL": strings.Replace(first.APIURL, "127.0.0.1", "localhost", 1) + "/"}, nil, first},
		{env{"NIGHTSHIFT_URL": last.APIURL}, []string{"--data-dir", first.Info.Dir}, first},
		{env{}, nil, last},
	} {
		printed, said, err := project(c.settings, append([]string{"create", "shop", "--json"}, c.flags...)...)
		require.NoError(t, err, said)
		assert.Contains(t, said, "dev stack at "+c.meant.APIURL)
		p := c.meant.Owner(t, gjson.Get(printed, "project_id").Str, gjson.Get(printed, "api_key").Str)
		p.Get(p.Base).Want(200)
		_, said, err = project(c.settings, append([]string{"delete", p.ID}, c.flags...)...)
		require.NoError(t, err, said)
		assert.Contains(t, said, "dev stack at "+c.meant.APIURL)
		p.Get(p.Base).Want(401)
	}

	_, said, err := project(env{"NIGHTSHIFT_URL": stack.APIURL}, "create", "shop")
	require.Error(t, err, "a server that is neither of the two")
	assert.Contains(t, said, "set DATABASE_URL")
}
