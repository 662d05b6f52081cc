package edi

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/waybill/dsl/document"
	"example.com/waybill/dsl/source"
)

// field is one JSON value. Numbers are read from their text, never through a float.
type field = gjson.Result

// invoiceBatch is {"batchDate": ..., "invoices": [...]}.
type invoiceBatch struct {
	date     field
	invoices []string
	// header is every member but the invoices, as JSON, each followed by a comma.
	header string
}

func readBatch(body []byte) (*invoiceBatch, error) {
	text, err := source.Text(body)
	if err == nil {
		// gjson reads what it can of broken JSON; this parser refuses it, and names the line and column.
		_, err = document.ParseJSON(text)
	}
	if err != nil {
		return nil, fmt.Errorf("the invoice batch cannot be read: %w", err)
	}
	batch, lists := &invoiceBatch{}, 0
	gjson.ParseBytes(text).ForEach(func(name, value field) bool {
		if name.Str == "invoices" && value.IsArray() {
			value.ForEach(func(_, member field) bool {
				batch.invoices = append(batch.invoices, member.Raw)
				return true
			})
			lists++
			return true
		}
		if name.Str == "batchDate" {
			batch.date = value
		}
		batch.header += name.Raw + ":" + value.Raw + ","
		return true
	})
	if lists != 1 {
		return nil, errors.New(`the invoice batch must be a JSON object with one "invoices" list`)
	}
	return batch, nil
}

// only returns a batch of one invoice, laid out for a person to correct.
func (b *invoiceBatch) only(index int) []byte {
	var laidOut bytes.Buffer
	_ = json.Indent(&laidOut, []byte("{"+b.header+`"invoices":[`+b.invoices[index]+"]}\n"), "", "  ") // parts of valid JSON
	return laidOut.Bytes()
}

// invoice is one member of a batch, with the fields that the minimal 810 needs.
type invoice struct {
	field
	number, date, order, lines, total field
}

func readInvoice(raw string) invoice {
	inv := invoice{field: gjson.Parse(raw)}
	inv.ForEach(func(name, value field) bool {
		switch name.Str {
		case "invoiceNumber":
			inv.number = value
		case "invoiceDate":
			inv.date = value
		case "poNumber":
			inv.order = value
		case "lines":
			inv.lines = value
		case "total":
			inv.total = value
		}
		return true
	})
	return inv
}

func (inv invoice) key() string { return textOf(inv.number) }

func (inv invoice) hasDate() bool { return textOf(inv.date) != "" }

// withDates returns the invoice as a map sees it: with batchDate, and with that as its invoiceDate if it has none.
func (inv invoice) withDates(batchDate field) []byte {
	if !batchDate.Exists() {
		return []byte(inv.Raw)
	}
	date := inv.date
	if !inv.hasDate() {
		date = batchDate
	}
	out := make([]byte, 0, len(inv.Raw)+64)
	out = append(out, `{"batchDate":`+batchDate.Raw+`,"invoiceDate":`+date.Raw...)
	inv.ForEach(func(name, value field) bool {
		if name.Str != "invoiceDate" && name.Str != "batchDate" {
			out = append(append(append(append(out, ','), name.Raw...), ':'), value.Raw...)
		}
		return true
	})
	return append(out, '}')
}

// textOf returns a string or a number without the padding of a fixed-width column. Anything else is empty.
func textOf(value field) string {
	switch value.Type {
	case gjson.String:
		return strings.Trim(value.Str, " ")
	case gjson.Number:
		return value.Raw
	}
	return ""
}
