package dsl

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/gocty"

	"example.com/waybill/dsl/expression"
	"example.com/waybill/dsl/partner"
	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/xpath"
)

// An input is a value on its way into a field.
type input struct {
	field field
	value cty.Value
	at    hcl.Range
}

// errReported stands for a mistake that has its diagnostic already.
var errReported = errors.New("already reported")

// A textType is a type of field that is written as text.
type textType struct {
	// noun is what the reference calls it.
	noun  string
	parse func(d *decoder, text string, in input) (any, error)
}

func plain[T any](noun string, parse func(string) (T, error)) textType {
	return textType{noun, func(_ *decoder, text string, _ input) (any, error) { return parse(text) }}
}

func linked[T any](noun string, find func(*decoder, string, input) (T, error)) textType {
	return textType{noun, func(d *decoder, text string, in input) (any, error) { return find(d, text, in) }}
}

var textTypes = map[reflect.Type]textType{
	reflect.TypeFor[time.Duration]():          plain("duration", source.ParseDuration),
	reflect.TypeFor[ByteSize]():               plain("size", parseByteSize),
	reflect.TypeFor[*time.Location]():         plain("time zone", source.LoadZone),
	reflect.TypeFor[Path]():                   linked("path", (*decoder).path),
	reflect.TypeFor[Template]():               linked("template", (*decoder).template),
	reflect.TypeFor[*expression.Condition]():  linked("condition", (*decoder).condition),
	reflect.TypeFor[*expression.Expression](): linked("expression", (*decoder).expression),
	reflect.TypeFor[*Authentication]():        linked("authentication", (*decoder).authentication),
	reflect.TypeFor[*MessageType]():           linked("message type", (*decoder).messageType),
	reflect.TypeFor[*partner.Agreement]():     linked("agreement", (*decoder).agreement),
	reflect.TypeFor[*xpath.Expr]():            linked("XPath", (*decoder).xpath),
	reflect.TypeFor[*MapStep]():               linked("map", (*decoder).mapSetting),
}

// kindNouns name the remaining types of field.
var kindNouns = map[reflect.Kind]string{
	reflect.String: "text", reflect.Bool: "true or false", reflect.Int: "whole number", reflect.Int64: "whole number", reflect.Float64: "number",
}

func (d *decoder) convert(to reflect.Type, in input) (reflect.Value, error) {
	switch to.Kind() {
	case reflect.Slice:
		return d.convertList(to, in)
	case reflect.Map:
		return d.convertMap(to, in)
	}
	result := reflect.New(to).Elem()
	asText, err := convert.Convert(in.value, cty.String)
	if err != nil || in.value.IsNull() {
		return result, fmt.Errorf("%s takes one value (%s)", in.field.name, nounOf(to))
	}
	if special, found := textTypes[to]; found {
		parsed, err := special.parse(d, asText.AsString(), in)
		return reflect.ValueOf(parsed), err
	}
	wanted, err := gocty.ImpliedType(result.Interface())
	if err != nil || !wanted.IsPrimitiveType() {
		return result, fmt.Errorf("the plug-in declares %s with the type %s, which a setting cannot have", in.field.name, to)
	}
	if value, err := convert.Convert(asText, wanted); err == nil && gocty.FromCtyValue(value, result.Addr().Interface()) == nil {
		return result, nil
	}
	return result, fmt.Errorf("%s cannot be %q (expected: %s)", in.field.name, asText.AsString(), nounOf(to))
}

// convertList takes a single value for a list of one.
func (d *decoder) convertList(to reflect.Type, in input) (reflect.Value, error) {
	members, list := []cty.Value{in.value}, reflect.MakeSlice(to, 0, 1)
	if t := in.value.Type(); t.IsTupleType() || t.IsListType() {
		members = in.value.AsValueSlice()
	}
	var failure error
	for _, member := range members {
		if converted, err := d.convert(to.Elem(), input{in.field, member, in.at}); err == nil {
			list = reflect.Append(list, converted)
		} else if failure == nil {
			failure = err
		}
	}
	if len(members) == 0 && in.field.required {
		failure = fmt.Errorf("%s cannot be empty", in.field.name)
	}
	return list, failure
}

func (d *decoder) convertMap(to reflect.Type, in input) (reflect.Value, error) {
	table := reflect.MakeMap(to)
	if t := in.value.Type(); !t.IsObjectType() && !t.IsMapType() {
		return table, fmt.Errorf(`%s takes names with values, as in { name = "value" }`, in.field.name)
	}
	var failure error
	for key, member := range in.value.Elements() {
		if converted, err := d.convert(to.Elem(), input{in.field, member, in.at}); err == nil {
			table.SetMapIndex(reflect.ValueOf(key.AsString()), converted)
		} else if failure == nil {
			failure = err
		}
	}
	return table, failure
}

func nounOf(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[Secret]():
		return "secret"
	case textTypes[t].noun != "":
		return textTypes[t].noun
	case t.Kind() == reflect.Slice:
		return "list of " + nounOf(t.Elem())
	case t.Kind() == reflect.Map:
		return "table of " + nounOf(t.Elem())
	}
	return kindNouns[t.Kind()]
}

var byteSizePattern = regexp.MustCompile(`^(\d{1,15}(?:\.\d+)?) ?(?:([KMG])(I?)B|B)?$`)

// parseByteSize counts KB in thousands and KiB in 1024s.
func parseByteSize(text string) (ByteSize, error) {
	if match := byteSizePattern.FindStringSubmatch(strings.ToUpper(text)); match != nil {
		size, _ := strconv.ParseFloat(match[1], 64) // The pattern admits only numbers.
		size *= map[string]float64{"": 1, "K": 1e3, "M": 1e6, "G": 1e9, "KI": 1 << 10, "MI": 1 << 20, "GI": 1 << 30}[match[2]+match[3]]
		if size < 1<<53 {
			return ByteSize(size + 0.5), nil
		}
	}
	return 0, fmt.Errorf(`%q is not a size such as 4096, "500KB", "10MB" or "1GiB"`, text)
}

func (d *decoder) path(text string, _ input) (Path, error) {
	switch {
	case text == "":
		return "", errors.New("a path cannot be empty")
	case strings.ContainsFunc(text, unicode.IsControl):
		return "", fmt.Errorf(`the path %q holds a control character; write each backslash twice, or use forward slashes`, text)
	case filepath.IsAbs(text):
		return Path(filepath.Clean(text)), nil
	}
	return Path(filepath.Join(d.root, text)), nil
}
