package bus

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

const (
	channel = "nightshift"
	// notifyInterval is the least time between two NOTIFY statements of one process. NOTIFY takes a lock on the whole
	// database as it commits, so notices are sent in batches and outside the transactions that cause them.
	notifyInterval = 10 * time.Millisecond
	// maxBatch, once sealed and in base64, stays under PostgreSQL's 8,000 bytes for a payload.
	maxBatch = 5800
	// maxPiece characters of text fit in a batch even when each is escaped.
	maxPiece = 900
	// maxQueue is how many notices are kept while PostgreSQL is unreachable. Later ones are dropped.
	maxQueue      = 50_000
	notifyTimeout = 5 * time.Second
)

// Bus delivers notices in this process at once, and to the others by LISTEN and NOTIFY on two connections of its own.
type Bus struct {
	hub
	dial   func(context.Context) (*pgx.Conn, error)
	keys   *seal.Keyring
	origin string

	queued  chan struct{}
	queueMu sync.Mutex
	queue   []Notice
}

// New returns a bus that reaches other processes once Run is called. dial opens a session in PostgreSQL.
func New(dial func(context.Context) (*pgx.Conn, error), keys *seal.Keyring) *Bus {
	return &Bus{
		hub:  hub{subscribers: map[uuid.UUID][]*Subscription{}},
		dial: dial, keys: keys, origin: rand.Text(), queued: make(chan struct{}, 1),
	}
}

// Publish sends a notice without waiting.
func (b *Bus) Publish(n Notice) {
	b.deliver(n)
	b.queueMu.Lock()
	if len(b.queue) < maxQueue {
		b.queue = merge(b.queue, n)
	}
	b.queueMu.Unlock()
	signal(b.queued)
}

// Run relays notices until ctx ends, reconnecting as needed.
func (b *Bus) Run(ctx context.Context) {
	var wg sync.WaitGroup
	wg.Go(func() { b.stayConnected(ctx, b.listen) })
	wg.Go(func() { b.stayConnected(ctx, b.notify) })
	wg.Wait()
}

func (b *Bus) stayConnected(ctx context.Context, use func(context.Context, *pgx.Conn) error) {
	for {
		conn, err := b.dial(ctx)
		if err == nil {
			err = use(ctx, conn)
			_ = conn.Close(ctx)
		}
		if ctx.Err() != nil {
			return
		}
		slog.Warn("notices are interrupted", "error", err)
		if core.Sleep(ctx, time.Second) != nil {
			return
		}
	}
}

func (b *Bus) listen(ctx context.Context, conn *pgx.Conn) error {
	if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
		return err
	}
	b.resync()
	for {
		message, err := conn.WaitForNotification(ctx)
		if err != nil {
			return err
		}
		if origin, batch, _ := strings.Cut(message.Payload, " "); origin != b.origin {
			for _, n := range b.decode(batch) {
				b.deliver(n)
			}
		}
	}
}

func (b *Bus) notify(ctx context.Context, conn *pgx.Conn) error {
	for {
		select {
		case <-b.queued:
		case <-ctx.Done():
		}
		b.queueMu.Lock()
		notices := b.queue
		b.queue = nil
		b.queueMu.Unlock()

		// The last batch goes out even as the process stops.
		sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), notifyTimeout)
		_, err := conn.Exec(sending, "SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload", channel, b.encode(notices))
		cancel()
		if err != nil {
			b.requeue(notices)
		}
		if err != nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(notifyInterval)
	}
}

// requeue puts back notices whose NOTIFY failed, to be sent on the next connection. It drops text, because the failed
// statement may have been delivered, and text must not be shown twice.
func (b *Bus) requeue(notices []Notice) {
	b.queueMu.Lock()
	defer b.queueMu.Unlock()
	b.queue = append(slices.DeleteFunc(notices, func(n Notice) bool { return n.Kind == Text }), b.queue...)
	signal(b.queued)
}

// encode packs notices into payloads. They are sealed, because PostgreSQL may log a statement or spill its queue to disk.
func (b *Bus) encode(notices []Notice) []string {
	var payloads []string
	var batch []byte
	flush := func() {
		batch[0] = '['
		payloads = append(payloads, b.origin+" "+base64.StdEncoding.EncodeToString(b.keys.Seal(append(batch, ']'))))
		batch = batch[:0]
	}
	for _, n := range notices {
		for rest, more := n.Text, true; more; more = rest != "" {
			n.Text = core.Head(rest, maxPiece)
			rest = rest[len(n.Text):]
			item := core.JSON(n)
			if len(batch)+len(item) > maxBatch {
				flush()
			}
			batch = append(append(batch, ','), item...)
		}
	}
	if len(batch) > 0 {
		flush()
	}
	return payloads
}

// decode returns nothing for a batch that it cannot decrypt. That happens during a key rotation, when the sender has a
// key that this process does not have yet.
func (b *Bus) decode(payload string) []Notice {
	sealed, err := base64.StdEncoding.DecodeString(payload)
	if err != nil {
		return nil
	}
	plain, err := b.keys.Open(sealed)
	var notices []Notice
	if err != nil || json.Unmarshal(plain, &notices) != nil {
		return nil
	}
	return notices
}
