package document_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"

	"example.com/waybill/dsl/document"
)

// invoiceRows returns one row per invoice line, in the shape that a SQL extract has.
func invoiceRows(invoices int, start, field, end string) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var rows []byte
	for invoice := range invoices {
		customer := []string{"Lakeside Stores", "Café Müller", "Northmart Distribution Centre"}[random.IntN(3)]
		for range 1 + random.IntN(9) {
			rows = append(rows, start...)
			for _, column := range [][2]string{
				{"BatchDate", "2026-03-04"}, {"InvoiceNumber", fmt.Sprint("INV-", invoice)}, {"PoNumber", fmt.Sprint("PO-", random.IntN(1e6))},
				{"CustomerId", fmt.Sprint(random.IntN(2000))}, {"CustomerName", customer}, {"Sku", fmt.Sprint("SKU-", random.IntN(1e4))},
				{"Qty", fmt.Sprint(random.IntN(200))}, {"UnitPrice", fmt.Sprint(random.IntN(200), ".20")}, {"Total", "1417.36"},
			} {
				rows = fmt.Appendf(rows, field, column[0], column[1])
			}
			rows = append(bytes.TrimSuffix(rows, []byte(",")), end...)
		}
	}
	return bytes.TrimSuffix(rows, []byte(","))
}

func BenchmarkParse(b *testing.B) {
	for _, shape := range []struct {
		name, whole, start, field, end string
		parse                          func([]byte) (*document.Tree, error)
	}{
		{"xml", "<Result>%s</Result>", "<Row>", "<%[1]s>%[2]s</%[1]s>", "</Row>", document.ParseXML},
		{"indented", "<Result>%s</Result>", "\r\n  <Row>", "\r\n    <%[1]s>%[2]s</%[1]s>", "\r\n  </Row>", document.ParseXML},
		{"attributes", `<r:Result xmlns:r="urn:rows">%s</r:Result>`, "<r:Row", ` %s="%s"`, "/>", document.ParseXML},
		{"json", "[%s]", "{", `"%s":"%s",`, "},", document.ParseJSON},
	} {
		for _, invoices := range []int{1, 10_000} {
			b.Run(fmt.Sprint(shape.name, "/", invoices), func(b *testing.B) {
				input := fmt.Appendf(nil, shape.whole, invoiceRows(invoices, shape.start, shape.field, shape.end))
				b.SetBytes(int64(len(input)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := shape.parse(input); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
