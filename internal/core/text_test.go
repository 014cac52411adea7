package core

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestCutCountsCodePointsAndTheMark(t *testing.T) {
	t.Parallel()
	fits := strings.Repeat("a", MaxToolResult-1) + "€"
	assert.Equal(t, fits, Cut(fits, MaxToolResult))
	assert.Equal(t, strings.Repeat("a", MaxToolResult-13)+"… [truncated]", Cut(fits+"€", MaxToolResult))
	assert.Equal(t, "a\x00b\uFFFD", Cut("a\x00b\xe2\x82", 10))
	assert.Equal(t, "€€", Cut("€€€", 2), "a limit too small for the mark")
}

func TestCutIsValidBoundedAndKeepsTheStart(t *testing.T) {
	t.Parallel()
	texts := rapid.OneOf(rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
	rapid.Check(t, func(t *rapid.T) {
		text, limit := texts.Draw(t, "text"), rapid.IntRange(0, 40).Draw(t, "limit")
		whole, cut := strings.ToValidUTF8(text, "\uFFFD"), Cut(text, limit)
		assert.True(t, utf8.ValidString(cut))
		assert.Equal(t, min(limit, utf8.RuneCountInString(whole)), utf8.RuneCountInString(cut))
		assert.True(t, strings.HasPrefix(whole, strings.TrimSuffix(cut, CutMark)))
		assert.Equal(t, cut, Cut(cut, limit))
	})
}

func TestJSONKeepsDigitsOrderAndMarkup(t *testing.T) {
	t.Parallel()
	assert.Equal(t, `[{"z":9007199254740993,"a":"<&>"},null,"a&b<c>"]`, string(JSON([]any{Object(`{"z": 9007199254740993, "a": "<&>"}`), Object(nil), "a&b<c>"})))
}

func TestAFailureQuotesNothingAsAnError(t *testing.T) {
	t.Parallel()
	assert.EqualError(t, Failf(CodeModel, "the user said %s", "something private"), "model_error")
}

func TestAGrantNeedsASubjectThatCanBeStored(t *testing.T) {
	t.Parallel()
	assert.NoError(t, Grant{Subject: strings.Repeat("€", 256), TenantID: "t/1"}.Check(""))
	for _, subject := range []string{"", " ", "a\x00", "a\nb", "\xff", strings.Repeat("a", 257)} {
		assert.ErrorContains(t, Grant{Subject: subject}.Check("run_as."), "run_as.subject: ", "%q", subject)
	}
	assert.ErrorContains(t, Grant{Subject: "u", TenantID: "\x00"}.Check(""), "tenant_id: ")
}
