package dsl

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"example.com/waybill/dsl/tagged"
)

// RenderSettings gives a plug-in's settings as text, with each template passed through render. A table's members are
// named "table.key", and a list's are joined by commas. Secrets and compiled values are left out.
func RenderSettings(settings Settings, render func(Template) (string, error)) (map[string]string, error) {
	rendered := map[string]string{}
	var failures []error
	var text func(name string, value reflect.Value) (string, bool)
	text = func(name string, value reflect.Value) (string, bool) {
		switch v := value.Interface().(type) {
		case Template:
			result, err := render(v)
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", name, err))
			}
			return result, true
		case *Authentication:
			if v == nil {
				return "", true
			}
			return v.Name, true
		case time.Duration:
			return v.String(), true
		}
		switch value.Kind() {
		case reflect.Map:
			for key, member := range value.Seq2() {
				name := name + "." + key.String()
				rendered[name], _ = text(name, member)
			}
		case reflect.Slice:
			members := make([]string, value.Len())
			for i := range members {
				members[i], _ = text(name, value.Index(i))
			}
			return strings.Join(members, ", "), true
		}
		return fmt.Sprint(value), value.Kind() == reflect.String || value.Kind() == reflect.Bool || value.CanInt() || value.CanFloat()
	}
	for _, f := range tagged.FieldsOf(settings) {
		if value, shown := text(f.Name, f.In(settings)); shown {
			rendered[f.Name] = value
		}
	}
	return rendered, errors.Join(failures...)
}
