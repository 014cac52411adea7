// Package cmsfile reads the code set files that CMS publishes, recognising each by its content.
package cmsfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

// maxBytes caps a file, and all that it expands to. The largest of CMS's archives expands to under a third of it.
const maxBytes = 256 << 20

var (
	errTooLarge = fmt.Errorf("it holds more than %d MiB, far more than any code set", maxBytes>>20)
	errUnknown  = errors.New("not a code set: expected ICD-10-CM codes or their tabular list (XML), ICD-10-PCS codes, " +
		"MS-DRG Table 5, HCPCS Level II, Hospital General Information or a physician fee schedule (PPRRVU), " +
		"as text, CSV, .xlsx, .zip or .gz, with the columns that CMS gave it")
	errPartial = errors.New("its name says that it lists only changes or part of a set: import the full file that came with it")

	// partial matches the files that CMS ships beside a set. Some have the set's own columns, and would replace it.
	partial = regexp.MustCompile(`(?i)addend|transaction|corrections|^noc[ _]`)
)

// Open reads the sets in the file at the given path.
func Open(file string) ([]codeset.Set, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return Read(filepath.Base(file), f)
}

// Read returns the sets in a file or archive. The name dates an edition whose content has no date, and starts every error.
func Read(name string, r io.Reader) ([]codeset.Set, error) {
	name = strings.ToValidUTF8(name, "?")
	u := unpacker{left: maxBytes}
	data, err := u.readAll(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	sets, err := u.read([]string{name}, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return sets, nil
}

// read takes the file's name followed by the names of the archives around it.
func (u *unpacker) read(names []string, data []byte) ([]codeset.Set, error) {
	switch {
	case partial.MatchString(path.Base(names[0])):
		return nil, errPartial
	case len(names) > maxDepth:
		return nil, errors.New("archives are nested too deeply: unpack it first")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return u.readZip(names, data)
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		return u.readGzip(names, data)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, fmt.Errorf("%w; save an old or protected Excel workbook as a plain .xlsx", errUnknown)
	case bytes.HasPrefix(data, []byte("%PDF")):
		return nil, errUnknown
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	for _, parse := range []func(string) (draft, error){readTabular, readDelimited, readFixedHCPCS, readICD} {
		if d, err := parse(text); !errors.Is(err, errUnknown) {
			return d.finish(names, err)
		}
	}
	return nil, errUnknown
}

// draft is a set that is being read.
type draft struct {
	system  codeset.System
	heading string // Text above the entries, which may date them.
	entries map[string]codeset.Entry
}

func newDraft(system codeset.System, heading string) draft {
	return draft{system: system, heading: heading, entries: map[string]codeset.Entry{}}
}

func (d draft) add(e codeset.Entry) error {
	e.System = d.system
	old, repeated := d.entries[e.Code]
	text := e.Description + strings.Join(slices.Collect(maps.Values(e.Detail)), "")
	switch {
	case e.Description == "":
		return fmt.Errorf("%s has no description: the file may be cut short", e.Code)
	case len(text) > maxEntryBytes:
		return fmt.Errorf("the text of %s is longer than %d bytes: a quote may be left open", e.Code, maxEntryBytes)
	case strings.Contains(text, "\x00"):
		return fmt.Errorf("the text of %s has a NUL byte: the file is damaged", e.Code)
	case strings.Contains(text, "\uFFFD"):
		return fmt.Errorf("the text of %s is not UTF-8: save the file as \"CSV UTF-8\" or .xlsx", e.Code)
	case repeated && (old.Description != e.Description || !old.LastDay.Equal(e.LastDay) || !maps.Equal(old.Detail, e.Detail)):
		return fmt.Errorf("%s is listed twice, differently: keep one of the two", e.Code)
	}
	d.entries[e.Code] = e
	return nil
}

const maxEntryBytes = 20_000

// setError is a fault in a file that was recognised.
type setError struct {
	system codeset.System
	error
}

func (d draft) finish(names []string, err error) ([]codeset.Set, error) {
	if err == nil && len(d.entries) == 0 {
		err = errors.New("it has no entries")
	}
	if err != nil {
		return nil, setError{d.system, fmt.Errorf("read as %s: %w", d.system.Title(), err)}
	}
	entries := slices.SortedFunc(maps.Values(d.entries), func(a, b codeset.Entry) int { return cmp.Compare(a.Code, b.Code) })
	edition := dateEdition(d.system, append([]string{d.heading}, names...))
	return []codeset.Set{{System: d.system, Edition: edition, Source: path.Base(names[0]), Entries: entries}}, nil
}

// squeeze trims s and turns each run of white space into one blank.
func squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }
