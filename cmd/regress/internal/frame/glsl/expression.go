package glsl

import (
	"strconv"
	"strings"
)

func truth(b bool) int {
	if b {
		return 1
	}
	return 0
}

type operator struct {
	precedence int
	apply      func(a, b int) int
}

var operators = map[string]operator{
	"||": {1, func(a, b int) int { return truth(a != 0 || b != 0) }},
	"&&": {2, func(a, b int) int { return truth(a != 0 && b != 0) }},
	"|":  {3, func(a, b int) int { return a | b }},
	"^":  {4, func(a, b int) int { return a ^ b }},
	"&":  {5, func(a, b int) int { return a & b }},
	"==": {6, func(a, b int) int { return truth(a == b) }},
	"!=": {6, func(a, b int) int { return truth(a != b) }},
	"<":  {7, func(a, b int) int { return truth(a < b) }},
	">":  {7, func(a, b int) int { return truth(a > b) }},
	"<=": {7, func(a, b int) int { return truth(a <= b) }},
	">=": {7, func(a, b int) int { return truth(a >= b) }},
	"<<": {8, func(a, b int) int { return a << (b & 31) }},
	">>": {8, func(a, b int) int { return a >> (b & 31) }},
	"+":  {9, func(a, b int) int { return a + b }},
	"-":  {9, func(a, b int) int { return a - b }},
	"*":  {10, func(a, b int) int { return a * b }},
	"/":  {10, func(a, b int) int { return a / max(b, 1) }},
	"%":  {10, func(a, b int) int { return a % max(b, 1) }},
}

// evaluate returns the value of an integer expression. A name that is not among the constants is 0.
func evaluate(tokens []string, constants map[string]int) int {
	e := expression{tokens, constants}
	return e.binary(1, 0)
}

type expression struct {
	tokens    []string
	constants map[string]int
}

func (e *expression) next() string {
	token := at(e.tokens, 0)
	e.tokens = e.tokens[min(1, len(e.tokens)):]
	return token
}

func (e *expression) binary(least, depth int) int {
	value := e.unary(depth)
	for op := operators[at(e.tokens, 0)]; op.precedence >= least; op = operators[at(e.tokens, 0)] {
		e.next()
		value = op.apply(value, e.binary(op.precedence+1, depth))
	}
	return value
}

func (e *expression) unary(depth int) int {
	token := e.next()
	switch {
	case depth > maxDepth:
		return 0
	case token == "!":
		return truth(e.unary(depth+1) == 0)
	case token == "-":
		return -e.unary(depth + 1)
	case token == "(":
		value := e.binary(1, depth+1)
		e.next()
		return value
	case isNumber(token):
		value, _ := strconv.ParseInt(strings.TrimRight(token, "uU"), 0, 32) // any other number is 0
		return int(value)
	}
	return e.constants[token]
}
