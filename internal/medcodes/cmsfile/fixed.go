package cmsfile

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxTitleRows is how far down a file its header or first entry may be.
const maxTitleRows = 50

type line struct {
	number int
	text   string
}

func (l line) unreadable() error {
	return fmt.Errorf("line %d: %q is not an entry: the file may be cut short or edited", l.number, core.Head(l.text, 40))
}

// fixedLines returns the lines of a fixed-width file from its first entry on, if most of the first ones are entries.
func fixedLines(text string, isEntry func(string) bool) ([]line, bool) {
	var lines []line
	number, titles, entries := 0, 0, 0
	for s := range strings.Lines(text) {
		number++
		s = strings.TrimRight(strings.ReplaceAll(s, "\u00a0", " "), " \t\n\x1a")
		if len(s) > 1 && s[0] == '"' && s[len(s)-1] == '"' { // A spreadsheet quotes a line that has a comma.
			s = strings.ReplaceAll(s[1:len(s)-1], `""`, `"`)
		}
		switch {
		case s == "":
			continue
		case len(lines) < maxTitleRows && isEntry(s):
			entries++
		case entries == 0:
			if titles++; titles > maxTitleRows {
				return nil, false
			}
			continue
		case len(lines) == maxTitleRows && entries*2 <= maxTitleRows:
			return nil, false
		}
		lines = append(lines, line{number, s})
	}
	return lines, entries*2 > min(len(lines), maxTitleRows) && (entries > 1 || titles == 0)
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

var hcpcsRecord = regexp.MustCompile(`^([A-Z0-9]\d{3}[A-Z0-9]|   [A-Z0-9]{2})\d{5}[3478]`)

// readFixedHCPCS reads the text form of the HCPCS file, by cutting it into the columns of the workbook.
func readFixedHCPCS(text string) (draft, error) {
	lines, ok := fixedLines(text, hcpcsRecord.MatchString)
	if !ok {
		return draft{}, errUnknown
	}
	return readTable("", func(yield func(row, error) bool) {
		if !yield(row{cells: []string{"HCPC", "RECID", "LONG DESCRIPTION", "TERM DT"}}, nil) {
			return
		}
		for _, l := range lines {
			columns := []rune(l.text)
			cut := func(from, to int) string { return string(columns[min(from-1, len(columns)):min(to, len(columns))]) }
			if !yield(row{l.number, []string{cut(1, 5), cut(11, 11), cut(12, 91), cut(285, 292)}}, nil) {
				return
			}
		}
	})
}
