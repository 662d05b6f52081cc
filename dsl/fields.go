package dsl

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"example.com/waybill/dsl/source"
)

// A field is one tagged field of a settings struct.
type field struct {
	reflect.StructField
	name     string
	required bool
}

func fieldsOf(settings Settings) []field {
	var fields []field
	for _, f := range reflect.VisibleFields(reflect.TypeOf(settings).Elem()) {
		if tag, tagged := f.Tag.Lookup("setting"); tagged {
			name, option, _ := strings.Cut(tag, ",")
			fields = append(fields, field{StructField: f, name: name, required: option == "required"})
		}
	}
	return fields
}

func (f field) in(settings Settings) reflect.Value {
	return reflect.ValueOf(settings).Elem().FieldByIndex(f.Index)
}

func (f field) words(tag string) []string { return strings.Fields(f.Tag.Get(tag)) }

// ApplyDefaults gives each field that is still zero the value of its default tag, for settings built in Go.
func ApplyDefaults(settings Settings) error {
	var failures []error
	for _, f := range fieldsOf(settings) {
		if f.in(settings).IsZero() {
			failures = append(failures, f.applyDefault(new(decoder), settings))
		}
	}
	return errors.Join(failures...)
}

func (f field) applyDefault(d *decoder, settings Settings) error {
	text, has := f.Tag.Lookup("default")
	if !has {
		return nil
	}
	value := cty.StringVal(text)
	if f.Type == reflect.TypeFor[[]string]() {
		var words []cty.Value
		for _, word := range strings.Fields(text) {
			words = append(words, cty.StringVal(word))
		}
		value = cty.TupleVal(words)
	}
	converted, err := d.convert(f.Type, input{field: f, value: value})
	if err != nil {
		return fmt.Errorf("the default of %s: %w", f.name, err)
	}
	f.in(settings).Set(converted)
	return nil
}

// checkLimits applies the oneof, min and max tags. A template is judged only if it has no expression.
func (f field) checkLimits(value reflect.Value) error {
	switch v := value.Interface().(type) {
	case Template:
		if text, constant := v.Constant(); constant {
			return f.checkText(text)
		}
	case []string:
		for _, text := range v {
			if err := f.checkText(text); err != nil {
				return err
			}
		}
	case time.Duration:
		return checkBounds(f, v, "", source.ParseDuration)
	case ByteSize:
		return checkBounds(f, v, " bytes", parseByteSize)
	default:
		parse := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
		switch {
		case value.Kind() == reflect.String:
			return f.checkText(value.String())
		case value.CanInt():
			return checkBounds(f, value.Int(), "", parseInteger)
		case value.CanFloat():
			return checkBounds(f, value.Float(), "", parse)
		}
	}
	return nil
}

func parseInteger(text string) (int64, error) { return strconv.ParseInt(text, 10, 64) }

func (f field) checkText(text string) error {
	if choices := f.words("oneof"); len(choices) > 0 && !slices.Contains(choices, text) {
		return fmt.Errorf("%s cannot be %q.%s", f.name, text, source.Suggest(text, choices))
	}
	if f.required && strings.TrimSpace(text) == "" {
		return fmt.Errorf("%s cannot be empty", f.name)
	}
	return checkBounds(f, int64(utf8.RuneCountInString(text)), " characters long", parseInteger)
}

func checkBounds[T ~int64 | float64](f field, value T, unit string, parse func(string) (T, error)) error {
	if least, err := parse(f.Tag.Get("min")); err == nil && value < least {
		return fmt.Errorf("%s is %v%s; the least is %s", f.name, value, unit, f.Tag.Get("min"))
	}
	if most, err := parse(f.Tag.Get("max")); err == nil && value > most {
		return fmt.Errorf("%s is %v%s; the most is %s", f.name, value, unit, f.Tag.Get("max"))
	}
	return nil
}
