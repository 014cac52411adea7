package upgrade

import (
	"bytes"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

// A fixture's deadlines pass soon after it is recorded. Those that the test must come before are moved to farYear as the
// fixture is loaded, and nothing else is changed. Every other deadline gives the same result however long ago it passed.

// farYear is a leap year, so that any date exists in it.
const farYear = "2096"

// answeredByTheTest names the jobs whose wait must still be open.
var answeredByTheTest = []string{"approval", "client", "async"}

var expiry = regexp.MustCompile(`"expires_at":"([^"]+)"`)

// postponeDeadlines moves the deadlines in the database, and in the release's answers that show them.
func (f fixture) postponeDeadlines(t *testing.T, db *pgx.Conn) {
	for _, name := range answeredByTheTest {
		if job, ok := f.Jobs[name]; ok {
			f.postponeExpiries(t, db, job)
		}
	}
	for _, job := range f.Jobs {
		if runAt := gjson.GetBytes(f.Reads[jobRoute(job)], "run_at").Str; runAt != "" {
			execute(t, db, "UPDATE jobs SET run_at = $2::text::timestamptz WHERE id = $1", job, f.postpone(runAt))
		}
	}
	execute(t, db, "UPDATE jobs SET client_until = $1::text::timestamptz WHERE client_until IS NOT NULL", farYear+"-01-01")
}

func (f fixture) postponeExpiries(t *testing.T, db *pgx.Conn, job string) {
	keys, err := seal.Parse(f.EncryptionKey)
	require.NoError(t, err)
	rows, _ := db.Query(t.Context(), "SELECT seq, data FROM steps WHERE job_id = $1", job) // the error comes back through rows
	steps, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Seq    int
		Sealed []byte
	}])
	require.NoError(t, err)
	for _, step := range steps {
		document, err := keys.Open(step.Sealed)
		require.NoError(t, err)
		if match := expiry.FindSubmatch(document); match != nil {
			before := string(match[1])
			document = bytes.ReplaceAll(document, match[1], []byte(f.postpone(before)))
			execute(t, db, "UPDATE steps SET data = $3 WHERE job_id = $1 AND seq = $2", job, step.Seq, keys.Seal(document))
			if f.hasEveryWait() {
				execute(t, db, "UPDATE jobs SET waiting = replace(waiting::text, $2, $3)::jsonb WHERE id = $1", job, before, f.postpone(before))
			}
		}
	}
}

// postpone returns an RFC 3339 time in farYear, and puts that in its place in the release's answers.
func (f fixture) postpone(before string) string {
	after := farYear + before[len(farYear):]
	for route, answer := range f.Reads {
		f.Reads[route] = bytes.ReplaceAll(answer, []byte(before), []byte(after))
	}
	return after
}

// skipLeapDay keeps the schedule for 29 February from running by itself, should the test run on that day.
func (f fixture) skipLeapDay(t *testing.T, db *pgx.Conn) {
	execute(t, db, "UPDATE schedules SET decided_for = $2 WHERE id = $1", f.ScheduleID, time.Now().AddDate(0, 0, 1))
}
