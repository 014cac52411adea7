package core

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var noon = time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)

func TestNewSecretIsAStandardWebhooksKey(t *testing.T) {
	t.Parallel()
	encoded, ok := strings.CutPrefix(NewSecret(), "whsec_")
	require.True(t, ok)
	key, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	assert.Len(t, key, 32)
	assert.NotEqual(t, "whsec_"+encoded, NewSecret())
}

func TestEverySecretSignsExactlyAsLongAsItWasPromised(t *testing.T) {
	t.Parallel()
	hours := rapid.Map(rapid.IntRange(0, 30), func(n int) time.Duration { return time.Duration(n) * time.Hour })
	rapid.Check(t, func(t *rapid.T) {
		now, secrets := noon, Secrets{{Value: "0"}}
		var promised []time.Time // by secret, for all but the newest
		for n := 1; n < MaxLiveSecrets; n++ {
			overlap := hours.Draw(t, "overlap")
			var err error
			secrets, err = secrets.Rotate(strconv.Itoa(n), now, overlap)
			require.NoError(t, err)
			if promised = append(promised, now.Add(overlap)); overlap == 0 {
				clear(promised)
			}

			now = now.Add(hours.Draw(t, "pause"))
			want := []string{strconv.Itoa(n)}
			for old, until := range slices.Backward(promised) {
				if now.Before(until) {
					want = append(want, strconv.Itoa(old))
				}
			}
			require.Equal(t, want, secrets.Live(now))
		}
	})
}

func TestTooManyLiveSecretsAreRefusedButALeakCanStillBeEnded(t *testing.T) {
	t.Parallel()
	secrets := Secrets{{Value: "0"}}
	for n := 1; n < MaxLiveSecrets; n++ {
		secrets, _ = secrets.Rotate(strconv.Itoa(n), noon, time.Hour)
	}
	_, err := secrets.Rotate("one more", noon, time.Hour)
	assert.Equal(t, Conflict, KindOf(err))
	secrets, err = secrets.Rotate("fresh", noon, 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"fresh"}, secrets.Live(noon))
}
