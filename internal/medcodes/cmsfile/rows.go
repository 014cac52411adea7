package cmsfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

type row struct {
	number int
	cells  []string
}

// readDelimited takes the separator that gives a known header.
func readDelimited(text string) (draft, error) {
	for _, separator := range ",;\t|" {
		if d, err := readTable("", delimitedRows(text, separator)); !errors.Is(err, errUnknown) {
			return d, err
		}
	}
	return draft{}, errUnknown
}

func delimitedRows(text string, separator rune) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
		for start := int64(0); ; start = r.InputOffset() {
			cells, err := r.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			number := 0
			if fault, ok := errors.AsType[*csv.ParseError](err); ok && fault.StartLine == fault.Line {
				// A stray quote, as in 4" gauze, is read within its own line, where it cannot swallow the next rows.
				lazy := csv.NewReader(strings.NewReader(text[start:r.InputOffset()]))
				lazy.Comma, lazy.LazyQuotes, lazy.TrimLeadingSpace = separator, true, r.TrimLeadingSpace
				number = fault.Line
				cells, err = lazy.Read()
			} else if err == nil {
				number, _ = r.FieldPos(0)
			}
			if !yield(row{number, cells}, err) {
				return
			}
		}
	}
}

func readWorkbook(names []string, data []byte) ([]codeset.Set, error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxBytes, UnzipXMLSizeLimit: maxBytes})
	if err != nil {
		return nil, damaged(err)
	}
	defer func() { _ = book.Close() }()
	var found choice
	for _, sheet := range book.GetSheetList() {
		d, err := readTable(sheet, sheetRows(book, sheet))
		if errors.Is(err, errUnknown) {
			continue
		}
		sets, err := d.finish(names, err)
		if err := found.offer(fmt.Sprintf("sheet %q", sheet), sets, err); err != nil {
			return nil, err
		}
	}
	return found.result()
}

func sheetRows(book *excelize.File, sheet string) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		rows, err := book.Rows(sheet)
		if err != nil {
			yield(row{}, err)
			return
		}
		defer func() { _ = rows.Close() }()
		for number := 1; rows.Next(); number++ {
			// Raw values do not depend on how a cell is shown: a weight keeps its digits, and a date is a day number.
			cells, err := rows.Columns(excelize.Options{RawCellValue: true})
			if !yield(row{number, cells}, err) {
				return
			}
		}
		if err := rows.Error(); err != nil {
			yield(row{}, err)
		}
	}
}
