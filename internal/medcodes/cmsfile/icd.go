package cmsfile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

var (
	diagnosisCode = regexp.MustCompile(`^[A-Z](\d[0-9A-Z]|[A-Z]\d)[0-9A-Z]{0,4}$`)
	procedureCode = regexp.MustCompile(`^[0-9BCDFGHX][0-9A-HJ-NP-Z]{6}$`)
)

// readICD reads an order file (with the headings of the hierarchy) or a codes file (without) of ICD-10-CM or ICD-10-PCS.
func readICD(text string) (draft, error) {
	lines, ok := fixedLines(text, func(line string) bool { _, ok := icdEntry(line); return ok })
	if !ok {
		return draft{}, errUnknown
	}
	// Some codes of seven characters fit both systems, so the whole file decides.
	entries, diagnoses, procedures := make([]codeset.Entry, len(lines)), 0, 0
	for i, line := range lines {
		if entries[i], _ = icdEntry(line.text); procedureCode.MatchString(entries[i].Code) {
			procedures++
		} else if diagnosisCode.MatchString(entries[i].Code) {
			diagnoses++
		}
	}
	d, pattern := newDraft(codeset.ICD10CM, ""), diagnosisCode
	if procedures > diagnoses {
		d.system, pattern = codeset.ICD10PCS, procedureCode
	}
	for i, e := range entries {
		if d.system == codeset.ICD10PCS && len(e.Code) == 3 && !e.Billable {
			continue // The order file's heading of a table.
		}
		if !pattern.MatchString(e.Code) {
			return d, lines[i].unreadable()
		}
		if err := d.add(e); err != nil {
			return d, fmt.Errorf("line %d: %w", lines[i].number, err)
		}
	}
	return d, nil
}

func icdEntry(line string) (codeset.Entry, bool) {
	const longTitle = 77
	if len(line) > 16 && isDigits(line[:5]) && line[5] == ' ' && (line[13:16] == " 0 " || line[13:16] == " 1 ") {
		e := codeset.Entry{Code: strings.TrimSpace(line[6:13]), Billable: line[14] == '1'}
		if columns := []rune(line); len(columns) > longTitle {
			e.Description = squeeze(string(columns[longTitle:]))
		}
		return e, true
	}
	if len(line) > 8 && line[7] == ' ' {
		if code := strings.TrimSpace(line[:7]); diagnosisCode.MatchString(code) || procedureCode.MatchString(code) {
			return codeset.Entry{Code: code, Description: squeeze(line[8:]), Billable: true}, true
		}
	}
	return codeset.Entry{}, false
}

type diagnosis struct {
	Name     string      `xml:"name"`
	Terms    []string    `xml:"inclusionTerm>note"`
	Includes []string    `xml:"includes>note"`
	Children []diagnosis `xml:"diag"`
}

// readTabular reads the inclusion terms of the ICD-10-CM tabular list.
func readTabular(text string) (draft, error) {
	if !strings.Contains(text[:min(len(text), 2048)], "<ICD10CM.tabular") {
		return draft{}, errUnknown
	}
	var list struct {
		Version   string      `xml:"version"`
		Diagnoses []diagnosis `xml:"chapter>section>diag"`
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	err := decoder.Decode(&list)
	d := newDraft(codeset.Tabular, "FY"+strings.TrimSpace(list.Version))
	if err != nil {
		return d, err
	}
	return d, d.addTerms(list.Diagnoses)
}

func (d draft) addTerms(diagnoses []diagnosis) error {
	for _, diag := range diagnoses {
		code := codeset.Tabular.Normalize(diag.Name)
		terms := slices.Concat(diag.Terms, diag.Includes)
		for i, term := range terms {
			terms[i] = squeeze(term)
		}
		terms = slices.DeleteFunc(terms, func(term string) bool { return term == "" })
		var err error
		if len(terms) > 0 && diagnosisCode.MatchString(code) {
			if earlier, ok := d.entries[code]; ok { // A category with one code may be listed again under itself.
				terms = append([]string{earlier.Description}, terms...)
				delete(d.entries, code)
			}
			err = d.add(codeset.Entry{Code: code, Description: strings.Join(terms, "\n")})
		}
		if err = errors.Join(err, d.addTerms(diag.Children)); err != nil {
			return err
		}
	}
	return nil
}
