package seal

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	oldKey = "an-old-key-for-tests-0123456789abcdef"
	newKey = "a-new-key-for-tests-0123456789abcdef"
)

func ring(t testing.TB, list string) *Keyring {
	keys, err := Parse(list)
	require.NoError(t, err)
	return keys
}

// The file is never regenerated: a release that fails here cannot read its users' databases, or accept their tokens.
func TestWhatTheFirstReleaseSealedStillOpens(t *testing.T) {
	t.Parallel()
	content, err := os.ReadFile("testdata/format1.json")
	require.NoError(t, err)
	var fixture struct {
		Key      string
		TokenKey []byte `json:"token_key"`
		Values   []struct{ Plain, Sealed []byte }
	}
	require.NoError(t, json.Unmarshal(content, &fixture))
	require.Len(t, fixture.Values, 3)
	keys := ring(t, newKey+","+fixture.Key)
	for _, value := range fixture.Values {
		plain, err := keys.Open(value.Sealed)
		require.NoError(t, err)
		assert.Equal(t, string(value.Plain), string(plain))
	}
	assert.Equal(t, fixture.TokenKey, keys.Derive("token")[1])
}

func TestTheFirstKeySealsAndAllOpen(t *testing.T) {
	t.Parallel()
	both, before := ring(t, newKey+" ,\n"+oldKey), ring(t, oldKey).Seal([]byte("before"))
	plain, err := both.Open(before)
	require.NoError(t, err)
	assert.Equal(t, "before", string(plain))

	after := both.Seal([]byte("after"))
	assert.True(t, bytes.HasPrefix(after, both.Headers()[0]))
	_, err = ring(t, newKey).Open(after)
	require.NoError(t, err)
	_, err = ring(t, oldKey).Open(after)
	assert.ErrorIs(t, err, ErrUnknownKey)
	assert.NotEqual(t, both.Derive("token")[0], both.Derive("cookie")[0])
}

func TestAnyBytesComeBackAndAnyChangeIsNoticed(t *testing.T) {
	t.Parallel()
	keys, random := ring(t, newKey), rand.NewChaCha8([32]byte{1})
	for size := range 64 {
		plain := make([]byte, size)
		_, _ = random.Read(plain)
		sealed := keys.Seal(plain)
		assert.NotEqual(t, sealed, keys.Seal(plain))
		opened, err := keys.Open(sealed)
		require.NoError(t, err)
		assert.Equal(t, string(plain), string(opened))
		for i := range sealed {
			changed := bytes.Clone(sealed)
			changed[i] ^= 1 << (random.Uint64() % 8)
			_, err = keys.Open(changed)
			require.Error(t, err)
			_, err = keys.Open(sealed[:i])
			require.Error(t, err)
		}
	}
}

func TestAShortKeyIsRefusedWithoutBeingQuoted(t *testing.T) {
	t.Parallel()
	_, err := Parse(newKey + ",hunter2")
	assert.EqualError(t, err, "key 2 has 7 characters and needs 32: make one with `openssl rand -base64 32`")
}

func FuzzOpen(f *testing.F) {
	keys := ring(f, newKey)
	f.Add(keys.Seal([]byte("the only text")))
	f.Add(keys.Headers()[0])
	f.Fuzz(func(t *testing.T, sealed []byte) {
		if plain, err := keys.Open(sealed); err == nil {
			assert.Equal(t, "the only text", string(plain))
		}
	})
}
