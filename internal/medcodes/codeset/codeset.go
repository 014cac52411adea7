// Package codeset holds the types that the file readers, the search and the catalog share.
package codeset

import (
	"strings"
	"time"
)

// System names a set: a code system, or one of the two lists that go with them.
type System string

// The sets that can be imported.
const (
	ICD10CM    System = "icd10cm"
	ICD10PCS   System = "icd10pcs"
	MSDRG      System = "msdrg"
	HCPCS      System = "hcpcs"
	CPT        System = "cpt"
	Tabular    System = "icd10cm_tabular"
	Facilities System = "facilities"
)

// Searchable lists the code systems.
var Searchable = []System{ICD10CM, ICD10PCS, MSDRG, HCPCS, CPT}

var titles = map[System]string{
	ICD10CM: "ICD-10-CM", ICD10PCS: "ICD-10-PCS", MSDRG: "MS-DRG", HCPCS: "HCPCS Level II", CPT: "CPT",
	Tabular: "ICD-10-CM tabular list", Facilities: "Hospital General Information",
}

// Title is the set's name in a sentence.
func (s System) Title() string { return titles[s] }

// Format writes a stored code as people write it.
func (s System) Format(code string) string {
	if (s == ICD10CM || s == Tabular) && len(code) > 3 {
		return code[:3] + "." + code[3:]
	}
	return code
}

// Normalize turns a code as people write it into its stored form.
func (s System) Normalize(code string) string {
	code = strings.ToUpper(strings.TrimSpace(code))
	switch s {
	case ICD10CM, Tabular:
		return strings.Replace(code, ".", "", 1)
	case MSDRG:
		return Pad(code, 3)
	default:
		return code
	}
}

// Pad puts back the leading zeros that a number has lost.
func Pad(code string, width int) string {
	return strings.Repeat("0", max(0, width-len(code))) + code
}

// Entry is a code, a facility, or a code's inclusion terms (one a line, in Description).
type Entry struct {
	System      System
	Code        string
	Description string
	Billable    bool
	// LastDay is the code's termination date, or zero.
	LastDay time.Time
	// Detail holds a DRG's weight or a facility's address.
	Detail map[string]string
}

// Terminated reports whether the code may no longer be used on the given day.
func (e Entry) Terminated(day time.Time) bool { return !e.LastDay.IsZero() && e.LastDay.Before(day) }

// Names of editions that no publisher gave.
const (
	Sample  = "sample"
	Undated = "undated"
)

// Edition is a release of a set. Its dates are zero if it has none.
type Edition struct {
	Name          string
	From, Through time.Time
}

// Set is the content of one file, sorted by code.
type Set struct {
	System  System
	Edition Edition
	Source  string
	Entries []Entry
}
