package medcodes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

// systemNames are tried in order, so that ICD-10-PCS is not read as ICD-10.
var systemNames = []struct {
	pattern *regexp.Regexp
	systems []codeset.System
}{
	{regexp.MustCompile(`(?i)\b(icd[- ]?(10)?[- ]?)?pcs\b|\bicd[- ]?(10)? procedure`), []codeset.System{codeset.ICD10PCS}},
	{regexp.MustCompile(`(?i)\bicd[- ]?(10)?[- ]?cm\b|\b(diagnosis|dx) codes?\b`), []codeset.System{codeset.ICD10CM}},
	{regexp.MustCompile(`(?i)\bicd([- ]?(9|10|11))?\b`), []codeset.System{codeset.ICD10CM, codeset.ICD10PCS}},
	{regexp.MustCompile(`(?i)\b(ms[- ]?)?drgs?\b`), []codeset.System{codeset.MSDRG}},
	{regexp.MustCompile(`(?i)\bhcpcs?( level (ii|2))?\b|\bj[- ]?codes?\b|\bmodifiers?\b`), []codeset.System{codeset.HCPCS}},
	{regexp.MustCompile(`(?i)\bcpts?(-4)?\b`), []codeset.System{codeset.CPT}},
}

var otherRevision = regexp.MustCompile(`(?i)\bicd[- ]?(9|11)\b`)

// namedSystems returns the systems that a text asks for, and the text without their names.
func namedSystems(text string) (named []codeset.System, rest string) {
	for _, name := range systemNames {
		if name.pattern.MatchString(text) {
			named, text = append(named, name.systems...), name.pattern.ReplaceAllString(text, " ")
		}
	}
	return named, text
}

// codeLike matches a word that could be a code, dot included.
var codeLike = regexp.MustCompile(`\b[0-9A-Za-z]{2,7}(\.[0-9A-Za-z]{1,4})?\b`)

var shapes = map[codeset.System]*regexp.Regexp{
	codeset.ICD10CM:  regexp.MustCompile(`^([A-Z]\d[0-9AB]|QA\d)(\.?[0-9A-Z]{1,4})?$`),
	codeset.ICD10PCS: regexp.MustCompile(`^([0-9BCDFGHX][0-9A-HJ-NP-Z]{6})$`),
	codeset.MSDRG:    regexp.MustCompile(`^\d{2,3}$`),
	codeset.HCPCS:    regexp.MustCompile(`^([A-Z]\d{4}|[0-9A-Z]{2})$`),
	codeset.CPT:      regexp.MustCompile(`^\d{4}[0-9FTUMA]$`),
}

// couldBe returns the systems that have codes shaped like the word. A bare number or a pair of letters is more often
// a dose or an abbreviation, so it counts only for a system that is expected.
func couldBe(word string, expected []codeset.System) []codeset.System {
	word = strings.ToUpper(word)
	return slices.DeleteFunc(slices.Clone(codeset.Searchable), func(system codeset.System) bool {
		switch {
		case !shapes[system].MatchString(word):
			return true
		case system == codeset.ICD10PCS:
			return !strings.ContainsAny(word, "0123456789") && !strings.Contains(word[3:], "Z") // Or it is a word: "between".
		case len(word) == 2 || strings.Trim(word, "0123456789") == "":
			return !slices.Contains(expected, system)
		}
		return false
	})
}
