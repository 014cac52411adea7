package cmsfile

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

// layout describes one kind of table. A column is known by any of its names, in lower case and without punctuation.
type layout struct {
	system      codeset.System
	code, title []string
	also        []string // A column that tells this table from a similar one.
	width       int      // A spreadsheet drops the leading zeros of a shorter code.
	pattern     *regexp.Regexp
	add         func(d draft, e codeset.Entry, r record) error
}

// record is a row under its header.
type record struct {
	header map[string]int
	cells  []string
}

func (r record) has(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := r.header[name]; return ok })
}

// get returns the cell in the first of the named columns that the table has.
func (r record) get(names ...string) string {
	for _, name := range names {
		if i, ok := r.header[name]; ok {
			if i >= len(r.cells) {
				return ""
			}
			return squeeze(r.cells[i])
		}
	}
	return ""
}

var (
	punctuation = regexp.MustCompile(`[^a-z0-9]+`)
	// keptAsText matches the ways in which spreadsheets write a code: ="010001", '010001, 10001.0.
	keptAsText = regexp.MustCompile(`^(?:="(\w+)"|'(\w+)|(\d+)[.,]0{1,2})$`)
)

func columnName(cell string) string { return punctuation.ReplaceAllString(strings.ToLower(cell), "") }

func findLayout(cells []string) (*layout, record) {
	r := record{header: map[string]int{}}
	for i, cell := range slices.Backward(cells) {
		r.header[columnName(cell)] = i
	}
	for i, l := range layouts {
		if r.has(l.code) && r.has(l.title) && (l.also == nil || r.has(l.also)) {
			return &layouts[i], r
		}
	}
	return nil, r
}

// readTable finds a known header below any title rows, and reads the rows under it.
func readTable(heading string, rows iter.Seq2[row, error]) (draft, error) {
	var (
		d      draft
		l      *layout
		r      record
		titles int
	)
	for next, err := range rows {
		switch {
		case l == nil && (err != nil || titles > maxTitleRows):
			return d, errUnknown
		case l == nil:
			titles++
			heading += " " + core.Head(strings.Join(next.cells, " "), 500)
			if l, r = findLayout(next.cells); l != nil {
				d = newDraft(l.system, heading)
			}
		case err != nil:
			return d, err
		default:
			r.cells = next.cells
			if err := l.read(d, r); err != nil {
				return d, fmt.Errorf("row %d: %w", next.number, err)
			}
		}
	}
	if l == nil {
		return d, errUnknown
	}
	return d, nil
}

func (l *layout) read(d draft, r record) error {
	cell, title := r.get(l.code...), r.get(l.title...)
	code := strings.ToUpper(keptAsText.ReplaceAllString(cell, "$1$2$3"))
	if code != "" && code[0] >= '0' && code[0] <= '9' {
		code = codeset.Pad(code, l.width)
	}
	switch {
	case l.pattern.MatchString(code):
		return l.add(d, codeset.Entry{Code: code, Description: title, Billable: true}, r)
	case title == "" || slices.Contains(l.code, columnName(cell)):
		return nil // An empty row, a footnote, or the header again.
	}
	return fmt.Errorf("%q is not a code of this set: if a spreadsheet changed it, format the column as text or import CMS's own file", core.Head(cell, 40))
}
