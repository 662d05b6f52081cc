package mapping

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/waybill/dsl/source"
	"example.com/waybill/dsl/xpath"
)

// A builtin is a function that only maps have. It computes a value, shapes output, or can do either.
type builtin struct {
	least, most int // arguments; most is -1 for any number
	value       func(scope, []hclsyntax.Expression) *xpath.Code
	output      func(scope, []hclsyntax.Expression) emitter
	isList      bool
}

var builtins map[string]builtin

func init() {
	builtins = map[string]builtin{
		"value":    {least: 1, most: 2, value: scope.valueOf},
		"decimal":  {least: 1, most: 2, value: scope.decimalOf, output: scope.decimalOutput},
		"bool":     {least: 1, most: 2, value: scope.boolOf},
		"exists":   {least: 1, most: 1, value: scope.exists},
		"test":     {least: 1, most: 1, value: scope.test},
		"select":   {least: 1, most: 1, value: scope.selected},
		"lookup":   {least: 2, most: 3, value: scope.lookup},
		"coalesce": {least: 2, most: -1, value: scope.coalesce},
		"fail":     {least: 1, most: 1, value: scope.fail},
		"when":     {least: 2, most: 2, value: scope.whenValue, output: scope.when},
		"let":      {least: 2, most: 2, value: scope.letValue, output: scope.let},

		"for_each":               {least: 2, most: 3, output: scope.forEach, isList: true},
		"for_each_group":         {least: 3, most: 4, output: forEachGroup(scope.byValue), isList: true},
		"for_each_adjacent":      {least: 3, most: 4, output: forEachGroup(scope.adjacent), isList: true},
		"for_each_starting_with": {least: 3, most: 4, output: forEachGroup(scope.startingWith), isList: true},
		"for_each_ending_with":   {least: 3, most: 4, output: forEachGroup(scope.endingWith), isList: true},
		"with":                   {least: 2, most: 2, output: scope.with},
		"apply_templates":        {least: 0, most: 2, output: scope.applyTemplates, isList: true},
		"apply_template":         {least: 1, most: 2, output: scope.applyTemplate},
		"call":                   {least: 1, most: 2, output: scope.call},

		"flatten":   {least: 1, most: -1, output: scope.flatten, isList: true},
		"merge":     {least: 1, most: -1, output: scope.merge},
		"copy":      {least: 0, most: -1, output: scope.shallowCopy},
		"copy_of":   {least: 1, most: 1, value: scope.selected, output: scope.copyOf},
		"json_null": {output: scope.jsonNull},
		"segment":   {least: 2, most: 2, output: scope.segment},
	}
}

// pathFunctions gives the path function behind each other name. Most just have _ for -.
func pathFunctions() map[string]string {
	names := map[string]string{"upper": "upper-case", "lower": "lower-case", "round": "round-to", "today": "current-date", "now": "current-dateTime"}
	for _, name := range xpath.FunctionNames() {
		if spelled := strings.ReplaceAll(name, "-", "_"); names[spelled] == "" && !strings.Contains(name, ":") && !slices.Contains([]string{"current", "true", "false"}, name) {
			names[spelled] = name
		}
	}
	return names
}

var pathFunctionNames = pathFunctions()

// builtin finds the builtin that is called, and reports whether it can be compiled.
func (s scope) builtin(call *hclsyntax.FunctionCallExpr) (found builtin, valid bool) {
	found, valid = builtins[call.Name]
	if reason := xpath.WrongCount(len(call.Args), found.least, found.most); valid && reason != "" {
		s.errorf(call.NameRange, "Invalid call", "%s() %s", call.Name, reason)
		return found, false
	}
	return found, valid && !call.ExpandFinal
}

func (s scope) callValue(call *hclsyntax.FunctionCallExpr) *xpath.Code {
	found, valid := s.builtin(call)
	switch name, shared := pathFunctionNames[call.Name]; {
	case call.ExpandFinal:
		s.errorf(call.Range(), "Invalid call", "a map's functions take a list as it is, without ...")
	case valid && found.value != nil:
		return found.value(s, call.Args)
	case valid && found.isList:
		return s.collected(call, xpath.Items)
	case valid:
		return s.collected(call, xpath.Dynamic)
	case found.value != nil || found.output != nil:
	case shared:
		return s.pathFunction(call, name)
	default:
		known := slices.Concat(slices.Sorted(maps.Keys(builtins)), slices.Sorted(maps.Keys(pathFunctionNames)))
		s.errorf(call.NameRange, "Unknown function", "there is no function %s()%s", call.Name, source.Hint(call.Name, known))
	}
	return faulty()
}

// pathFunction calls a function that paths have too. Its arguments are checked, where a path would take the first node or
// go on with NaN, and null as the first argument gives null.
func (s scope) pathFunction(call *hclsyntax.FunctionCallExpr, name string) *xpath.Code {
	args := make([]*xpath.Code, len(call.Args))
	for i, arg := range call.Args {
		switch xpath.ParameterKind(name, i) {
		case xpath.Items:
			if args[i] = s.selection(arg); name != "name" && name != "local-name" {
				args[i] = s.WithoutNulls(args[i])
			}
		case xpath.Boolean:
			args[i] = xpath.BoolCode(s.condition(arg))
		default:
			args[i] = s.value(arg)
		}
	}
	compile := func(s scope) *xpath.Code {
		for i, arg := range args {
			if kind := xpath.ParameterKind(name, i); kind == xpath.Numeric {
				args[i] = s.number(arg, call.Args[i])
			} else if kind == xpath.Text && arg.Kind != xpath.Text {
				args[i] = xpath.TextCode(s.text(arg, call.Args[i]))
			}
		}
		code, err := s.Call(name, call.Name, args)
		return s.checked(call, "Invalid call", code, err)
	}
	if kind := xpath.ParameterKind(name, 0); len(args) == 0 || name == "concat" || kind != xpath.Text && kind != xpath.Numeric {
		return compile(s)
	}
	return s.unlessNull(args[0], func(s scope, first *xpath.Code) *xpath.Code {
		args[0] = first
		return compile(s)
	})
}

func (s scope) coalesce(args []hclsyntax.Expression) *xpath.Code {
	if len(args) == 1 {
		return s.value(args[0])
	}
	code, site, subject := s.value(args[0]), s.Site, s.spelling(args[0])
	return orElse(func(c *xpath.Context, n xpath.Item) xpath.Value {
		if value := c.Single(code.Value(c, n), site, subject, n); value.Kind != xpath.Text || value.Text != "" {
			return value
		}
		return xpath.Null
	}, xpath.Dynamic, s.coalesce(args[1:]))
}

func (s scope) fail(args []hclsyntax.Expression) *xpath.Code {
	reason := s.text(s.value(args[0]), args[0])
	return xpath.ValueCode(xpath.Dynamic, func(c *xpath.Context, n xpath.Item) xpath.Value {
		c.Fail(s.Site, n, "%s", reason(c, n))
		return xpath.Null
	})
}

func (s scope) whenValue(args []hclsyntax.Expression) *xpath.Code {
	return xpath.If(s.condition(args[0]), s.value(args[1]), null)
}
