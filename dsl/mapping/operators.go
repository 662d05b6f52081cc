package mapping

import (
	"example.com/waybill/dsl/xpath"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var arithmetic = map[*hclsyntax.Operation]string{
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "div", hclsyntax.OpModulo: "mod",
}

var orderings = map[*hclsyntax.Operation]string{
	hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=", hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=",
}

func not(truth xpath.Eval[bool]) *xpath.Code {
	return xpath.BoolCode(func(c *xpath.Context, n xpath.Item) bool { return !truth(c, n) })
}

func (s scope) unary(expr *hclsyntax.UnaryOpExpr) *xpath.Code {
	if expr.Op == hclsyntax.OpLogicalNot {
		return not(s.condition(expr.Val))
	}
	return s.Operator("-", xpath.Literal(xpath.Value{Kind: xpath.Numeric}), s.number(s.value(expr.Val), expr.Val))
}

func (s scope) binary(expr *hclsyntax.BinaryOpExpr) *xpath.Code {
	switch expr.Op {
	case hclsyntax.OpLogicalAnd:
		return s.Operator("and", xpath.BoolCode(s.condition(expr.LHS)), xpath.BoolCode(s.condition(expr.RHS)))
	case hclsyntax.OpLogicalOr:
		return s.Operator("or", xpath.BoolCode(s.condition(expr.LHS)), xpath.BoolCode(s.condition(expr.RHS)))
	case hclsyntax.OpEqual:
		return s.equality(expr.LHS, expr.RHS)
	case hclsyntax.OpNotEqual:
		return not(s.equality(expr.LHS, expr.RHS).Bool)
	}
	left, right := s.value(expr.LHS), s.value(expr.RHS)
	if operator, ok := arithmetic[expr.Op]; ok {
		return xpath.NumberCode(s.Finite(s.Operator(operator, s.number(left, expr.LHS), s.number(right, expr.RHS)).Number))
	}
	if left.Kind == xpath.Numeric || right.Kind == xpath.Numeric {
		return s.Operator(orderings[expr.Op], s.number(left, expr.LHS), s.number(right, expr.RHS))
	}
	return s.Ranked(orderings[expr.Op], s.text(left, expr.LHS), s.text(right, expr.RHS))
}

func (s scope) equality(leftExpr, rightExpr hcl.Expression) *xpath.Code {
	left, right := s.value(leftExpr), s.value(rightExpr)
	switch {
	case right == null:
		return not(left.Exists())
	case left == null:
		return not(right.Exists())
	case left.Kind == xpath.Boolean || right.Kind == xpath.Boolean:
		left, right = xpath.BoolCode(s.truth(left)), xpath.BoolCode(s.truth(right))
	}
	return s.Operator("=", left, right)
}
