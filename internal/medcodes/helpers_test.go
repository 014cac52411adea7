package medcodes

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	"github.com/nightshift-agents/nightshift/internal/store"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func newPool(t testing.TB) *pgxpool.Pool {
	url := pgtest.URL(t)
	require.NoError(t, store.Migrate(t.Context(), url))
	pool, err := pgxpool.New(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	return pool
}

func on(day string, l *Library) *Library {
	l.now = func() time.Time { now, _ := time.Parse(time.DateOnly, day); return now.Add(15 * time.Hour) }
	return l
}

func newLibrary(t testing.TB, files ...string) *Library {
	l := on("2027-01-02", New(newPool(t)))
	if len(files) > 0 {
		require.NoError(t, l.Import(t.Context(), files, io.Discard))
	}
	return l
}

func write(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func resolve(t testing.TB, l *Library, q Query) Result {
	result, err := l.Resolve(t.Context(), q)
	require.NoError(t, err)
	return result
}

func codes(r Result) []string {
	list := []string{}
	for _, c := range r.Codes {
		list = append(list, c.Code)
	}
	return list
}

func notes(r Result) string { return strings.Join(r.Notes, "\n") }

// shared returns a file from the folder of real code sets beside the repository, or skips the test.
func shared(t testing.TB, name string) string {
	path := filepath.Join("..", "..", "..", "shared", "codesets", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("no real code sets: %v", err)
	}
	return path
}

func sharedSets(t testing.TB) []string {
	var files []string
	for _, name := range []string{"icd10cm-2026-code-descriptions.zip", "icd10pcs-2026-codes.zip", "CMS-1833-F_Table_5.xlsx",
		"HCPC2025_JUL_ANWEB_v3.trimmed.xlsx", "Hospital_General_Information.csv"} {
		files = append(files, shared(t, name))
	}
	return files
}

func sharedTabular(t testing.TB) string { return shared(t, "icd10cm_tabular_2021.xml.gz") }

func fixtures(names ...string) []string {
	if names == nil {
		names = []string{"icd10cm_order_2027.txt", "tabular.xml", "icd10pcs_codes_2027.txt", "table5.csv", "HCPC2027_JAN_ANWEB.csv", "hospitals.csv"}
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join("testdata", name)
	}
	return paths
}

var kneeRequest = Query{Query: "CPT for total knee arthroplasty?", CCN: "170001"}

func requireKneeAnswer(t *testing.T, r Result) {
	require.Subset(t, codes(r)[:min(5, len(r.Codes))], []string{"0SRC0JZ", "0SRD0JZ", "469", "470"})
	require.Nil(t, r.Facility)
	require.Contains(t, notes(r), "CPT is not loaded")
	require.Contains(t, notes(r), "PPRRVU")
	require.Contains(t, notes(r), "CCN 170001 is unknown")
}
