package sdk_test

import (
	"encoding/json"
	"net/http"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func TestSignatureVectors(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile("signature-vectors.json")
	require.NoError(t, err)
	var vectors struct {
		Now   int64
		Cases []struct {
			Name, Header, Secret, Body string
			Valid                      bool
			Headers                    map[string]string
		}
	}
	require.NoError(t, json.Unmarshal(content, &vectors))
	require.NotEmpty(t, vectors.Cases)
	for _, c := range vectors.Cases {
		header := http.Header{}
		for name, value := range c.Headers {
			header.Set(name, value)
		}
		verifier := nightshift.Verifier{
			Secrets: []string{"another secret", c.Secret}, Untimed: c.Header != "webhook-signature",
			Now: func() time.Time { return time.Unix(vectors.Now, 0) },
		}
		if err := verifier.Verify(c.Header, header, []byte(c.Body)); c.Valid {
			assert.NoError(t, err, "%s: %s", c.Header, c.Name)
		} else {
			assert.ErrorIs(t, err, nightshift.ErrSignature, "%s: %s", c.Header, c.Name)
		}
	}
}

func TestAReplayGainsNothingByLeavingOutItsTime(t *testing.T) {
	t.Parallel()
	m := webhook.Message{ID: "1", Body: []byte("{}"), SignatureHeader: webhook.ToolHeader, Secrets: []string{"secret"}}
	header, verifier := webhook.Headers(m, time.Now().Add(-time.Hour)), nightshift.Verifier{Secrets: m.Secrets}
	assert.ErrorContains(t, verifier.Verify(nightshift.ToolHeader, header, m.Body), "replay")
	header = http.Header{nightshift.ToolHeader: header.Values(nightshift.ToolHeader)}
	assert.ErrorIs(t, verifier.Verify(nightshift.ToolHeader, header, m.Body), nightshift.ErrSignature)
}

func TestWhatTheServerSignsVerifiesUntilAByteChanges(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		m := webhook.Message{
			ID: "1", SignatureHeader: webhook.ToolHeader, Body: rapid.SliceOfN(rapid.Byte(), 1, 99).Draw(t, "body"),
			Secrets: rapid.SliceOfN(rapid.StringMatching(`(whsec_)?[a-zé=]{1,12}`), 1, 3).Draw(t, "secrets"),
		}
		header := webhook.Headers(m, time.Now())
		verifier := nightshift.Verifier{Secrets: []string{rapid.SampledFrom(m.Secrets).Draw(t, "held")}, Untimed: rapid.Bool().Draw(t, "untimed")}
		require.NoError(t, verifier.Verify(nightshift.ToolHeader, header, m.Body))
		m.Body[rapid.IntRange(0, len(m.Body)-1).Draw(t, "at")]++
		require.ErrorIs(t, verifier.Verify(nightshift.ToolHeader, header, m.Body), nightshift.ErrSignature)
	})
}
