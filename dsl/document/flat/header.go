package flat

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/waybill/dsl/source"
)

// maxRowsAboveHeader bounds the search for the header row below titles and notes.
const maxRowsAboveHeader = 50

// findHeader reads up to the first row that has every field's heading, and notes each field's column.
func (p *parser) findHeader() error {
	best, fault := -1, errors.New("the file has no header row")
	for range maxRowsAboveHeader + 1 {
		err := p.rows.read()
		if errors.Is(err, io.EOF) {
			return fault
		}
		if errors.As(err, new(fileWide)) {
			return err
		}
		if err != nil {
			// A title may hold a stray quote. If no header follows, this is the likeliest cause.
			if best < 0 {
				best, fault = 0, err
			}
			continue
		}
		missing, err := p.matchHeadings()
		if len(missing) == 0 {
			p.headings = slices.Clone(p.rows.cells)
			return err
		}
		// The row most like a header is reported: by headings found, then by having another delimiter.
		hint := p.rows.otherDelimiter()
		if likeness := 2*(len(p.layout.fields)-len(missing)) + min(len(hint), 1); likeness > best {
			if nearest := source.Nearest(missing[0], p.rows.cells); nearest != "" {
				hint = fmt.Sprintf("; the nearest heading is %q", nearest)
			}
			best, fault = likeness, p.rows.errorf("the header row has no column %q%s", missing[0], hint)
		}
	}
	if best < len(p.layout.fields) { // no row had half of the headings
		return fmt.Errorf("%w; at most %d rows may stand above it", fault, maxRowsAboveHeader)
	}
	return fault
}

func (p *parser) matchHeadings() (missing []string, err error) {
	cells := make([]string, len(p.rows.cells))
	for i, cell := range p.rows.cells {
		cells[i] = foldHeading(cell)
	}
	for _, f := range p.layout.fields {
		p.columns[f.id] = -1
		for _, heading := range f.headings {
			folded := foldHeading(heading)
			for column, cell := range cells {
				if cell != folded || column == p.columns[f.id] {
					continue
				}
				if p.columns[f.id] >= 0 {
					err = p.rows.errorf("columns %d and %d could both be %s; rename or remove the duplicate heading %q",
						p.columns[f.id]+1, column+1, f.name, p.rows.cells[column])
				}
				p.columns[f.id] = column
			}
		}
		if p.columns[f.id] < 0 {
			missing = append(missing, f.headings[0])
		}
	}
	return missing, err
}

var totalLabel = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|sum|summe|gesamt):?$`)

// isTotalRow recognises the row that people add below a spreadsheet's data: a label, gaps and numbers.
func isTotalRow(cells []string) bool {
	return slices.Contains(cells, "") && totalLabel.MatchString(cells[0]) &&
		!slices.ContainsFunc(cells[1:], func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) })
}

// foldHeading drops what people vary without meaning to: letter case, spaces, hyphens and underscores.
func foldHeading(heading string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || c == '_' || c == '-' || c == '\uFEFF' {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFC.String(heading))
}
