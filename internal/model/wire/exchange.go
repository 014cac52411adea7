package wire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/model"
)

const (
	// maxReplyBytes has room for about 200,000 tokens, each in an event of its own.
	maxReplyBytes = 64 << 20
	// drainTimeout bounds the wait for a finished stream's last bytes, without which its connection is not reused.
	drainTimeout = 250 * time.Millisecond
)

// Assembler builds one reply.
type Assembler interface {
	// Event takes a stream's next event and reports whether it was the last.
	Event(event gjson.Result) (last bool, err error)
	// Whole takes the answer of a server that did not stream.
	Whole(answer gjson.Result) error
	// Reply fails unless the reply is whole. Ended says that the server marked its end.
	Reply(ended bool) (model.Reply, error)
}

func (c *Client) exchange(ctx context.Context, req model.Request, quirks Quirks) (model.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.endpoint.idle, func() {
		cancel(Broken(fmt.Sprintf("the model sent nothing for %s", c.endpoint.idle)))
	})
	defer watchdog.Stop()

	up := &upload{query: c.endpoint.query, body: buffers.Get().(*Buffer)}
	c.protocol.Encode(up.body, req, quirks)
	size := len(*up.body)
	res, err := c.protocol.Post(ctx, *up.body, up)
	up.recycle()
	if err != nil {
		return model.Reply{}, causeOr(ctx, err)
	}
	defer func() { _ = res.Body.Close() }()

	body := &watchedReader{body: res.Body, watchdog: watchdog, idle: c.endpoint.idle}
	reply, err := read(c.protocol, req, body)
	if err != nil && body.size > maxReplyBytes || errors.Is(err, bufio.ErrTooLong) {
		err = Rejection("the model's answer is too large or does not end: set the agent's max_output_tokens")
	}
	if errors.Is(err, errNoEvents) && strings.HasPrefix(res.Header.Get("Content-Type"), "text/html") {
		err = Rejection("the model's server answered with a web page: check its base URL, which often ends in /v1")
	}
	if err != nil {
		return model.Reply{}, causeOr(ctx, err)
	}
	watchdog.Reset(drainTimeout)
	_, _ = io.CopyN(io.Discard, res.Body, maxErrorBytes)
	return finish(reply, req, size), nil
}

func causeOr(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

var errNoEvents = errors.New("the answer held no events")

// read assembles the reply in the body of a 2xx answer. It goes by the first bytes, since servers mislabel both forms.
func read(protocol Protocol, req model.Request, body io.Reader) (model.Reply, error) {
	in := bufio.NewReaderSize(body, 512)
	head, err := skipSpace(in)
	if err != nil {
		return model.Reply{}, err
	}
	assembler := protocol.Assembler(req)
	ended := true
	switch {
	case head[0] == '{' || head[0] == '[':
		err = readWhole(assembler, in)
	case string(head) == "error:": // older llama.cpp; event decoders skip this field
		line, _ := in.ReadString('\n')
		err = Failure(http.StatusOK, line[len(head):])
	default:
		ended, err = readEvents(protocol, assembler, in)
	}
	if err != nil {
		return model.Reply{}, err
	}
	return assembler.Reply(ended)
}

func skipSpace(in *bufio.Reader) ([]byte, error) {
	for {
		head, err := in.Peek(len("error:"))
		if err != nil {
			return nil, err
		}
		if head[0] > ' ' {
			return head, nil
		}
		_, _ = in.Discard(1)
	}
}

func readWhole(assembler Assembler, in io.Reader) error {
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	answer, err := parse(data)
	if err != nil {
		return err
	}
	return assembler.Whole(answer)
}

func readEvents(protocol Protocol, assembler Assembler, in io.Reader) (ended bool, err error) {
	seen := false
	// The blank line completes a last event that lacks it. One that was cut is not JSON.
	readErr := protocol.Events(io.NopCloser(io.MultiReader(in, strings.NewReader("\n\n"))), func(data []byte) bool {
		if data = bytes.TrimSpace(data); len(data) == 0 {
			return true
		}
		seen = true
		if ended = string(data) == "[DONE]"; ended {
			return false
		}
		var event gjson.Result
		if event, err = parse(data); err == nil {
			ended, err = assembler.Event(event)
		}
		return !ended && err == nil
	})
	switch {
	case ended || err != nil:
		return ended, err
	case readErr == nil && !seen:
		return false, errNoEvents
	}
	return false, readErr
}

// parse returns a JSON document, or the failure that it reports.
func parse(data []byte) (gjson.Result, error) {
	if !json.Valid(data) {
		return gjson.Result{}, Broken("the model's answer was cut or is not JSON")
	}
	doc := gjson.ParseBytes(data)
	if bytes.Contains(data, []byte(`"error"`)) {
		if e := doc.Get("error"); e.IsObject() || e.Str != "" || doc.Get("0.error").IsObject() || doc.Get("object").Str == "error" {
			return doc, Failure(http.StatusOK, doc.Raw)
		}
	}
	return doc, nil
}

// watchedReader cuts an answer that stalls or never ends.
type watchedReader struct {
	body     io.Reader
	watchdog *time.Timer
	idle     time.Duration
	size     int
}

func (r *watchedReader) Read(p []byte) (int, error) {
	if r.size > maxReplyBytes {
		return 0, bufio.ErrTooLong
	}
	r.watchdog.Reset(r.idle)
	n, err := r.body.Read(p)
	r.size += n
	return n, err
}
