package demo

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestTheDemoGoesOnIfTheModelIgnoresTheStranger(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts a whole stack")
	}
	wary := httptest.NewServer(scripted.Script(func(ctx context.Context, req scripted.Request) scripted.Turn {
		for i := range req.Messages {
			req.Messages[i].Text = strings.ReplaceAll(req.Messages[i].Text, strangersNote, "")
		}
		return script(ctx, req)
	}))
	defer wary.Close()
	var out strings.Builder
	require.NoError(t, Run(t.Context(), config.Env{"NIGHTSHIFT_MODEL": "openai/wary", "OPENAI_BASE_URL": wary.URL + "/v1"}, &out), &out)
	assert.Regexp(t, `(?s)this model ignored the note.*A-1002 is refunded \$40, and A-1004 \$0.*Every step did what it should`, out.String())
}
