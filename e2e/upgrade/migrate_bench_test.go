package upgrade

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// BenchmarkMigrate applies today's migrations to a million jobs, while the release in NIGHTSHIFT_TEST_BINARY takes 20 more a second.
// A transaction that has read the jobs stays open for the migration's first 3 s, as a backup's would.
func BenchmarkMigrate(b *testing.B) {
	if os.Getenv("NIGHTSHIFT_TEST_BINARY") == "" {
		b.Skip("set NIGHTSHIFT_TEST_BINARY to the release to upgrade from")
	}
	stack, err := harness.Start(nil)
	require.NoError(b, err)
	defer stack.Close()
	handler := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer handler.Close()
	model := stack.Model(func(_ context.Context, req scripted.Request) scripted.Turn {
		if len(req.Results()) > 0 {
			return scripted.Say("done")
		}
		return scripted.CallTool("look", "{}")
	})
	account, err := harness.Site{Stack: stack}.Account(stack.APIURL, M{"instructions": "Look.", "model": "openai/" + model}, M{"name": "look", "url": handler.URL})
	require.NoError(b, err)
	submit := func() error {
		_, err := account.User.Call(http.MethodPost, "/v1/agents/desk", M{"query": "look"})
		return err
	}
	ctx, databaseURL := b.Context(), stack.Env["DATABASE_URL"]
	conn, err := pgx.Connect(ctx, databaseURL)
	require.NoError(b, err)
	defer conn.Close(ctx)
	awaitJobs := func() {
		require.Eventually(b, func() (done bool) {
			return conn.QueryRow(ctx, "SELECT NOT EXISTS (SELECT FROM jobs WHERE due_at IS NOT NULL AND status <> 'completed')").Scan(&done) == nil && done
		}, time.Minute, 100*time.Millisecond)
	}
	require.NoError(b, submit())
	awaitJobs()
	fillWithCopies(b, databaseURL)
	_, err = conn.Exec(ctx, "CHECKPOINT")
	require.NoError(b, err)

	b.ReportMetric(slowestDuring(b, submit, func() { time.Sleep(5 * time.Second) }).Seconds()*1000, "slowest-submit-before-ms")
	_, err = conn.Exec(ctx, "BEGIN; SELECT FROM jobs LIMIT 1")
	require.NoError(b, err)
	b.ReportMetric(slowestDuring(b, submit, func() {
		var reader errgroup.Group
		reader.Go(func() error { _, err := conn.Exec(ctx, "SELECT pg_sleep(3); COMMIT"); return err })
		began := time.Now()
		require.NoError(b, store.Migrate(ctx, databaseURL))
		b.ReportMetric(time.Since(began).Seconds(), "migration-s")
		require.NoError(b, reader.Wait())
		time.Sleep(time.Second)
	}).Seconds()*1000, "slowest-submit-ms")
	b.ReportMetric(0, "ns/op")
	awaitJobs()
}

func fillWithCopies(b *testing.B, databaseURL string) {
	fill, err := os.ReadFile(filepath.Join(harness.Root(), "bench", "fill.sql"))
	require.NoError(b, err)
	parts := strings.Split(strings.NewReplacer(":size", "1000000", ":first", "1735689600").Replace(string(fill)), "\n-- Part\n")
	var filling errgroup.Group
	for _, part := range parts[1:] {
		filling.Go(func() error {
			conn, err := pgx.Connect(b.Context(), databaseURL)
			if err != nil {
				return err
			}
			defer conn.Close(b.Context())
			_, err = conn.Exec(b.Context(), parts[0]+part)
			return err
		})
	}
	require.NoError(b, filling.Wait())
}

// slowestDuring submits at a fixed rate, whether or not earlier submits have returned, for as long as work runs.
func slowestDuring(b *testing.B, submit func() error, work func()) (slowest time.Duration) {
	var mu sync.Mutex
	var submits errgroup.Group
	working, done := context.WithCancel(b.Context())
	defer done()
	submits.Go(func() error {
		for ; working.Err() == nil; time.Sleep(50 * time.Millisecond) {
			submits.Go(func() error {
				began := time.Now()
				err := submit()
				mu.Lock()
				defer mu.Unlock()
				slowest = max(slowest, time.Since(began))
				return err
			})
		}
		return nil
	})
	work()
	done()
	require.NoError(b, submits.Wait())
	return slowest
}
