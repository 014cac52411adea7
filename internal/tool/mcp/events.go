package mcp

import (
	"bufio"
	"bytes"
	"io"
)

// eventFilter reads a stream of server-sent events and passes on the whole ones that accept takes.
// Half a message, from a stream that broke, would make the SDK end the session.
type eventFilter struct {
	lines  *bufio.Scanner
	accept func(data []byte) bool
	ready  bytes.Buffer
}

func newEventFilter(stream io.Reader, accept func(data []byte) bool) *eventFilter {
	lines := bufio.NewScanner(io.LimitReader(stream, maxReply+1))
	lines.Buffer(nil, 2*maxReply)
	return &eventFilter{lines: lines, accept: accept}
}

func (f *eventFilter) Read(p []byte) (int, error) {
	for more := true; more && f.ready.Len() == 0; {
		var event, data []byte
		for more = f.lines.Scan(); more && len(f.lines.Bytes()) > 0; more = f.lines.Scan() {
			event = append(append(event, f.lines.Bytes()...), '\n')
			if rest, ok := bytes.CutPrefix(f.lines.Bytes(), []byte("data:")); ok {
				data = append(append(data, rest...), '\n')
			}
		}
		// An event without data gives the id from which a broken stream can be resumed.
		if empty := len(bytes.TrimSpace(data)) == 0; empty && more || !empty && f.accept(data) {
			f.ready.Write(append(event, '\n'))
		}
	}
	return f.ready.Read(p)
}
