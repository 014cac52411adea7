package api

import (
	"encoding/json"
	"net/url"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func FuzzQueryString(f *testing.F) {
	for _, query := range []string{"limit=1&cursor=", "a=1&a=2", "subject=%00", "subject=%ff", "%", "a;b"} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		if err := checkQuery(query); err != nil {
			require.Contains(t, []core.ErrorKind{core.Malformed, core.Invalid}, core.KindOf(err))
			return
		}
		values, err := url.ParseQuery(query)
		require.NoError(t, err)
		for _, given := range values {
			require.Len(t, given, 1)
			assert.True(t, utf8.ValidString(given[0]))
			assert.NotContains(t, given[0], "\x00")
		}
	})
}

func FuzzBody(f *testing.F) {
	for _, body := range []string{`{"a":[1,{"b":null}]}`, `{"a":1,"a":2}`, `{"a":1,"a"`, "\xff", `{1:2}`, ``} {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		err := checkJSON(body)
		switch {
		case !utf8.Valid(body), !json.Valid(body):
			assert.Equal(t, core.Malformed, core.KindOf(err))
		case err != nil:
			assert.Equal(t, core.Invalid, core.KindOf(err))
		default:
			assert.Error(t, checkJSON([]byte(`{"a":`+string(body)+`,"a":null}`)))
		}
	})
}
