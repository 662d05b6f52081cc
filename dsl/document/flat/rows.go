package flat

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// rows cuts a text into rows, and those into cells.
type rows struct {
	layout      *Layout
	text        string
	csv         *csv.Reader
	start, next int      // offsets of this row and of what follows it
	searched    int      // the end of the last value that find found
	cells       []string // without surrounding space; for fixed width, only the whole line as it is
}

func newRows(l *Layout, text string) *rows {
	r := &rows{layout: l, text: text}
	if l.quoted {
		r.csv = csv.NewReader(strings.NewReader(text))
		r.csv.Comma, _ = utf8.DecodeRuneInString(l.delimiter)
		r.csv.FieldsPerRecord, r.csv.ReuseRecord = -1, true
		r.csv.TrimLeadingSpace = strings.TrimSpace(l.delimiter) != ""
	}
	return r
}

// read moves to the next row that is not empty. It returns io.EOF at the end.
func (r *rows) read() error {
	for {
		r.start = len(r.text) - len(strings.TrimLeft(r.text[r.next:], "\r\n"))
		if r.start == len(r.text) {
			return io.EOF
		}
		if err := r.split(); err != nil {
			return err
		}
		empty := true
		for i, cell := range r.cells {
			trimmed := strings.TrimSpace(cell)
			if empty = empty && trimmed == ""; r.layout.delimiter != "" {
				r.cells[i] = trimmed
			}
		}
		if !empty {
			return nil
		}
	}
}

// maxValues bounds the values on one line, each of which takes many times its delimiter's size.
const maxValues = 100_000

func (r *rows) split() (err error) {
	line, _, _ := strings.Cut(r.text[r.start:], "\n")
	if len(line) >= maxValues && r.layout.delimiter != "" && strings.Count(line, r.layout.delimiter) >= maxValues {
		return fileWide{r.errorf("the line has more than the limit of %d values", maxValues)}
	}
	if r.csv != nil {
		r.cells, err = r.csv.Read()
		r.next = int(r.csv.InputOffset())
		if errors.Is(err, csv.ErrBareQuote) {
			return r.errorf("a value holds a quote but is not in quotes; quote it and double the inner quote, or set quoted = false")
		}
		if err != nil {
			return r.errorf("a quoted value is not closed, or text follows its closing quote; the delimiter should be %q", r.layout.delimiter)
		}
		return nil
	}
	r.next, r.cells = r.start+len(line), r.cells[:0]
	if line = strings.TrimRight(line, "\r"); r.layout.delimiter == "" {
		r.cells = append(r.cells, line)
		return nil
	}
	for cell := range strings.SplitSeq(line, r.layout.delimiter) {
		r.cells = append(r.cells, cell)
	}
	return nil
}

// find returns an offset at which this row spells value, so that the tree need not hold a copy of it.
// It looks only a little past the last value found, which keeps a wide row linear.
func (r *rows) find(value []byte) (offset int, found bool) {
	const slack = 64
	from := max(r.searched, r.start)
	distance := strings.Index(r.text[from:min(from+len(value)+slack, r.next)], view(value))
	if distance < 0 {
		return 0, false
	}
	r.searched = from + distance + len(value)
	return from + distance, true
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func (r *rows) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", lineAt(r.text, r.start), fmt.Errorf(format, args...))
}

func lineAt(text string, offset int) string {
	return fmt.Sprint("line ", strings.Count(text[:offset], "\n")+1)
}

// advance returns the offset in line that is count characters after at, and whether the line is that long.
func advance(line string, at, count int) (int, bool) {
	for ; count > 0 && at < len(line); count-- {
		_, size := utf8.DecodeRuneInString(line[at:])
		at += size
	}
	return at, count == 0
}
