package tdstest

import (
	"slices"
	"unicode/utf16"
)

// ResultSet is rows under columns.
type ResultSet struct {
	Columns []Column
	Rows    [][]Value
}

// Column is a column's name and type.
type Column struct {
	Name string
	Type Type
}

// Type is a column's type as the protocol describes it.
type Type string

const (
	nvarcharType = 0xE7
	collation    = "\x09\x04\xd0\x00\x34"
)

// The types, each of which may hold Null.
const (
	NVarChar         Type = "\xe7\x40\x1f" + collation // up to 4,000 characters
	BigInt           Type = "\x26\x08"
	Bit              Type = "\x68\x01"
	Decimal          Type = "\x6a\x09\x12\x02" // DECIMAL(18,2)
	Date             Type = "\x28"
	UniqueIdentifier Type = "\x24\x10"
	ntext            Type = "\x63\xfe\xff\xff\x7f" + collation + "\x01\x01\x00x\x00" // of the table x
)

// Value is one value as the protocol carries it.
type Value []byte

// Null is a value of any type.
var Null Value

// Text is a value of NVarChar.
func Text(text string) Value {
	units := toUTF16(text)
	return append(le.AppendUint16(nil, uint16(len(units))), units...)
}

// Integer is a value of BigInt.
func Integer(n int64) Value { return le.AppendUint64([]byte{8}, uint64(n)) }

// Cents is a value of Decimal.
func Cents(n int64) Value {
	if n < 0 {
		return le.AppendUint64([]byte{9, 0}, uint64(-n))
	}
	return le.AppendUint64([]byte{9, 1}, uint64(n))
}

// Raw is a value of Bit, Date or UniqueIdentifier, from its bytes.
func Raw(data ...byte) Value { return append([]byte{byte(len(data))}, data...) }

// ForXML is the result of a SELECT ... FOR XML. Empty text is a result with no rows.
func ForXML(text string) ResultSet { return inParts("XML", text) }

// ForJSON is the result of a SELECT ... FOR JSON.
func ForJSON(text string) ResultSet { return inParts("JSON", text) }

// PartLength is how many UTF-16 code units SQL Server puts in each row of such a result.
const PartLength = 2033

func inParts(format, text string) ResultSet {
	set := ResultSet{Columns: []Column{{format + "_F52E2B61-18A1-11d1-B105-00805F49916B", ntext}}}
	for part := range slices.Chunk(toUTF16(text), 2*PartLength) {
		pointerAndTimestamp := append([]byte{16}, make([]byte, 16+8)...)
		set.Rows = append(set.Rows, []Value{append(le.AppendUint32(pointerAndTimestamp, uint32(len(part))), part...)})
	}
	return set
}

func (s ResultSet) append(out []byte) []byte {
	out = le.AppendUint16(append(out, columnsToken), uint16(len(s.Columns)))
	for _, column := range s.Columns {
		name := toUTF16(column.Name)
		out = append(append(out, 0, 0, 0, 0, 1, 0), column.Type...) // no user type; nullable
		out = append(append(out, byte(len(name)/2)), name...)
	}
	for _, row := range s.Rows {
		out = append(out, rowToken)
		for i, value := range row {
			switch {
			case value != nil:
				out = append(out, value...)
			case s.Columns[i].Type == NVarChar:
				out = le.AppendUint16(out, unbounded)
			default:
				out = append(out, 0)
			}
		}
	}
	return out
}

func toUTF16(text string) (data []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		data = le.AppendUint16(data, unit)
	}
	return data
}
