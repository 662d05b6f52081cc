package dsl

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"example.com/waybill/dsl/source"
)

var numberLiteral = regexp.MustCompile(`^-?[0-9][0-9.]*$`)

// evaluate returns an unknown value after a mistake. Unlike HCL's own evaluation, it keeps the spelling of
// 000123 and 61.20, and refuses a key that is written twice.
func (d *decoder) evaluate(expr hclsyntax.Expression) cty.Value {
	switch e := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		members := make([]cty.Value, len(e.Exprs))
		for i, member := range e.Exprs {
			members[i] = d.evaluate(member)
		}
		return cty.TupleVal(members)
	case *hclsyntax.ObjectConsExpr:
		return d.evaluateObject(e)
	}
	if !d.namesResolve(expr) {
		d.failures++
		return cty.DynamicVal
	}
	value, diags := expr.Value(d.ctx)
	if d.report(diags); diags.HasErrors() {
		return cty.DynamicVal
	}
	if written := d.files.text(expr.Range()); numberLiteral.Match(written) && value.AsBigFloat().Text('f', -1) != string(written) {
		return cty.StringVal(string(written))
	}
	return value
}

func (d *decoder) evaluateObject(object *hclsyntax.ObjectConsExpr) cty.Value {
	members, sound := map[string]cty.Value{}, true
	for _, item := range object.Items {
		key, err := convert.Convert(d.evaluate(item.KeyExpr), cty.String)
		switch {
		case err != nil || key.IsNull():
			d.errorf(item.KeyExpr.Range(), "Invalid key", "A key is a name, or text in quotes.")
		case !key.IsKnown():
		case members[key.AsString()] != cty.NilVal:
			d.errorf(item.KeyExpr.Range(), "Repeated key", "%q is given twice. Remove one.", key.AsString())
		default:
			members[key.AsString()] = d.evaluate(item.ValueExpr)
			continue
		}
		sound = false
	}
	if !sound {
		return cty.DynamicVal
	}
	return cty.ObjectVal(members)
}

// namesResolve explains the names and calls that HCL would only call unknown.
func (d *decoder) namesResolve(expr hclsyntax.Expression) bool {
	resolved := true
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			resolved = false
			d.errorf(call.NameRange, "Function not available", "env() and file() stand only for a secret in an authentication block, and there are "+
				"no other functions. Put any other value in the profile's settings block, and write setting.<name>.")
		}
		return nil
	})
	for _, traversal := range expr.Variables() {
		resolved = d.resolves(traversal) && resolved
	}
	return resolved
}

func (d *decoder) resolves(traversal hcl.Traversal) bool {
	root, at := traversal.RootName(), traversal.SourceRange()
	values, known := d.ctx.Variables[root]
	switch {
	case !known && root == "sandbox":
		if !d.disabled && !d.mayBeDeclared(root) {
			d.errorf(at, "No sandbox", "sandbox.<name> needs a sandbox block in the profile. Use a setting for what differs between profiles.")
		}
		return false
	case !known && root == "setting":
		d.errorf(at, "Setting not available", "A setting cannot be used here. Write the value out.")
		return false
	case !known:
		d.errorf(at, "Missing quotes", `Put text and expressions in double quotes, or read a setting as setting.<name>.`)
		return false
	case len(traversal) < 2:
		return true
	}
	name, isAttribute := traversal[1].(hcl.TraverseAttr)
	if !isAttribute || values.Type().HasAttribute(name.Name) {
		return true
	}
	if !d.disabled && !d.mayBeDeclared(name.Name) {
		advice := source.Suggest(name.Name, slices.Collect(maps.Keys(values.Type().AttributeTypes())))
		if root == "setting" && source.Nearest(name.Name, slices.Collect(maps.Keys(values.Type().AttributeTypes()))) == "" {
			advice = " Add it to the settings block of the profile."
		}
		d.errorf(at, "Unknown "+root, "There is no %s.%s.%s", root, name.Name, advice)
	}
	return false
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// secret reads env("NAME") or file("path"). It never evaluates or repeats anything else that stands there.
func (d *decoder) secret(attribute *hclsyntax.Attribute) (Secret, error) {
	call, isCall := attribute.Expr.(*hclsyntax.FunctionCallExpr)
	if !isCall || call.Name != "env" && call.Name != "file" || len(call.Args) != 1 {
		d.errorf(attribute.NameRange, "Secret in a file", `A secret cannot be written here. Write %s = env("NAME") or %[1]s = file("path").`, attribute.Name)
		return Secret{}, errReported
	}
	argument := d.evaluate(call.Args[0])
	switch {
	case !argument.IsWhollyKnown():
		return Secret{}, errReported
	case argument.IsNull() || argument.Type() != cty.String:
		return Secret{}, fmt.Errorf("the argument of %s() must be text", call.Name)
	}
	name := argument.AsString()
	d.fingerprint = fmt.Appendf(d.fingerprint, "%s=%s(%q);", attribute.Name, call.Name, name)
	secret := Secret{origin: attribute.Name, redactor: d.secrets}
	if call.Name == "env" {
		if !variableName.MatchString(name) {
			return Secret{}, errors.New("the argument of env() is the name of an environment variable, such as INVOICE_DB")
		}
		secret.read = func() (string, error) { return readVariable(name) }
		return secret, nil
	}
	path, err := d.path(name, input{})
	if err != nil {
		return Secret{}, errors.New("the argument of file() is a path; write each backslash twice, or use forward slashes")
	}
	secret.read = func() (string, error) { return readSecretFile(string(path)) }
	return secret, nil
}
