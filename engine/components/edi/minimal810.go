package edi

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/waybill/dsl/decimal"
	"example.com/waybill/dsl/x12"
)

// minimal810 writes BIG, an IT1 for each line, TDS and CTT. It appends the invoice's content:
// those segments, without a date that came from the batch.
func minimal810(inv invoice, batchDate field, content []byte) (*x12.Set, []byte, error) {
	if !inv.IsObject() {
		return nil, content, errNotAnInvoice
	}
	number, numberErr := requiredText("invoiceNumber", inv.number)
	order, orderErr := optionalText("poNumber", inv.order)
	date, dateErr := invoiceDate(inv, batchDate)
	const around = 3 // BIG, TDS and CTT
	segments, linesErr := appendLines(make([]x12.Segment, 1, around+strings.Count(inv.lines.Raw, "{")), inv.lines)
	total, totalErr := cents(inv.total)
	if err := cmp.Or(numberErr, orderErr, dateErr, linesErr, totalErr); err != nil {
		return nil, content, err
	}
	big := x12.Segment{"BIG", "", number, "", order}
	segments[0] = big
	set := &x12.Set{ID: invoiceSet, Segments: append(segments, x12.Segment{"TDS", total}, x12.Segment{"CTT", strconv.Itoa(len(segments) - 1)})}
	if inv.hasDate() {
		big[1] = date
	}
	content = x12.AppendSet(content, set)
	big[1] = date
	return set, content, nil
}

func appendLines(segments []x12.Segment, lines field) ([]x12.Segment, error) {
	if !lines.IsArray() && lines.Type != gjson.Null {
		return nil, errors.New("lines is not a list")
	}
	count := 0
	var err error
	if lines.IsArray() {
		lines.ForEach(func(_, line field) bool {
			count++
			var it1 x12.Segment
			it1, err = lineSegment(count, line)
			segments = append(segments, it1)
			return err == nil
		})
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("line %d: %w", count, err)
	case count == 0:
		return nil, errNoLines
	}
	return segments, nil
}

func lineSegment(number int, line field) (x12.Segment, error) {
	var fields struct{ sku, quantity, unit, price field }
	line.ForEach(func(name, value field) bool {
		switch name.Str {
		case "sku":
			fields.sku = value
		case "qty":
			fields.quantity = value
		case "unit":
			fields.unit = value
		case "unitPrice":
			fields.price = value
		}
		return true
	})
	sku, skuErr := requiredText("sku", fields.sku)
	quantity, quantityErr := plainNumber("qty", fields.quantity)
	unit, unitErr := optionalText("unit", fields.unit)
	price, priceErr := plainNumber("unitPrice", fields.price)
	return x12.Segment{"IT1", strconv.Itoa(number), quantity, cmp.Or(unit, "EA"), price, "", "VN", sku},
		cmp.Or(skuErr, quantityErr, unitErr, priceErr)
}

func optionalText(name string, value field) (string, error) {
	if value.Type == gjson.JSON || value.IsBool() {
		return "", fmt.Errorf("%s is %.40s, not text or a number", name, value.Raw)
	}
	return textOf(value), nil
}

func requiredText(name string, value field) (string, error) {
	text, err := optionalText(name, value)
	if text == "" && err == nil {
		err = fmt.Errorf("%s is missing", name)
	}
	return text, err
}

func exactNumber(name string, value field) (decimal.Decimal, error) {
	text, err := requiredText(name, value)
	number, ok := decimal.Read(text)
	if err == nil && !ok {
		err = fmt.Errorf("%s %.40q is not a number", name, text)
	}
	return number, err
}

// plainNumber spells a number as X12 does, keeping its places.
func plainNumber(name string, value field) (string, error) {
	if text := textOf(value); decimal.IsPlain(text) {
		return text, nil
	}
	number, err := exactNumber(name, value)
	return number.String(), err
}

func cents(total field) (string, error) {
	amount, err := exactNumber("total", total)
	whole := amount.Shift(2).Trim()
	if err == nil && whole.Places() > 0 {
		err = fmt.Errorf("total %s is not a whole number of cents", amount)
	}
	return whole.String(), err
}

// invoiceDate returns CCYYMMDD. A time of day is dropped, and the date is never moved between zones.
func invoiceDate(inv invoice, batchDate field) (string, error) {
	name, value := "invoiceDate", inv.date
	if _, err := optionalText(name, value); err != nil {
		return "", err
	}
	if !inv.hasDate() {
		name, value = "batchDate", batchDate
	}
	text := textOf(value)
	if text == "" {
		return "", errors.New("it has no invoiceDate, and the batch has no batchDate")
	}
	day, layout := text, "20060102"
	if end := strings.IndexAny(text, "T "); end >= 0 {
		day = text[:end]
	}
	if len(day) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	if _, err := time.Parse(layout, day); err != nil {
		return "", fmt.Errorf("%s %.40q is not a date such as 2026-06-05", name, text)
	}
	return strings.ReplaceAll(day, "-", ""), nil
}
