package dsl

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"example.com/waybill/dsl/expression"
	"example.com/waybill/dsl/partner"
	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/xpath"
)

// A read is one place where a port uses a value of its message or its run.
type read struct {
	*expression.Reference
	at hcl.Range
}

func (d *decoder) template(text string, in input) (Template, error) {
	template, err := expression.CompileTemplate(text, d.scope)
	return template, d.compiled(text, in, err, template.References)
}

func (d *decoder) expression(text string, in input) (*expression.Expression, error) {
	compiled, err := expression.Compile(text, d.scope)
	return compiled, d.compiled(text, in, err, compiled.References)
}

func (d *decoder) condition(text string, in input) (*expression.Condition, error) {
	compiled, err := expression.CompileCondition(text, d.scope)
	return compiled, d.compiled(text, in, err, func() []*expression.Reference { return compiled.References() })
}

// compiled reports an expression's mistakes, or else notes what it reads.
func (d *decoder) compiled(text string, in input, err error, references func() []*expression.Reference) error {
	var mistakes expression.Errors
	if !errors.As(err, &mistakes) {
		for _, reference := range references() {
			d.reads = append(d.reads, read{reference, d.files.within(in.at, text, reference.Span)})
		}
		return nil
	}
	if d.files == nil {
		return err
	}
	for _, mistake := range mistakes {
		if d.failures++; mistake.Undeclared == "" || !d.mayBeDeclared(mistake.Undeclared) {
			d.errorf(d.files.within(in.at, text, mistake.Span), mistake.Summary, "%s", mistake.Detail)
		}
	}
	return errReported
}

// lookUp finds a declaration by name, or reports that there is none.
func lookUp[T any](d *decoder, at hcl.Range, noun, name string, declared map[string]T) (T, error) {
	found, exists := declared[name]
	if exists {
		return found, nil
	}
	if d.failures++; !d.mayBeDeclared(name) {
		advice := source.Suggest(name, slices.Collect(maps.Keys(declared)))
		if advice == "" {
			advice = " None is declared."
		}
		d.errorf(at, "Unknown "+noun, "There is no %s %q.%s", noun, name, advice)
	}
	return found, errReported
}

func (d *decoder) messageType(name string, in input) (*MessageType, error) {
	return lookUp(d, in.at, "message type", name, d.app.MessageTypes)
}

func (d *decoder) agreement(name string, in input) (*partner.Agreement, error) {
	return lookUp(d, in.at, "agreement", name, d.app.Partners.Agreements)
}

func (d *decoder) authentication(name string, in input) (*Authentication, error) {
	if d.disabled && d.app.Authentications[name] == nil {
		return nil, errReported
	}
	found, err := lookUp(d, in.at, "authentication", name, d.app.Authentications)
	if err != nil || found.Settings == nil {
		return nil, errReported
	}
	if kinds := in.field.words("kinds"); len(kinds) > 0 && !slices.Contains(kinds, found.Kind) {
		var fitting []string
		for _, other := range d.app.Authentications {
			if slices.Contains(kinds, other.Kind) {
				fitting = append(fitting, other.Name)
			}
		}
		d.errorf(in.at, "Wrong kind of authentication", "%q is of the kind %s, and this needs %s.%s",
			name, found.Kind, strings.Join(kinds, " or "), source.Suggest(name, fitting))
		return nil, errReported
	}
	d.fingerprint = append(d.fingerprint, found.fingerprint...)
	return found, nil
}

func (d *decoder) xpath(text string, _ input) (*xpath.Expr, error) {
	if d.scope == nil {
		return xpath.Compile(text, nil)
	}
	return xpath.Compile(text, d.scope.Namespaces)
}
