package cmsfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

var (
	fiscalYearText = regexp.MustCompile(`(?i)FY ?(20[1-9]\d)(?:\D|$)`)
	releaseText    = regexp.MustCompile(`(?i)(20[1-9]\d) National Physician Fee Schedule`)
	yearText       = regexp.MustCompile(`(?:^|\D)(20[1-9]\d)(?:\D|$)`)
	shortYearText  = regexp.MustCompile(`(?i)RVU([1-9]\d)(?:\D|$)`)
	quarterText    = regexp.MustCompile(`(?i)(?:^|[^a-z])(jan|apr|jul|oct)(?:uary|il|y|ober)?(?:[^a-z]|$)`)
	quarters       = map[string]time.Month{"jan": time.January, "apr": time.April, "jul": time.July, "oct": time.October}
)

// dateEdition takes the text above the entries, then the file's names, innermost first.
// That text counts only where it is in CMS's words, because a spreadsheet's title row may hold the day of an export.
func dateEdition(system codeset.System, hints []string) codeset.Edition {
	if system == codeset.Facilities {
		return codeset.Edition{Name: codeset.Undated}
	}
	for i, hint := range hints {
		patterns := []*regexp.Regexp{fiscalYearText, releaseText, shortYearText}
		if i > 0 || strings.HasPrefix(hint, "HCPC2") {
			patterns = append(patterns, yearText)
		}
		for _, pattern := range patterns {
			if m := pattern.FindStringSubmatch(hint); m != nil {
				year, _ := strconv.Atoi(m[1])
				return editionOf(system, 2000+year%100, hint)
			}
		}
	}
	return codeset.Edition{Name: codeset.Undated}
}

func editionOf(system codeset.System, year int, hint string) codeset.Edition {
	span := func(name string, year int, month time.Month, months int) codeset.Edition {
		from := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
		return codeset.Edition{Name: name, From: from, Through: from.AddDate(0, months, -1)}
	}
	if system != codeset.HCPCS && system != codeset.CPT {
		return span(fmt.Sprintf("FY%d", year), year-1, time.October, 12)
	}
	m := quarterText.FindStringSubmatch(hint)
	if m == nil {
		return span(strconv.Itoa(year), year, time.January, 12)
	}
	month, months := quarters[strings.ToLower(m[1])], 3
	if system == codeset.CPT { // CPT itself changes once a year.
		months = 13 - int(month)
	}
	return span(fmt.Sprintf("%s %d", month, year), year, month, months)
}
