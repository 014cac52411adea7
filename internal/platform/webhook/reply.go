package webhook

import (
	"io"
	"mime"
	"net/http"
	"regexp"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// binaryType matches the media types that are not text. Any other is read as text, since handlers are careless with the types of text.
var binaryType = regexp.MustCompile(`^(image|audio|video|font)/[^+]*$|` +
	`^application/(pdf|octet-stream|msword|wasm|(x-)?(zip|gzip|tar|protobuf|msgpack)|vnd\.(ms-|openxmlformats-|oasis\.)[^+]*)$`)

// readReply reads up to limit bytes of text, as UTF-8. A reply that is not declared as text goes to readBlob, if that is set.
func readReply(resp *http.Response, limit int, readBlob func(string, io.Reader) (string, error)) (Response, error) {
	r, body := Response{Status: resp.StatusCode, RetryAfter: core.RetryAfter(resp.Header)}, io.Reader(resp.Body)
	mediaType, parameters, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	isBlob := binaryType.MatchString(mediaType)
	// The transport has undone gzip, the only encoding that it asks for, and removed the header.
	if encoding := resp.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		mediaType, isBlob = "data encoded as "+encoding, true
	}
	if readBlob != nil && isBlob {
		text, err := readBlob(mediaType, body)
		r.Body = []byte(text)
		return r, err
	}
	if charset, unknown := htmlindex.Get(parameters["charset"]); unknown == nil {
		body = charset.NewDecoder().Reader(body)
	}
	var err error
	r.Body, r.Cut, err = readAtMost(body, limit)
	return r, err
}

func readAtMost(from io.Reader, limit int) (data []byte, more bool, err error) {
	if data, err = io.ReadAll(io.LimitReader(from, int64(limit)+1)); len(data) > limit {
		return data[:limit], true, nil
	}
	return data, false, err
}
