package core

import (
	"strings"
	"unicode/utf8"
)

// CutMark ends a text that Cut has shortened.
const CutMark = "… [truncated]"

// Cut returns s as valid UTF-8 of at most limit code points, the mark included.
func Cut(s string, limit int) string {
	s = strings.ToValidUTF8(s, "\uFFFD")
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	keep := limit - utf8.RuneCountInString(CutMark)
	if keep < 0 {
		return Head(s, limit)
	}
	return Head(s, keep) + CutMark
}

// Head returns the first n code points of s.
func Head(s string, n int) string {
	for i := range s {
		if n <= 0 {
			return s[:i]
		}
		n--
	}
	return s
}
