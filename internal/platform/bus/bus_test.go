package bus

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// pair returns the buses of two processes, once both listen.
func pair(t *testing.T) (sender, receiver *Bus, pool *pgxpool.Pool) {
	pool, err := pgxpool.New(t.Context(), pgtest.URL(t)+"&pool_max_conns=1")
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	keys, err := seal.Parse(strings.Repeat("test-key", 6))
	require.NoError(t, err)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	start := func() *Bus {
		b := New(func(ctx context.Context) (*pgx.Conn, error) { return pgx.ConnectConfig(ctx, pool.Config().ConnConfig) }, keys)
		listening := b.Subscribe(uuid.New())
		defer listening.Close()
		running.Go(func() { b.Run(t.Context()) })
		takeUntil(t, listening, Changed)
		return b
	}
	return start(), start(), pool
}

func takeUntil(t *testing.T, s *Subscription, last Kind) (notices []Notice) {
	t.Helper()
	for !slices.ContainsFunc(notices, func(n Notice) bool { return n.Kind == last }) {
		select {
		case <-s.Ready:
			notices = append(notices, s.Take()...)
		case <-time.After(time.Minute):
			require.FailNow(t, "a notice never came")
		}
	}
	return notices
}

func TestNoticesArriveOnceAndInOrderInEveryProcess(t *testing.T) {
	t.Parallel()
	sender, receiver, _ := pair(t)
	job := uuid.New()
	here, there, bystander := sender.Subscribe(job), receiver.Subscribe(job), receiver.Subscribe(uuid.New())
	var sent []Notice
	for seq := range 50 {
		sent = append(sent, Notice{Job: job, Kind: Stepped, Seq: seq}, Notice{Job: job, Kind: Text, Seq: seq, Text: "the same"})
	}
	sent = append(sent, Notice{Job: job, Kind: Changed})
	for i, n := range sent {
		sender.Publish(n)
		time.Sleep(time.Duration(i%2) * time.Millisecond)
	}
	assert.Equal(t, sent, takeUntil(t, there, Changed))

	// The sender's own batches come back to it before this does.
	receiver.Publish(Notice{Job: job, Kind: Watched})
	assert.Equal(t, append(sent, Notice{Job: job, Kind: Watched}), takeUntil(t, here, Watched))
	assert.Empty(t, bystander.Take())
}

func TestLongTextArrivesWholeAndTravelsSealed(t *testing.T) {
	t.Parallel()
	sender, receiver, _ := pair(t)
	job := uuid.New()
	there := receiver.Subscribe(job)
	text := strings.Repeat("\x00", 5000) + strings.Repeat("😀\u2028\"é", 20_000)
	sender.Publish(Notice{Job: job, Kind: Text, Seq: 1 << 30, Text: text})
	sender.Publish(Notice{Job: job, Kind: Stepped})
	var got strings.Builder
	for _, n := range takeUntil(t, there, Stepped) {
		got.WriteString(n.Text)
	}
	assert.True(t, text == got.String())

	payload := sender.encode([]Notice{{Job: job, Kind: Text, Text: "private"}})[0]
	stranger, err := seal.Parse(strings.Repeat("other-key", 6))
	require.NoError(t, err)
	_, batch, _ := strings.Cut(payload, " ")
	assert.Len(t, receiver.decode(batch), 1)
	assert.Empty(t, (&Bus{keys: stranger}).decode(batch))
}

func TestAReaderThatFallsBehindIsToldAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	h, job := &hub{subscribers: map[uuid.UUID][]*Subscription{}}, uuid.New()
	slow, quick := h.Subscribe(job), h.Subscribe(job)
	for seq := range 10_000 {
		n := Notice{Job: job, Kind: Stepped, Seq: seq}
		h.deliver(n)
		require.Equal(t, []Notice{n}, quick.Take())
	}
	backlog := slow.Take()
	assert.LessOrEqual(t, len(backlog), maxBacklog)
	assert.Equal(t, Changed, backlog[0].Kind)
	assert.Equal(t, 9999, backlog[len(backlog)-1].Seq)

	slow.Close()
	quick.Close()
	assert.Empty(t, h.subscribers)
}

func TestBothSidesComeBackAfterTheirConnectionsAreCut(t *testing.T) {
	t.Parallel()
	sender, receiver, pool := pair(t)
	job := uuid.New()
	there := receiver.Subscribe(job)
	roundTrip := func() {
		sender.Publish(Notice{Job: job, Kind: Stepped})
		takeUntil(t, there, Stepped)
	}
	cut := func(statement string) {
		_, err := pool.Exec(context.Background(), `SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid() AND query LIKE $1`, statement)
		require.NoError(t, err)
	}
	roundTrip()
	cut("LISTEN%")
	takeUntil(t, there, Changed)
	roundTrip()
	cut("%pg_notify%")
	roundTrip()
}
