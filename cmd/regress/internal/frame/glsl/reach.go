package glsl

import (
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
)

// A symbol is a global's or a member's name, or a function's parameter.
type symbol struct{ function, name string }

// reach is what the code that main can reach does.
type reach struct {
	functions map[string][]function
	reached   map[string]bool
	queue     []string
	direct    map[symbol]frame.Lookups
	passed    map[symbol][]symbol // to the parameters of other functions
	unclear   map[symbol]bool     // given to a function that is not known
	curves    frame.Curves
	stores    bool
	work      int
}

func follow(functions map[string][]function) *reach {
	r := &reach{
		functions: functions, reached: map[string]bool{"main": true}, queue: []string{"main"},
		direct: map[symbol]frame.Lookups{}, passed: map[symbol][]symbol{}, unclear: map[symbol]bool{},
	}
	for i := 0; i < len(r.queue); i++ {
		for _, f := range functions[r.queue[i]] {
			r.scan(r.queue[i], f)
		}
	}
	return r
}

func (r *reach) scan(name string, f function) {
	for i, token := range f.body {
		if isNumber(token) {
			r.curves |= curveOf(token, slices.Contains(f.body[max(i-3, 0):i], "/"))
		}
		if !isName(token) {
			continue
		}
		if r.functions[token] != nil && !r.reached[token] {
			r.reached[token] = true
			r.queue = append(r.queue, token)
		}
		r.curves |= frame.CurvesNamed(token)
		r.stores = r.stores || token == "imageStore"
		if at(f.body, i+1) == "(" && r.work < 8*maxTokens {
			args, rest := arguments(f.body[i+1:])
			r.work += len(f.body) - i - len(rest) + len(args)*len(r.functions[token])
			r.call(token, args, func(arg []string) symbol { return resolve(name, f, arg) })
		}
	}
}

// curveOf takes 2.2 for a decoding power, and 1.0 / 2.2 for an encoding one.
func curveOf(number string, divides bool) frame.Curves {
	value, _ := strconv.ParseFloat(strings.TrimRight(number, "fFlL"), 64) // any other number is 0
	curve := frame.CurveOf(value)
	if divides && value > 2 && curve == frame.Decodes {
		return frame.Encodes
	}
	return curve
}

func (r *reach) call(callee string, args [][]string, resolve func([]string) symbol) {
	if len(args) == 0 {
		return
	}
	for _, f := range r.functions[callee] {
		for i := range min(len(args), len(f.parameters)) {
			from := resolve(args[i])
			r.passed[from] = append(r.passed[from], symbol{callee, f.parameters[i]})
		}
	}
	lookups, builtIn := lookupOf(callee, args)
	switch {
	case builtIn:
		r.direct[resolve(args[0])] |= lookups
	case r.functions[callee] == nil:
		r.unclear[resolve(args[0])] = true
	}
}

// lookupOf returns what a built-in texture function does, and whether it is one.
func lookupOf(function string, args [][]string) (frame.Lookups, bool) {
	has := func(part string) bool { return strings.Contains(function, part) }
	switch {
	case strings.HasPrefix(function, "texelFetch"):
		return frame.Fetched, true
	case !strings.HasPrefix(function, "texture") && !strings.HasPrefix(function, "shadow"):
		return 0, false
	case has("Size") || has("Query") || has("Samples"):
		return 0, true
	case has("Gather") || has("Lod") && len(args) > 2 && isZero(args[2]):
		return frame.AtBase, true
	case has("Lod"):
		return frame.AtLevel, true
	}
	return frame.ByGradients, true
}

func isZero(tokens []string) bool {
	return !slices.ContainsFunc(tokens, func(t string) bool { return t != "float" && strings.Trim(t, "0.fF()") != "" })
}

func resolve(name string, f function, arg []string) symbol {
	last := lastName(arg)
	if slices.Contains(f.parameters, last) && !slices.Contains(arg, ".") {
		return symbol{name, last}
	}
	return symbol{name: last}
}

// lastName returns the last name outside brackets: "albedo" of "materials[i].albedo".
func lastName(tokens []string) (name string) {
	depth := 0
	for _, token := range tokens {
		switch {
		case token == "[" || token == "(":
			depth++
		case token == "]" || token == ")":
			depth--
		case depth == 0 && isName(token):
			name = token
		}
	}
	return name
}

// lookups returns how a global is read, here or in the functions that it is passed to, and whether it is at all.
func (r *reach) lookups(name string) (lookups frame.Lookups, read bool) {
	queue := []symbol{{name: name}}
	seen := map[symbol]bool{}
	for i := 0; i < len(queue) && r.work < 16*maxTokens; i++ {
		r.work++
		s := queue[i]
		if r.unclear[s] {
			return 0, true
		}
		if !seen[s] {
			seen[s] = true
			lookups |= r.direct[s]
			queue = append(queue, r.passed[s]...)
		}
	}
	return lookups, lookups != 0
}
