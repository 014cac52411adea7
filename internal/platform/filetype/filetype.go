// Package filetype tells from a file's bytes whether a model can read it, and as which type.
package filetype

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	pdf = "application/pdf"
	// headSize is how much of a file the library looks at.
	headSize = 4096
	advice   = "send a PNG, JPEG, WebP, GIF, PDF or UTF-8 text file"
)

// Supported lists the types that are stored.
var Supported = []string{"image/png", "image/jpeg", "image/webp", "image/gif", pdf, core.TextFile}

// Detect returns a file's type, and a reader of the whole file. The reader fails on text that is not UTF-8.
//
// The bytes decide, because senders often guess the type from a file's name. The declared Content-Type only catches a
// file that is not what its sender takes it for, such as an error page that was saved as an image.
func Detect(declared string, content io.Reader) (string, io.Reader, error) {
	declared, _, _ = strings.Cut(strings.ToLower(declared), ";")
	if strings.HasPrefix(declared, "multipart/") {
		return "", nil, core.Errorf(core.Unsupported, "the body is a form: send the file's own bytes, as curl does with --data-binary @FILE")
	}
	whole := bufio.NewReaderSize(content, headSize)
	head, err := whole.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", nil, err
	}
	if len(head) == 0 {
		return "", nil, core.Errorf(core.Invalid, "the file is empty: send its bytes as the request's body")
	}
	detected := mimetype.Detect(head)
	mediaType := supportedAs(detected)
	switch promised := family(declared); {
	case mediaType == "":
		return "", nil, core.Errorf(core.Unsupported, "the file's content is %s: %s", detected, advice)
	case promised != "" && promised != family(mediaType):
		return "", nil, core.Errorf(core.Unsupported, "the Content-Type is %.100s, but the file's content is %s: %s, as what it is", declared, mediaType, advice)
	case mediaType == core.TextFile:
		return core.TextFile, utf8Reader{transform.NewReader(whole, encoding.UTF8Validator)}, nil
	}
	return mediaType, whole, nil
}

// supportedAs returns the supported type that a format is a kind of, as CSV is of text, or "".
func supportedAs(format *mimetype.MIME) string {
	for ; format != nil; format = format.Parent() {
		if i := slices.IndexFunc(Supported, format.Is); i >= 0 {
			return Supported[i]
		}
	}
	return ""
}

// family groups the types that cannot be text. It is "" for any other.
func family(mediaType string) string {
	switch kind, _, _ := strings.Cut(mediaType, "/"); {
	case mediaType == pdf:
		return pdf
	case kind == "image" || kind == "audio" || kind == "video":
		return kind
	}
	return ""
}

// utf8Reader words the validator's error for the caller.
type utf8Reader struct{ validated io.Reader }

func (r utf8Reader) Read(p []byte) (int, error) {
	n, err := r.validated.Read(p)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = core.Errorf(core.Unsupported, "the file is text, but not UTF-8: save it as UTF-8")
	}
	return n, err
}
