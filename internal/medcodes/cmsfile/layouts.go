package cmsfile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

var layouts = []layout{
	{
		system: codeset.CPT, code: []string{"hcpcs"}, title: []string{"description"}, also: []string{"mod"},
		width: 5, pattern: regexp.MustCompile(`^[A-Z0-9]\d{3}[A-Z0-9]$`), add: addFeeScheduleRow,
	},
	{
		system: codeset.HCPCS, code: []string{"hcpc", "hcpcs", "hcpcscode"}, title: []string{"longdescription"},
		pattern: regexp.MustCompile(`^([A-Z0-9]\d{3}[A-Z0-9]|[A-Z0-9]{2})$`), add: addHCPCS,
	},
	{
		system: codeset.MSDRG, code: []string{"msdrg"}, title: []string{"msdrgtitle"},
		width: 3, pattern: regexp.MustCompile(`^\d{3}$`), add: addDRG,
	},
	{
		// CMS's tables of quality measures also list facilities, but have no hospital type.
		system: codeset.Facilities, code: []string{"facilityid", "providerid"}, title: []string{"facilityname", "hospitalname"},
		also: []string{"hospitaltype"}, width: 6, pattern: regexp.MustCompile(`^[0-9A-Z]{2}[0-9A-Z]\d\d[0-9A-Z]$`), add: addFacility,
	},
}

func isCPT(code string) bool { return len(code) == 5 && isDigits(code[:4]) }

// addFeeScheduleRow keeps the CPT rows. Level II codes come with full titles from their own file.
func addFeeScheduleRow(d draft, e codeset.Entry, r record) error {
	if _, listed := d.entries[e.Code]; !isCPT(e.Code) || listed && r.get("mod") != "" {
		return nil
	}
	deleted := []string{"D", "F", "H"}
	e.Billable = !slices.Contains(deleted, strings.ToUpper(r.get("statuscode", "status", "code")))
	delete(d.entries, e.Code) // The row without a modifier describes the code.
	return d.add(e)
}

func addHCPCS(d draft, e codeset.Entry, r record) error {
	if isCPT(e.Code) {
		return nil
	}
	if first, ok := d.entries[e.Code]; ok && slices.Contains([]string{"4", "8"}, r.get("recid")) {
		first.Description = squeeze(first.Description + " " + e.Description) // A long title goes on in further records.
		delete(d.entries, e.Code)
		return d.add(first)
	}
	e.Billable = len(e.Code) == 5 // A modifier is never billed alone.
	if cell := r.get("termdt", "termdate", "terminationdate"); strings.Trim(cell, "0") != "" {
		var ok bool
		if e.LastDay, ok = parseDay(cell); !ok {
			return fmt.Errorf("the termination date %q of %s is not a clear date: write it as YYYYMMDD", core.Head(cell, 40), e.Code)
		}
	}
	return d.add(e)
}

// inThousands matches a date that a spreadsheet took for a number: 20,261,231.
var inThousands = regexp.MustCompile(`^(\d\d)\D(\d{3})\D(\d{3})$`)

// parseDay refuses a date that reads as two different days.
func parseDay(cell string) (time.Time, bool) {
	cell = inThousands.ReplaceAllString(keptAsText.ReplaceAllString(cell, "$1$2$3"), "$1$2$3")
	if serial, err := strconv.Atoi(cell); err == nil && len(cell) == 5 {
		day, err := excelize.ExcelDateToTime(float64(serial), false)
		return day, err == nil
	}
	cell = strings.TrimSuffix(strings.TrimSuffix(cell, " 00:00:00"), "T00:00:00")
	var found time.Time
	for _, format := range []string{"20060102", "2006-1-2", "2006/1/2", "1/2/2006", "2/1/2006", "2.1.2006", "2-Jan-2006", "Jan 2, 2006"} {
		if day, err := time.Parse(format, cell); err == nil {
			if !found.IsZero() && !found.Equal(day) {
				return time.Time{}, false
			}
			found = day
		}
	}
	return found, !found.IsZero()
}

func addDRG(d draft, e codeset.Entry, r record) error {
	switch cell := r.get("weights10capapplied", "weights", "weight", "weightsbeforecap"); cell {
	case "":
	case ".": // The two error groups have no weight, and are not paid.
		e.Billable = false
	default:
		// No weight reaches 1,000, so a comma is a decimal mark.
		weight, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
		if inRange := weight >= 0 && weight < 1000; err != nil || !inRange {
			return fmt.Errorf("the weight %q of DRG %s is not a number like 1.9289", core.Head(cell, 40), e.Code)
		}
		e.Detail = map[string]string{"weight": strconv.FormatFloat(weight, 'f', 4, 64)}
	}
	return d.add(e)
}

func addFacility(d draft, e codeset.Entry, r record) error {
	zip := keptAsText.ReplaceAllString(r.get("zipcode"), "$1$2$3")
	if isDigits(zip) {
		zip = codeset.Pad(zip, 5)
	}
	e.Billable = false
	e.Detail = map[string]string{
		"address": r.get("address"), "city": r.get("citytown", "city"), "state": r.get("state"), "zip": zip,
		"type": r.get("hospitaltype"), "ownership": r.get("hospitalownership"),
	}
	if e.Detail["type"] == "" {
		return fmt.Errorf("%s has no hospital type: the file may be cut short", e.Code)
	}
	return d.add(e)
}
