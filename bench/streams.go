package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

const (
	// stamp is a piece of text that the model replaces by the time at which it sends it.
	stamp = "<now>"
	// talkers is how many more streams get text, 50 pieces a second each, while the others wait.
	talkers = 20
)

// streams holds 2,000 streaming submits open on one API process, whose jobs run on another.
func streams(l *lab) ([]row, error) {
	var thinking gauge
	waiting, release := context.WithCancel(context.Background())
	defer release()
	model := scripted.Script(func(_ context.Context, req scripted.Request) scripted.Turn {
		if req.Query() == "talk" {
			return scripted.Turn{Chunks: slices.Repeat([]string{stamp}, l.count(400)), ChunkDelay: 20 * time.Millisecond}
		}
		thinking.add(1)
		<-waiting.Done()
		return scripted.Say(stamp)
	})
	l.mux.HandleFunc("/streams/", func(w http.ResponseWriter, r *http.Request) { model.ServeHTTP(stamping{w}, r) })
	in, err := l.install(true, map[string]string{"OPENAI_BASE_URL": l.server.URL + "/streams/v1"})
	if err != nil {
		return nil, err
	}

	n, reader := l.count(2000), in.User.With("Accept", "text/event-stream")
	var readers errgroup.Group
	var finished atomic.Int64
	for range n {
		events, err := reader.Open(http.MethodPost, "/v1/agents/desk", harness.M{"query": "wait"})
		if err != nil {
			return nil, err
		}
		readers.Go(func() error {
			_, err := readStream(events)
			if err == nil {
				finished.Add(1)
			}
			return err
		})
	}
	if err := until(func() bool { return thinking.peak() >= n }); err != nil {
		return nil, err
	}
	delays, err := textDelays(reader)
	if err != nil {
		return nil, err
	}
	release()
	broken := readers.Wait()
	connections, counting := apiConnections(in.site.Env["DATABASE_URL"])
	memory, reading := in.api.PeakMemory()
	return []row{
		more("streams_finished", float64(finished.Load()), float64(n), "streams", "all", 1),
		less("streams_api_memory", memory, 300, "MB", "the limit", 1),
		less("streams_db_connections", connections, 15, "connections", "the limit", 1),
		less("text_delta_median", quantile(delays, 0.5), 50, "ms", "the limit", 1),
		less("text_delta_p99", quantile(delays, 0.99), 50, "ms", "the limit", 1),
	}, errors.Join(broken, counting, reading)
}

func textDelays(reader harness.Caller) ([]float64, error) {
	delays := make([][]float64, talkers)
	var group errgroup.Group
	for i := range delays {
		group.Go(func() error {
			events, err := reader.Open(http.MethodPost, "/v1/agents/desk", harness.M{"query": "talk"})
			if err == nil {
				delays[i], err = readStream(events)
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(delays...), err
}

// readStream reads a job's events to their end, and returns how many milliseconds each stamp took to arrive.
func readStream(events io.ReadCloser) (delays []float64, err error) {
	defer events.Close()
	var name string
	for lines := bufio.NewScanner(events); lines.Scan(); {
		switch field, value, _ := strings.Cut(lines.Text(), ": "); {
		case field == "event":
			name = value
		case field == "data" && name == core.TextDeltaEvent:
			for sent := range strings.FieldsSeq(gjson.Get(value, "text").Str) {
				nanos, _ := strconv.ParseInt(sent, 10, 64)
				delays = append(delays, core.Millis(time.Since(time.Unix(0, nanos))))
			}
		case field == "data" && name == core.JobFinishedEvent && gjson.Get(value, "status").Str == string(core.Completed):
			return delays, nil
		}
	}
	return nil, errors.New("a stream ended before its job had completed")
}

type stamping struct{ http.ResponseWriter }

func (s stamping) Unwrap() http.ResponseWriter { return s.ResponseWriter }

func (s stamping) Write(event []byte) (int, error) {
	_, err := s.ResponseWriter.Write(bytes.ReplaceAll(event, []byte(stamp), []byte(strconv.FormatInt(time.Now().UnixNano(), 10)+" ")))
	return len(event), err
}

// apiConnections counts the API's database connections. That is also their peak, because the pool keeps an idle connection for half an hour.
func apiConnections(database string) (n float64, err error) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, database)
	if err != nil {
		return 0, err
	}
	defer func() { _ = conn.Close(ctx) }()
	err = conn.QueryRow(ctx, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'api'").Scan(&n)
	return n, err
}
