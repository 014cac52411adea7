package policy

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
	"github.com/nightshift-agents/nightshift/internal/store"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// rig is a project on a database of its own.
type rig struct {
	*Documents
	t        *testing.T
	db       *store.Store
	url, key string
	by       core.Caller
}

func newRig(t *testing.T) rig {
	r := rig{t: t, url: pgtest.URL(t), key: rand.Text() + rand.Text()}
	require.NoError(t, store.Migrate(t.Context(), r.url))
	return r.withKeys(r.key).otherProject()
}

func (r rig) withKeys(keys string) rig {
	pool, err := store.Connect(r.t.Context(), r.url)
	require.NoError(r.t, err)
	r.t.Cleanup(pool.Close)
	ring, err := seal.Parse(keys)
	require.NoError(r.t, err)
	r.db = store.New(pool, ring)
	r.Documents = New(pool, r.db)
	return r
}

func (r rig) otherProject() rig {
	project, err := r.db.CreateProject(r.t.Context(), rand.Text())
	require.NoError(r.t, err)
	r.by = core.Caller{ProjectID: project.ID}
	return r
}

func (r rig) put(name string, p NewPolicy) Policy {
	stored, err := r.Put(r.t.Context(), r.by, name, p)
	require.NoError(r.t, err)
	return stored
}

func (r rig) check(cpt, payer, date string) PriorAuthCheck {
	c, err := r.Check(r.t.Context(), r.by.ProjectID, Question{cpt, payer, date})
	require.NoError(r.t, err)
	return c
}

func (r rig) changes(topic Topic, filter WatchFilter, p core.Paging) core.Page[PolicyChange] {
	page, err := r.Changes(r.t.Context(), r.by.ProjectID, topic, filter, p)
	require.NoError(r.t, err)
	return page
}

func list(from, through string, codes ...string) NewPolicy {
	return NewPolicy{Heading: Heading{Publisher: "Acme Health, Inc.", Topic: PriorAuth, ValidFrom: from, ValidThrough: through}, Codes: codes}
}

func notice(publisher, text string) NewPolicy {
	return NewPolicy{Heading: Heading{Publisher: publisher, Topic: DrugPricing, ValidFrom: "2027-01-01"}, Content: Content{Text: text}}
}

func TestCheckUsesTheVersionInForce(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.put("main", list("2026-01-01", "", "g0121", "00100 - 01999"))
	r.put("main", list("2026-07-01", "2026-12-31", "70551-70553"))
	r.put("main", list("2025-01-01", "2025-06-30", "27447"))
	r.put("drugs", list("2026-03-01", "2026-03-31", "J0100-J0200"))
	r.put("prose", NewPolicy{Heading: list("2020-01-01", "").Heading, Content: Content{Text: "99213 needs authorization."}})
	for _, c := range []struct{ cpt, date, status, document string }{
		{"G0121", "2026-01-01", Required, "main 1"}, {"01402", "2026-06-30", Required, "main 1"}, {"0042T", "2026-02-01", NotListed, "main 1"},
		{"G0121", "2026-07-01", NotListed, "main 2"}, {"70552", "2026-12-31", Required, "main 2"}, {"27447", "2025-03-01", Required, "main 3"},
		{"j0150", "2026-03-15", Required, "drugs 1"}, {"G0121", "2026-03-15", Required, "main 1"}, {"99213", "2026-02-01", NotListed, "main 1"},
		{"G0121", "2027-01-01", Unknown, ""}, {"27447", "2025-07-01", Unknown, ""},
	} {
		got, document := r.check(c.cpt, "ACME health inc", c.date), ""
		if got.Document != nil {
			document = fmt.Sprint(got.Document.Name, " ", got.Document.Version)
		}
		assert.Equal(t, c.status+" "+c.document, got.Status+" "+document, c)
		assert.Equal(t, c.status == Required, got.Row != nil, c)
	}
	assert.Equal(t, &ListRow{Code: "00100-01999", Row: 2}, r.check("01402", "Acme Health, Inc.", "2026-02-01").Row)
	assert.Contains(t, r.check("G0121", "Acme", "2026-02-01").Reason, "only from Acme Health, Inc.")
	assert.Equal(t, Unknown, r.otherProject().check("G0121", "Acme Health, Inc.", "2026-02-01").Status)
}

func TestBadVersionsAreRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	badURL, noPublisher := list("2026-01-01", "", "G0121"), list("2026-01-01", "", "G0121")
	badURL.SourceURL, noPublisher.Publisher = "javascript:alert(1)", " - "
	for want, p := range map[string]NewPolicy{
		"valid_from": list("2026-02-30", "", "G0121"), "valid_through": list("2026-02-01", "2026-01-31", "G0121"), "text": list("2026-01-01", ""),
		"item 2": list("2026-01-01", "", "G0121", "70551-26"), "upward": list("2026-01-01", "", "70553-70551"), "one kind": list("2026-01-01", "", "0001T-99999"),
		"source_url": badURL, "publisher": noPublisher,
	} {
		_, err := r.Put(t.Context(), r.by, "main", p)
		assert.Equal(t, core.Invalid, core.KindOf(err), want)
		assert.ErrorContains(t, err, want)
	}
	_, err := r.Get(t.Context(), r.by.ProjectID, "main", 0)
	assert.Equal(t, core.NotFound, core.KindOf(err))
}

func TestVersionsAreNumberedInTurnAndAudited(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var writers errgroup.Group
	for i := range 5 {
		writers.Go(func() error {
			_, err := r.Put(t.Context(), r.by, "main", list("2026-01-01", "", fmt.Sprintf("G000%d", i)))
			return err
		})
	}
	require.NoError(t, writers.Wait())
	for range 2 {
		assert.Equal(t, 6, r.put("main", list("2026-01-01", "", "G0121")).Version)
	}
	require.NoError(t, r.Delete(t.Context(), r.by, "main"))
	assert.Empty(t, r.changes("", WatchFilter{}, core.Paging{}).Data)

	log, err := r.db.AuditLog(t.Context(), r.by.ProjectID, core.Period{}, core.Paging{})
	require.NoError(t, err)
	counts := map[string]int{}
	for _, e := range log.Data {
		counts[e.Action]++
	}
	assert.Equal(t, map[string]int{"project.create": 1, "policy.put": 6, "policy.delete": 1}, counts)
}

func TestChanges(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	first, second := list("2026-01-01", ""), list("2026-07-01", "")
	first.Rows = []ListRow{{Code: "G0121", Description: "Screening"}, {Code: "27447"}, {Code: "J0100"}}
	second.Rows = []ListRow{{Code: "J0100"}, {Code: "G0121", Description: "Screening, under 45"}, {Code: "70551-70553"}}
	r.put("main", first)
	r.put("notice", notice("Example Pharma", "We ship to any contract pharmacy. Claims data\nis optional. Call us."))
	assert.Empty(t, r.changes("", WatchFilter{}, core.Paging{}).Data)

	r.put("main", second)
	r.put("notice", notice("Example Pharma", "We ship to one contract\npharmacy.\n\nClaims data is optional. Rebates replace discounts."))
	all := r.changes("", WatchFilter{}, core.Paging{}).Data
	require.Len(t, all, 2)
	assert.Equal(t, Difference{
		Added: []Passage{{After: "Rebates replace discounts."}}, Removed: []Passage{{Before: "Call us."}},
		Reworded: []Passage{{Before: "We ship to any contract pharmacy.", After: "We ship to one contract pharmacy."}},
	}, all[0].Difference)
	assert.Equal(t, Difference{
		Added: []Passage{{Code: "70551-70553"}}, Removed: []Passage{{Code: "27447"}}, Reworded: []Passage{{"G0121", "Screening", "Screening, under 45"}},
	}, all[1].Difference)
	assert.Equal(t, "2026-01-01", all[1].Previous.ValidFrom)

	for count, filters := range [][]WatchFilter{
		{{Words: []string{"claims data"}}, {Publishers: []string{"Other"}, Words: []string{"rebates"}}},
		{{}, {Words: []string{"none", "Contract  Pharmacy"}}, {Publishers: []string{"example pharma"}}},
	} {
		for _, filter := range filters {
			assert.Len(t, r.changes(DrugPricing, filter, core.Paging{}).Data, count, filter)
		}
	}
	assert.Empty(t, r.otherProject().changes("", WatchFilter{}, core.Paging{}).Data)
}

func TestFilteredPagesMissNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for i := range 45 {
		r.put("notice", notice([]string{"A", "B", "B"}[i%3], fmt.Sprint("Version ", i)))
	}
	var versions []int
	for paging := (core.Paging{Limit: 4}); ; {
		page := r.changes(DrugPricing, WatchFilter{Publishers: []string{"A"}}, paging)
		for _, c := range page.Data {
			versions = append(versions, c.Version)
		}
		if page.NextCursor == nil {
			break
		}
		paging.Cursor = *page.NextCursor
	}
	assert.Equal(t, []int{43, 40, 37, 34, 31, 28, 25, 22, 19, 16, 13, 10, 7, 4}, versions)
}

func TestDifferenceTurnsOneTextIntoTheOther(t *testing.T) {
	t.Parallel()
	sentence := rapid.Custom(func(t *rapid.T) string {
		return "We " + strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"ship", "bill", "all", "some", "drugs"}), 1, 4).Draw(t, "words"), " ") + "."
	})
	rapid.Check(t, func(t *rapid.T) {
		old, next := rapid.SliceOf(sentence).Draw(t, "old"), rapid.SliceOf(sentence).Draw(t, "next")
		d := compare(Content{Text: strings.Join(old, " ")}, Content{Text: strings.Join(next, "\n")})
		for _, p := range slices.Concat(d.Added, d.Removed, d.Reworded) {
			if i := slices.Index(old, p.Before); p.Before != "" {
				old = slices.Delete(old, i, i+1)
			}
			if p.After != "" {
				old = append(old, p.After)
			}
		}
		require.ElementsMatch(t, next, old)
	})
}

func TestDocumentsAreSealedResealedAndDeletedWithTheirProject(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.put("notice", notice("Secret Pharma", "Secret one."))
	r.put("notice", notice("Secret Pharma", "Secret two."))
	watch, err := r.CreateWatch(t.Context(), r.by, WatchFilter{Words: []string{"Secret"}})
	require.NoError(t, err)
	const stored = `SELECT policy || content || coalesce(change, '') AS bytes FROM medcode_policies UNION ALL SELECT watch FROM medcode_watches`
	count := func(where string) (n int) {
		require.NoError(t, r.pool.QueryRow(t.Context(), `SELECT count(*) FROM (`+stored+`) AS stored `+where).Scan(&n))
		return n
	}
	assert.Equal(t, 3, count(`WHERE position('Secret' IN bytes) = 0`))
	_, err = r.Watch(t.Context(), r.otherProject().by.ProjectID, watch.ID)
	assert.Equal(t, core.NotFound, core.KindOf(err))

	newKey := rand.Text() + rand.Text()
	_, err = r.withKeys(newKey + "," + r.key).db.Reseal(t.Context())
	require.NoError(t, err)
	r = r.withKeys(newKey)
	watch, err = r.Watch(t.Context(), r.by.ProjectID, watch.ID)
	require.NoError(t, err)
	assert.Len(t, r.changes("", watch.WatchFilter, core.Paging{}).Data, 1)
	doc, err := r.Get(t.Context(), r.by.ProjectID, "notice", 1)
	require.NoError(t, err)
	assert.Equal(t, "Secret one.", doc.Text)

	require.NoError(t, r.db.DeleteProject(t.Context(), r.by.ProjectID))
	assert.Zero(t, count(""))
}
