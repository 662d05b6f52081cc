package expression

import (
	"fmt"
	"strings"
)

// Scope holds the names that a flow declares.
type Scope struct{}

// Expression is compiled and safe for concurrent use.
type Expression struct{ only *Reference }

// Compile checks an expression. With a nil scope, declared names are taken on trust.
func Compile(text string, _ *Scope) (*Expression, error) {
	if only := newReference(strings.TrimSpace(text), Text); only != nil {
		return &Expression{only}, nil
	}
	return nil, fmt.Errorf("unknown name %s", text)
}

// Text evaluates the expression. A missing value is an error.
func (x *Expression) Text(env *Env) (string, error) {
	value, found, err := x.only.read(env)
	if err == nil && !found {
		err = &MissingError{x.only.Name}
	}
	return fmt.Sprint(value), err
}
