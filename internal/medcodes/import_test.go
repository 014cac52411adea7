package medcodes

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/medcodes/cmsfile"
	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

func editions(t *testing.T, l *Library) []Edition {
	list, err := l.Editions(t.Context())
	require.NoError(t, err)
	return list
}

func TestRunningServerSeesNewEdition(t *testing.T) {
	t.Parallel()
	pool := newPool(t)
	importer, server := on("2027-01-02", New(pool, nil)), on("2027-01-02", New(pool, nil))
	old := write(t, "icd10cm_codes_2026.txt", "A000    Cholera\nB000    Measles\nC000    Mumps\n")
	require.NoError(t, importer.Import(t.Context(), []string{old}, io.Discard))
	assert.Empty(t, resolve(t, server, Query{Query: "rubella"}).Codes)

	var progress strings.Builder
	next := write(t, "icd10cm_codes_2027.txt", "A000    Cholera\nB000    Measles, unspecified\nD000    Rubella\n")
	require.NoError(t, importer.Import(t.Context(), []string{next}, &progress))
	assert.Contains(t, progress.String(), "1 added, 1 revised, 1 removed")
	assert.Equal(t, []Code{{"icd10cm", "D00.0", "Rubella", true, "FY2027", false}}, resolve(t, server, Query{Query: "rubella"}).Codes)
	assert.Empty(t, resolve(t, server, Query{Query: "mumps"}).Codes)

	list := editions(t, server)
	require.Len(t, list, 2)
	assert.Equal(t, Edition{
		System: "icd10cm", Edition: "FY2027", Source: "icd10cm_codes_2027.txt", Current: true, ValidFrom: new("2026-10-01"), ValidThrough: new("2027-03-31"),
		ImportedAt: list[0].ImportedAt.UTC(), Total: 3, Added: 1, Revised: 1, Removed: 1,
		AddedCodes: []string{"D00.0"}, RevisedCodes: []string{"B00.0"}, RemovedCodes: []string{"C00.0"},
	}, list[0])
	assert.False(t, list[1].Current)
}

func TestImportIsRepeatableAlsoAtOnce(t *testing.T) {
	t.Parallel()
	l := newLibrary(t)
	var imports errgroup.Group
	for range 3 {
		imports.Go(func() error { return l.Import(t.Context(), fixtures(), io.Discard) })
	}
	require.NoError(t, imports.Wait())
	assert.Len(t, editions(t, l), len(fixtures()))
	assert.Equal(t, []string{"N20.0"}, codes(resolve(t, l, Query{Query: "kidney stone"})))
}

func TestTabularListMayComeLaterAndStays(t *testing.T) {
	t.Parallel()
	l := newLibrary(t, fixtures("icd10cm_order_2027.txt")...)
	for _, name := range []string{"tabular.xml", "icd10cm_order_2027.txt"} {
		require.NoError(t, l.Import(t.Context(), fixtures(name), io.Discard))
		assert.Contains(t, codes(resolve(t, l, Query{Query: "tennis"})), "M77.10")
	}
}

func TestWrongFileChangesNothing(t *testing.T) {
	t.Parallel()
	l := newLibrary(t)
	require.NoError(t, l.LoadSample(t.Context()))
	before := editions(t, l)
	for want, files := range map[string][]string{
		"notes.txt":   append(fixtures(), write(t, "notes.txt", "hello")),
		"missing.zip": append(fixtures(), "missing.zip"),
		"other.txt":   append(fixtures(), write(t, "other.txt", "A000    Cholera\n")),
		"tabular.xml": fixtures("table5.csv", "tabular.xml"),
	} {
		err := l.Import(t.Context(), files, io.Discard)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, core.Invalid, core.KindOf(err))
		assert.Equal(t, before, editions(t, l))
	}
	requireKneeAnswer(t, resolve(t, l, kneeRequest))
}

func TestSample(t *testing.T) {
	t.Parallel()
	l := newLibrary(t)
	err := l.Ready(t.Context())
	assert.Equal(t, core.Invalid, core.KindOf(err))
	assert.ErrorContains(t, err, "nightshift codes import")
	assert.Equal(t, []Edition{}, editions(t, l))

	for range 2 {
		require.NoError(t, l.LoadSample(t.Context()))
		assert.Len(t, editions(t, l), 5)
	}
	require.NoError(t, l.Ready(t.Context()))
	requireKneeAnswer(t, resolve(t, l, kneeRequest))
	for _, query := range []string{"asthma", "xqzv"} {
		r := resolve(t, l, Query{Query: query, CCN: "999901"})
		assert.Contains(t, r.Answer, "sample")
		assert.Equal(t, []string{sampleNote}, r.Notes)
		assert.Contains(t, r.Facility.Name, "fictional")
	}

	require.NoError(t, l.Import(t.Context(), fixtures("table5.csv"), io.Discard))
	require.NoError(t, l.LoadSample(t.Context()))
	assert.Len(t, editions(t, l), 1)
	r := resolve(t, l, kneeRequest)
	assert.Equal(t, []string{"470", "469"}, codes(r))
	assert.NotContains(t, notes(r), "sample")
}

func TestDownload(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.FileServerFS(os.DirFS("testdata")))
	t.Cleanup(server.Close)
	source := func(system codeset.System, names ...string) cmsfile.Source {
		s := cmsfile.Source{System: system, Optional: system == codeset.Tabular}
		for _, name := range names {
			s.URLs = append(s.URLs, server.URL+"/"+name)
		}
		return s
	}
	l := newLibrary(t)
	download := func(sources ...cmsfile.Source) error {
		l.sources = func(time.Time) []cmsfile.Source { return sources }
		return l.Import(t.Context(), nil, io.Discard)
	}
	diagnoses := source(codeset.ICD10CM, "moved.zip", "icd10cm_order_2027.txt")

	err := download(diagnoses, source(codeset.HCPCS, "gone.zip", "fees.csv"))
	assert.ErrorContains(t, err, "gone.zip answered 404")
	assert.ErrorContains(t, err, "fees.csv holds another set")
	assert.Empty(t, editions(t, l))

	require.NoError(t, download(diagnoses, source(codeset.Tabular, "gone.zip")))
	assert.Equal(t, "FY2027", resolve(t, l, Query{Query: "I10"}).Codes[0].Edition)
}
