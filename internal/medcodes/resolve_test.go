package medcodes

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/core"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
)

func TestFirstCode(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, fixtures()...)
	for query, want := range map[string]string{
		"e119": "E11.9", " E11.9 ": "E11.9", "What is E11.65?": "E11.65", "0src0jz": "0SRC0JZ", "drg 64": "064", "470": "470", "modifier LT": "LT",
		"type II diabetes": "E11.9", "T2DM with high blood sugar": "E11.65", "pneumonia": "J18.9", "pnuemonia": "J18.9",
		"migraine without aura": "G43.009", "migraine with aura": "G43.109",
		"tennis elbow": "M77.10", "left tennis elbow": "M77.12", "back pain": "M54.9", "nephrolithiasis": "N20.0", "renal stones": "N20.0",
		"Which ICD-10 code for a 65-year-old with HTN?": "I10", "liver cyst": "K76.89",
		"sprained right ankle": "S93.401A", "right ankle sprain, subsequent encounter": "S93.401D",
		"appendectomy": "0DTJ0ZZ", "laparoscopic appendectomy": "0DTJ4ZZ", "left TKA": "0SRD0JZ",
		"DRG for knee replacement": "470", "knee replacement DRG with MCC": "469", "walker": "E0143",
	} {
		if got := codes(resolve(t, l, Query{Query: query})); assert.NotEmpty(t, got, query) {
			assert.Equal(t, want, got[0], query)
		}
	}
	assert.NotContains(t, codes(resolve(t, l, Query{Query: "left tennis elbow"})), "M77.11")
	assert.Equal(t, []string{"E11", "E11.65", "E11.9"}, codes(resolve(t, l, Query{Query: "e11"})))
	assert.Equal(t, []string{"J18.9", "I10"}, codes(resolve(t, l, Query{Query: "pneumonia and hypertension", Limit: 2})))
	assert.Equal(t, []string{"470", "469"}, codes(resolve(t, l, Query{Query: "knee replacement", Systems: []string{"msdrg"}})))
	for _, query := range []string{"xqzv", "purple elephant dancing", "left", "?!", "housemaid", "E11.99", "A42.59", "oldomycin"} {
		assert.Equal(t, []Code{}, resolve(t, l, Query{Query: query}).Codes, query)
	}
}

func TestNotes(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, fixtures()...)
	for _, c := range []struct {
		day  string
		q    Query
		want string
	}{
		{"2027-10-01", Query{Query: "I10"}, "ICD-10-CM FY2027 expired on 2027-03-31"},
		{"2027-04-01", Query{Query: "I10"}, "superseded on 2027-04-01 by the April edition"},
		{"2026-09-30", Query{Query: "I10"}, "takes effect on 2026-10-01"},
		{"2027-01-01", Query{Query: "J9001"}, "J9001 was terminated on 2026-12-31"},
		{"2027-03-31", Query{Query: "newomycin"}, "only for services up to 2027-03-31"},
		{"2027-01-02", Query{Query: "E11"}, "is a category"},
		{"2027-01-02", Query{Query: "E11.99"}, "E11.99 is not a code"},
		{"2027-01-02", Query{Query: "00012"}, "CPT is not loaded"},
		{"2027-01-02", Query{Query: "knee", Systems: []string{"cpt"}}, "CPT is not loaded"},
		{"2027-01-02", Query{Query: "Is 00012 payable with pneumonia?"}, "CPT is not loaded"},
		{"2027-01-02", Query{Query: "ICD-9 code for pneumonia"}, "Only ICD-10"},
		{"2027-01-02", Query{Query: "pnuemonia"}, `was read as "pneumonia"`},
		{"2027-01-02", Query{Query: "liver cyst"}, `lacks "cyst"`},
		{"2027-01-02", Query{Query: "I10", CCN: "09901"}, "send 009901"},
	} {
		assert.Contains(t, notes(resolve(t, on(c.day, l), c.q)), c.want)
	}
	assert.Equal(t, []string{}, resolve(t, on("2027-03-31", l), Query{Query: "I10"}).Notes)
	assert.True(t, resolve(t, on("2026-12-31", l), Query{Query: "J9001"}).Codes[0].Billable)
	assert.False(t, resolve(t, on("2027-01-01", l), Query{Query: "J9001"}).Codes[0].Billable)
	assert.Equal(t, "Test Veterans Hospital", resolve(t, l, Query{Query: "I10", CCN: " 00-992f"}).Facility.Name)
}

func TestKneeRequest(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, fixtures()...)
	requireKneeAnswer(t, resolve(t, l, kneeRequest))
	require.NoError(t, l.Import(t.Context(), fixtures("fees.csv"), io.Discard))
	r := resolve(t, l, kneeRequest)
	assert.Equal(t, Code{System: "cpt", Code: "00012", Description: "Total knee arthroplasty", Billable: true, Edition: "January 2027"}, r.Codes[0])
	assert.NotContains(t, notes(r), "CPT is not loaded")
}

func TestBadQueries(t *testing.T) {
	t.Parallel()
	l := New(nil, nil)
	for field, q := range map[string]Query{
		"query: give": {Query: " "}, "query: must": {Query: strings.Repeat("é", maxQuery+1)}, "limit": {Query: "x", Limit: 51},
		"systems": {Query: "x", Systems: []string{"icd9"}}, "ccn": {Query: "x", CCN: strings.Repeat("1", 21)},
		"cpt: takes": {Query: "x", CPT: "00012"}, "cpt: must": {CPT: "12"}, "modifier: must": {CPT: "00012", Modifier: "26,TC"},
		"modifier: differs": {CPT: "00013-26", Modifier: "TC"}, "care_setting": {CPT: "00012", CareSetting: "home"},
	} {
		_, err := l.Resolve(t.Context(), q)
		assert.Equal(t, core.Invalid, core.KindOf(err))
		assert.ErrorContains(t, err, field)
	}
}

func TestAnyTextIsAnswered(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, append(fixtures(), feeFixtures()...)...)
	word := rapid.OneOf(rapid.String(), rapid.SampledFrom(strings.Fields(
		"knee without non left , ( ) and ; ' \\ \x00 \xff & | ! :* e119 470 drg cpt TKA pneumonia other diabetes nephritis heart attack stage 3a through type 2 w/o c- 00013-26 pay 2.5 under bx scan ~")))
	rapid.Check(t, func(rt *rapid.T) {
		text := core.Head("x "+strings.Join(rapid.SliceOfN(word, 0, 24).Draw(rt, "words"), " "), maxQuery)
		limit := rapid.IntRange(1, 12).Draw(rt, "limit")
		r, err := l.Resolve(t.Context(), Query{Query: text, CCN: core.Head(word.Draw(rt, "ccn"), maxCCN), Limit: limit})
		require.NoError(rt, err)
		require.LessOrEqual(rt, len(r.Codes), limit)
		for _, c := range r.Codes {
			found, err := l.lookUpCode(t.Context(), reference{c.System, c.Code})
			require.NoError(rt, err)
			c.Weak = false
			require.Equal(rt, c, found.Codes[0])
		}
	})
}
