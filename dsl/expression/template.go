package expression

import (
	"errors"
	"strings"
)

// Template is text with {{ }} expressions. The zero value is unset and renders empty.
type Template struct {
	text  string
	parts []templatePart
	set   bool
}

// A templatePart is a literal followed by an expression, which is nil in the last part.
type templatePart struct {
	literal    string
	expression *Expression
}

// CompileTemplate checks every expression in text. With a nil scope, declared names are taken on trust.
func CompileTemplate(text string, scope *Scope) (Template, error) {
	t := Template{text: text, set: true}
	for rest := text; ; {
		literal, after, found := strings.Cut(rest, "{{")
		if !found {
			t.parts = append(t.parts, templatePart{literal: rest})
			return t, nil
		}
		inner, after, closed := strings.Cut(after, "}}")
		if !closed {
			return Template{}, errors.New("{{ is not closed by }}")
		}
		expression, err := Compile(inner, scope)
		if err != nil {
			return Template{}, err
		}
		t.parts, rest = append(t.parts, templatePart{literal, expression}), after
	}
}

// IsSet reports whether the attribute was written.
func (t Template) IsSet() bool { return t.set }

// String returns the template as written.
func (t Template) String() string { return t.text }

// Constant returns the text of a template that has no expression.
func (t Template) Constant() (string, bool) {
	if len(t.parts) > 1 {
		return "", false
	}
	return t.text, true
}

// Render substitutes each value once, as data. A missing value is an error.
func (t Template) Render(env *Env) (string, error) { return t.RenderEscaped(env, nil) }

// RenderEscaped is Render with each substituted value, and nothing else, passed through escape.
func (t Template) RenderEscaped(env *Env, escape func(value string) (string, error)) (string, error) {
	if text, constant := t.Constant(); constant {
		return text, nil
	}
	var out strings.Builder
	for _, part := range t.parts {
		out.WriteString(part.literal)
		if part.expression == nil {
			continue
		}
		value, err := part.expression.Text(env)
		if err == nil && escape != nil {
			value, err = escape(value)
		}
		if err != nil {
			return "", err
		}
		out.WriteString(value)
	}
	return out.String(), nil
}
