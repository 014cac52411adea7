package medcodes

import (
	"crypto/sha256"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type condition struct{ phrase, code string }

// conditions splits the list by a hash of the phrase. Ranking is tuned on the first half only.
func conditions(t testing.TB) (tuning, heldOut []condition) {
	data, err := os.ReadFile(shared(t, "conditions.tsv"))
	require.NoError(t, err)
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		phrase, code, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if sha256.Sum256([]byte(phrase))[0]%2 == 0 {
			tuning = append(tuning, condition{phrase, code})
		} else {
			heldOut = append(heldOut, condition{phrase, code})
		}
	}
	return tuning, heldOut
}

func quality(t *testing.T, l *Library, label string) (first, firstFive float64) {
	tuning, heldOut := conditions(t)
	for i, half := range [][]condition{tuning, heldOut} {
		var one, five float64
		for _, c := range half {
			if place := slices.Index(codes(resolve(t, l, Query{Query: c.phrase, Limit: 5})), c.code); place == 0 {
				one, five = one+1, five+1
			} else if place > 0 {
				five++
			}
		}
		n, all := float64(len(half)), float64(len(tuning)+len(heldOut))
		t.Logf("%s, %s half (%.0f): first %.1f%%, first five %.1f%%", label, []string{"tuning", "held-out"}[i], n, 100*one/n, 100*five/n)
		first, firstFive = first+one/all, firstFive+five/all
	}
	t.Logf("%s, all: first %.1f%%, first five %.1f%%", label, 100*first, 100*firstFive)
	return first, firstFive
}

// everyday holds model-labelled queries for the systems that the list of conditions leaves out, each with the start of a right code.
var everyday = map[string]string{
	"laparoscopic cholecystectomy": "0FT44ZZ", "left total hip replacement": "0SRB0J", "colonoscopy": "0DJD8ZZ", "CT head": "BW28ZZZ",
	"MRI brain without contrast": "B030ZZZ", "coronary stent": "02703DZ", "red blood cell transfusion": "30233N1", "c-section": "10D00Z1",
	"mechanical ventilation": "5A19", "DRG for sepsis": "87", "DRG heart failure with MCC": "291", "wheelchair": "K0001",
	"CPAP machine": "E0601", "ceftriaxone injection": "J0696", "do not resuscitate": "Z66", "heparin 10000 units": "J164", "heparin 500mg": "J164", "knee brace": "L18", "hospital bed": "E02",
}

var nonsense = []string{"asdfgh qwerty", "purple elephant dancing", "banana smoothie recipe", "weather forecast tomorrow", "how to fix my car",
	"the quick brown fox", "stock market crash", "cold beer", "computer virus", "what is the capital of France", "mortgage interest rates", "open the door", "california weather"}

func TestRealSets(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("imports the full sets")
	}
	l := newLibrary(t, sharedSets(t)...)
	first, firstFive := quality(t, l, "without the tabular list")
	assert.GreaterOrEqual(t, first, 0.45)
	assert.GreaterOrEqual(t, firstFive, 0.65)
	require.NoError(t, l.Import(t.Context(), []string{sharedTabular(t)}, io.Discard))
	first, firstFive = quality(t, l, "with the tabular list")
	assert.GreaterOrEqual(t, first, 0.60)
	assert.GreaterOrEqual(t, firstFive, 0.70)

	totals := map[string]int{}
	for _, e := range editions(t, l) {
		totals[string(e.System)+" "+e.Edition] = e.Total
	}
	assert.Subset(t, totals, map[string]int{"icd10cm FY2026": 98186, "icd10pcs FY2026": 79115, "msdrg FY2026": 772, "hcpcs July 2025": 8770, "facilities undated": 5432})
	for query, want := range everyday {
		assert.Regexp(t, "^"+want, strings.Join(codes(resolve(t, l, Query{Query: query})), " "), query)
	}
	for _, query := range nonsense {
		assert.Empty(t, resolve(t, l, Query{Query: query}).Codes, query)
	}
	r := resolve(t, l, kneeRequest)
	requireKneeAnswer(t, r)
	assert.Contains(t, notes(r), "MS-DRG FY2026 expired on 2026-09-30")
	assert.Contains(t, resolve(t, l, Query{Query: "DRG 470"}).Answer, "1.9289")

	require.NoError(t, l.Import(t.Context(), []string{shared(t, "rvu-layout-sample.csv")}, io.Discard))
	assert.Equal(t, "00002", resolve(t, l, Query{Query: "CPT for x-ray of widget"}).Codes[0].Code)
	require.NoError(t, l.Import(t.Context(), fixtures("fees.csv"), io.Discard))
	assert.Equal(t, "00012", resolve(t, l, kneeRequest).Codes[0].Code)
}

func BenchmarkImport(b *testing.B) {
	files := append(sharedSets(b), sharedTabular(b))
	for b.Loop() {
		b.StopTimer()
		l := newLibrary(b)
		b.StartTimer()
		require.NoError(b, l.Import(b.Context(), files, io.Discard))
	}
}

// BenchmarkResolve asks each query once per iteration, over all sets, through a Library that starts cold.
func BenchmarkResolve(b *testing.B) {
	pool := newPool(b)
	require.NoError(b, New(pool).Import(b.Context(), append(sharedSets(b), sharedTabular(b)), io.Discard))
	tuning, heldOut := conditions(b)
	queries := slices.Concat([]string{kneeRequest.Query}, nonsense)
	for _, c := range slices.Concat(tuning, heldOut) {
		queries = append(queries, c.phrase)
	}
	for query := range everyday {
		queries = append(queries, query)
	}
	l := New(pool)
	var times []float64
	for b.Loop() {
		for _, query := range queries {
			start := time.Now()
			resolve(b, l, Query{Query: query})
			times = append(times, time.Since(start).Seconds()*1000)
		}
	}
	b.ReportMetric(times[0], "first-ms")
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "p50-ms")
	b.ReportMetric(times[len(times)*95/100], "p95-ms")
	b.ReportMetric(times[len(times)*99/100], "p99-ms")
}
