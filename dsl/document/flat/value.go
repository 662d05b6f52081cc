package flat

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"example.com/waybill/dsl/decimal"
)

// appendValue appends the text of a cell as the tree holds it: numbers plain, and dates in ISO 8601.
func (l *Layout) appendValue(dst []byte, f *field, text string) ([]byte, error) {
	switch {
	case text == "" && f.required:
		return dst, errors.New("the value is empty, and it is required")
	case text == "" || f.valueType == textField:
		return append(dst, text...), nil
	case f.valueType == decimalField && f.implied < 0 && l.point == "." && l.declaredDelimiter == "" && decimal.IsPlain(text):
		return append(dst, text...), nil
	case f.valueType == dateField:
		date, err := f.readDate(text)
		return date.AppendFormat(dst, f.isoLayout()), err
	}
	number, err := l.readNumber(f, text)
	switch {
	case err == nil:
		err = l.checkOneReading(text)
	case exponent.MatchString(text):
		err = fmt.Errorf("%q has an exponent, which spreadsheets write after dropping digits; format the column as a plain number", text)
	case strings.ContainsAny(text, ".,") && strings.Trim(spacesAndMinus.Replace(text), "0123456789.,' +-()") == "":
		err = fileWide{err} // if its separators differ from the layout's, 1.200 elsewhere was misread
	}
	return number.Append(dst), err
}

func (f *field) isoLayout() string {
	switch {
	case f.date.HasZone():
		return time.RFC3339Nano
	case f.date.HasTime() && !strings.Contains(f.date.String(), "y"):
		return "15:04:05.999999999"
	case f.date.HasTime():
		return "2006-01-02T15:04:05.999999999"
	}
	return time.DateOnly
}

var exponent = regexp.MustCompile(`^-?[\d.,]+[eE][+-]?\d+$`)

var spacesAndMinus = strings.NewReplacer("\u00A0", " ", "\u202F", " ", "\u2212", "-", "\u2019", "'")

func (l *Layout) readNumber(f *field, text string) (decimal.Decimal, error) {
	digits := text
	if strings.ContainsFunc(text, func(c rune) bool { return c > '~' }) {
		digits = spacesAndMinus.Replace(text)
	}
	digits, negative := cutSign(digits)
	whole, fraction, hasPoint := strings.Cut(digits, l.point)
	groups := l.groups
	if groups == "" && hasPoint { // before the declared point, the other mark can only group
		groups = strings.Trim(".,", l.point)
	}
	if groups != "" && strings.Contains(whole, groups) && isGrouped(whole, groups) {
		whole = strings.ReplaceAll(whole, groups, "")
	}
	if hasPoint {
		digits = whole + "." + fraction
	} else {
		digits = whole
	}
	number, ok := decimal.Read(digits)
	switch {
	case !ok || !allDigits(whole) || !allDigits(fraction):
		return number, fmt.Errorf("%q is not a number with decimal_separator = %q and thousands_separator = %q", text, l.point, l.groups)
	case f.implied >= 0 && hasPoint:
		return number, fmt.Errorf("%q has a decimal point, but the field has %d implied decimals", text, f.implied)
	case f.valueType == integerField && fraction != "":
		if number = number.Trim(); number.Places() > 0 {
			return number, fmt.Errorf("%q is not a whole number", text)
		}
	case f.implied > 0:
		number = number.Shift(-f.implied)
	}
	if negative {
		number = number.Neg()
	}
	return number, nil
}

func cutSign(text string) (digits string, negative bool) {
	first, last := text[0], text[len(text)-1]
	switch {
	case first == '(' && last == ')':
		return strings.TrimSpace(text[1 : len(text)-1]), true
	case first == '-' || first == '+':
		return strings.TrimSpace(text[1:]), first == '-'
	case last == '-' || last == '+':
		return strings.TrimSpace(text[:len(text)-1]), last == '-'
	}
	return text, false
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}

// isGrouped tells 1.417 from 14.17 and 0.335, which were written with another separator in mind.
func isGrouped(whole, separator string) bool {
	groups := strings.Split(whole, separator)
	for _, group := range groups[1:] {
		if len(group) != 3 {
			return false
		}
	}
	return len(groups[0]) >= 1 && len(groups[0]) <= 3 && groups[0][0] != '0'
}

// formatValue is the reverse of appendValue. It never rounds.
func (l *Layout) formatValue(f *field, text string) (string, error) {
	switch {
	case text == "" && f.required:
		return "", errors.New("the value is missing, and it is required")
	case text == "":
		return "", nil
	case f.valueType == dateField:
		for _, layout := range []string{f.isoLayout(), time.DateOnly, "2006-01-02T15:04:05", time.RFC3339} {
			if date, err := time.Parse(layout, text); err == nil {
				return f.date.Format(date), nil
			}
		}
		return "", fmt.Errorf("%q is not a date such as 2026-03-04", text)
	case f.isNumber():
		return l.formatNumber(f, text)
	}
	// A spreadsheet would run such text as a formula.
	if l.escapeFormulas && strings.ContainsAny(text[:1], "=+-@\t\r") {
		if _, isNumber := decimal.Read(strings.ReplaceAll(text, ",", ".")); !isNumber {
			return "'" + text, nil
		}
	}
	return text, nil
}

func (l *Layout) formatNumber(f *field, text string) (string, error) {
	number, err := decimal.Parse(text)
	if err != nil {
		return "", err
	}
	if f.implied >= 0 || f.valueType == integerField {
		if number = number.Shift(max(f.implied, 0)).Trim(); number.Places() > 0 {
			return "", fmt.Errorf("%s has more than the field's %d decimals; round it in the map", text, max(f.implied, 0))
		}
	}
	digits := bytes.Replace(number.Abs().Append(nil), []byte("."), []byte(l.point), 1)
	sign := ""
	if number.Sign() < 0 {
		sign = "-"
	} else if f.trailingSign && f.width > 0 {
		sign = "+"
	}
	padded := strings.Repeat("0", max(f.width-len(sign)-len(digits), 0)) + string(digits)
	if f.trailingSign {
		return padded + sign, nil
	}
	return sign + padded, nil
}
