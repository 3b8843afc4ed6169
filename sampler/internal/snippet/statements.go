package snippet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/config"
)

// A reader goes through the statements once, in order.
type reader struct {
	path      string
	fields    Vocabulary
	all       []*description
	variables map[string]*description
	constants map[string]nodes
	depth     int // of conditions
	gl        glCalls
	err       error
}

func (r *reader) origin(n node) string { return fmt.Sprintf("%s:%d", r.path, n.line) }

func (r *reader) begin(name string, at node) *description {
	d := &description{Sampler: Sampler{Origin: r.origin(at)}, name: name, depth: r.depth, places: map[string]int{}}
	r.all = append(r.all, d)
	if name != "" {
		r.variables[name] = d
	}
	return d
}

func (r *reader) variable(name string, at node) *description {
	if d := r.variables[name]; d != nil {
		return d
	}
	return r.begin(name, at)
}

// block reads statements. Names that they set with no variable go to the owner, or to a loose description.
func (r *reader) block(block nodes, owner *description) {
	own := func(at node) *description {
		if owner == nil {
			owner = r.begin("", at)
			owner.loose = true
		}
		return owner
	}
	outer := r.depth
	for _, s := range block.statements() {
		switch s[0].text {
		case beginGuard:
			r.depth++
		case endGuard:
			r.depth = max(r.depth-1, outer)
		default:
			r.statement(s, own)
		}
	}
	r.depth = outer
}

func (r *reader) statement(s nodes, own func(node) *description) {
	defer func(depth int) { r.depth = depth }(r.depth)
	s = r.enterConditions(s)
	if len(s) == 0 {
		return
	}
	targets, value := assignment(s)
	delete(r.variables, declaredName(s)) // a name such as desc is used again for other things
	switch {
	case len(targets) > 0 && targets[0].last().text == "(": // a tracer's call, with its result
		r.calls(targets[0], nil)
	case r.declaration(s, targets, value):
	case len(targets) > 0:
		short := abridged(value)
		for _, target := range targets {
			r.assign(target, short, own)
		}
		r.calls(value, nil)
	default:
		r.calls(s, nil)
	}
}

// declaredName returns the variable that a statement declares, if it does.
func declaredName(s nodes) string {
	end := slices.IndexFunc(s, func(n node) bool { return !n.isName() && n.text != "*" && n.text != "&" })
	if end < 0 {
		end = len(s)
	}
	if end < 2 || !s[0].isName() || s[0].text == "return" || s.at(end).selects() {
		return ""
	}
	return s[end-1].text
}

// enterConditions returns what is left of a statement after its if, else, switch or case.
func (r *reader) enterConditions(s nodes) nodes {
	for len(s) > 0 {
		switch first := s[0].text; {
		case first == "else":
			s = s[1:]
		case (first == "if" || first == "switch") && s.at(1).text == "(":
			r.calls(s[1:2], nil)
			s = s[2:]
		case first == "if" || first == "switch": // Swift and Rust have no parentheses
			s = s[len(s)-1:]
			r.depth++
			return s
		case (first == "case" || first == "default") && s.index(":") > 0:
			s = s[s.index(":")+1:]
		default:
			return s
		}
		r.depth++
	}
	return s
}

// assignment splits a = b = value, name: value, and name: type = value.
func assignment(s nodes) (targets []nodes, value nodes) {
	parts := s.split("=")
	if len(parts) > 1 {
		targets, value = parts[:len(parts)-1], parts[len(parts)-1]
		if colon := targets[0].index(":"); colon > 0 {
			targets[0] = targets[0][:colon]
		}
		return targets, value
	}
	if s.at(1).text == ":" && s[0].isWord() {
		return []nodes{s[:1]}, s[2:]
	}
	for i, n := range s {
		if len(n.text) == 2 && strings.Contains("|= += -= *= /= &=", n.text) {
			return []nodes{s[:i]}, slices.Concat(s[:i], nodes{{text: n.text[:1]}}, s[i+1:])
		}
	}
	return nil, nil
}

// place splits a target, such as descs[0].BorderColor[2], into its variable, its field and its index or -1.
func place(target nodes) (variable, field string, index int) {
	index = -1
	if target.last().text == "[" {
		index, _ = strconv.Atoi(target.last().inside.String())
		target = target[:len(target)-1]
	}
	field = nodes{target.last()}.String()
	if target.at(len(target) - 2).selects() {
		variable = target[:len(target)-2].String()
	}
	return variable, field, index
}

func (r *reader) assign(target, value nodes, own func(node) *description) {
	variable, field, index := place(target)
	switch designated := target.at(0).text == "."; {
	case len(target) == 0:
	case variable != "":
		r.set(r.variable(variable, target[0]), field, index, value, target[0])
	case r.variables[field] != nil && value.String() == "{}":
		r.variables[field].restart(Zeros)
	case len(target) == 1 && value.last().text == "{" && !r.fields.Has(field):
	case designated || len(target) == 1:
		r.set(own(target[0]), field, index, value, target[0])
		if !designated && r.constants[field] != nil {
			r.define(field, value)
		}
	case index < 0 || value.last().text == "{":
		r.define(field, value)
	}
}

// maxValue is how long a value's text may be. A constant that is made of others could double with each line.
const maxValue = 200

func abridged(value nodes) nodes {
	if len(value.String()) > maxValue {
		return nodes{{text: "a long expression"}}
	}
	return value
}

func (r *reader) define(name string, value nodes) {
	resolved := r.resolve(value)
	if r.constants[name] != nil && r.depth > 0 || len(resolved.String()) > maxValue {
		resolved = nodes{{text: name}} // which is known only when the program runs
	}
	r.constants[name] = resolved
}

// forget is for a variable that changes in a way that is not followed.
func (r *reader) forget(name string) {
	if r.constants[name] != nil {
		r.constants[name] = nodes{{text: name}}
	}
}

// resolve puts the values of constants in place of their names.
func (r *reader) resolve(value nodes) (resolved nodes) {
	for i, n := range value {
		constant := r.constants[n.text]
		if constant != nil && !value.at(i-1).selects() && !value.at(i+1).selects() {
			resolved = append(resolved, constant...)
			continue
		}
		n.inside = r.resolve(n.inside)
		resolved = append(resolved, n)
	}
	return resolved
}

// values returns the items of a list, or else the one value. Debuggers put an address or indices in a list.
func (r *reader) values(d *description, value nodes) []string {
	if variable, field, index := place(value); variable != "" && variable == d.name && index < 0 {
		if copied := d.field(field); copied != nil {
			return slices.Clone(copied.Values)
		}
	}
	value = r.resolve(value)
	list := value.last()
	isList := list.text == "{" || len(value) == 1 && list.isBrackets() && list.inside.index(",") > 0
	if !isList {
		return []string{value.String()}
	}
	var items []string
	for _, item := range list.inside.split(",") {
		items = append(items, item[item.index("=")+1:].String())
	}
	return items
}

const channels = 4

func (r *reader) set(d *description, name string, index int, value nodes, at node) {
	values := r.values(d, abridged(value))
	isColour := strings.HasSuffix(strings.ToLower(name), "color")
	switch {
	case index >= 0 && index < channels && len(values) == 1:
		item := values[0]
		values = slices.Repeat([]string{"0"}, channels)
		if old := d.field(name); old != nil && len(old.Values) == channels {
			copy(values, old.Values)
		}
		values[index] = item
	case isColour && value.last().text == "{":
		values = append(values, slices.Repeat([]string{"0"}, max(channels-len(values), 0))...)
	case len(values) == 0:
		values = []string{"0"}
	}
	if d.used && r.fields.Tells(name) && r.err == nil {
		r.err = fmt.Errorf("%s: this starts a second sampler, after that at %s; give one at a time",
			r.origin(at), d.Origin)
	}
	setting := config.Setting{Key: []string{name}, Values: values, Origin: r.origin(at), File: r.path}
	d.put(Field{setting, r.depth > d.depth})
}

// declaration reads a statement that names a description's type, and reports whether this is one.
func (r *reader) declaration(s nodes, targets []nodes, value nodes) bool {
	s = withoutCasts(s)
	at := slices.IndexFunc(s, isType)
	if at < 0 { // Objective-C has it in a message
		at = slices.IndexFunc(s, func(n node) bool {
			return n.text == "[" && strings.Contains(nodes{n}.String(), "MTLSamplerDescriptor")
		})
		if at < 0 || len(targets) == 0 {
			return false
		}
		s = slices.Concat(s[:at], nodes{{text: "MTLSamplerDescriptor", line: s[at].line}})
	}
	kind, rest := structureOf(s[at]), s[at+1:]
	for slices.Contains([]string{"*", "&", "const"}, rest.at(0).text) {
		rest = rest[1:]
	}
	name := ""
	if rest.at(0).isName() {
		name, rest = rest[0].text, rest[1:]
	} else if len(targets) > 0 {
		name = targets[0].last().text
	}
	if rest.at(0).text == "(" && rest.last().text == "{" && len(rest) > 1 { // a function that returns one
		return false
	}
	isArray := rest.at(0).text == "["
	if isArray {
		name, rest = name+"[0]", rest[1:]
	}
	if rest.at(0).text == "=" {
		rest = value
		if again := slices.IndexFunc(rest, isType); again >= 0 {
			kind, rest = structureOf(rest[again]), rest[again+1:]
		}
	}
	if isArray && rest.at(0).inside.last().isBrackets() {
		for _, element := range rest[0].inside.split(",") {
			r.declare(kind, name, element[slices.IndexFunc(element, isType)+1:], element.at(0))
		}
		return true
	}
	r.declare(kind, name, rest, s[0])
	return true
}

// withoutCasts takes a type out of its parentheses, where C's compound literals and LLDB have it.
func withoutCasts(s nodes) nodes {
	s = slices.Clone(s)
	for i, n := range s {
		if n.text == "(" && len(n.inside) == 1 && isType(n.inside[0]) && !s.at(i-1).isName() {
			s[i] = n.inside[0]
		}
	}
	return s
}

func (r *reader) declare(kind *structure, name string, initializer nodes, at node) {
	d := r.begin(name, at)
	d.structure, d.API, d.Start = kind, kind.api, Defaults
	first := initializer.at(0)
	switch {
	case strings.HasSuffix(first.text, "_INIT"):
	case first.text == "{" || first.text == "(":
		if kind.plain {
			d.Start = Zeros
		}
		r.initialize(d, first)
	case kind.plain:
		d.Start = Unknown
	}
	if first.isBrackets() {
		initializer = initializer[1:]
	}
	r.calls(initializer, d)
}

// initialize reads fields by name, or in the order of the structure.
func (r *reader) initialize(d *description, brackets node) {
	items := brackets.inside.split(",")
	if len(items) == 0 || strings.Contains(items[0].String(), "D3D11_DEFAULT") && len(items) == 1 {
		return
	}
	if targets, _ := assignment(items[0]); len(targets) > 0 {
		r.block(brackets.inside, d)
		return
	}
	order := strings.Fields(d.structure.arguments)
	for i, item := range items[:min(len(items), len(order))] {
		if !slices.Contains([]string{"", "nullptr", "NULL"}, item.String()) {
			r.set(d, order[i], -1, item, item[0])
		}
	}
}

var (
	zeroing  = regexp.MustCompile(`(?i)(zeromemory|memset|bzero|zero_?struct|SDL_zero)$`)
	creating = regexp.MustCompile(`(?i)(create|make|new)_?sampler`)
)

// calls reads the calls and blocks of an expression. Its setters belong to the owner, if there is one.
func (r *reader) calls(s nodes, owner *description) {
	for i, n := range s {
		function := s.at(i - 1)
		isCall := n.text == "(" && function.isName()
		switch {
		case n.text == "++" || n.text == "--" || n.text == "&" && i == 0:
			r.forget(s.at(i - 1).text)
			r.forget(s.at(i + 1).text)
		case isCall && r.glCall(function, n.inside.split(",")):
		case isCall && s.at(i-2).selects() && r.isMethod(function.text):
			if owner == nil {
				owner = r.variable(s[:i-2].String(), s[0])
			}
			r.method(owner, function, n)
		case isCall && zeroing.MatchString(function.text):
			for _, d := range r.passed(n) {
				d.restart(Zeros)
			}
		case n.isBrackets():
			r.block(n.inside, nil)
			if isCall && creating.MatchString(function.text) {
				for _, d := range r.passed(n) {
					d.used = true
				}
			}
		}
	}
}

// passed returns the descriptions that are arguments of a call.
func (r *reader) passed(arguments node) (found []*description) {
	for _, n := range arguments.inside {
		if d := cmp.Or(r.variables[n.text], r.variables[n.text+"[0]"]); d != nil {
			found = append(found, d)
		}
	}
	return found
}

func (r *reader) isMethod(name string) bool {
	return name == "Init" || r.fields.Has(strings.TrimPrefix(name, "set"))
}

func (r *reader) method(d *description, method, arguments node) {
	switch {
	case len(arguments.inside) == 0:
	case method.text != "Init":
		name := strings.TrimPrefix(strings.TrimPrefix(method.text, "set"), "_")
		r.set(d, name, -1, arguments.inside, method)
	case d.structure != nil:
		r.initialize(d, arguments)
	}
}
