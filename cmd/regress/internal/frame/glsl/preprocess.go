package glsl

import (
	"slices"
	"strconv"
	"strings"
)

const (
	maxTokens = 1 << 21 // that expansion may handle in one shader
	maxDepth  = 64      // of macros within macros, and of brackets in a condition
)

type macro struct {
	takesArguments bool
	parameters     []string
	body           []string
	expanding      bool
}

// A branch is an open #if.
type branch struct{ live, taken bool }

// A preprocessor follows GLSL 4.60 §3.3. An extension's macro counts as defined once a directive enables it.
type preprocessor struct {
	macros   map[string]*macro
	branches []branch
	work     int
}

// preprocess returns the tokens that a compiler would parse. It reports false if they are too many.
func preprocess(source string) ([]string, bool) {
	p := preprocessor{macros: map[string]*macro{"__VERSION__": {body: []string{"110"}}}}
	var out, pending []string
	for _, line := range lines(source) {
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		switch {
		case isDirective:
			out = p.expand(out, pending, 0)
			pending = nil
			p.obey(directive)
		case p.live():
			pending = append(pending, split(line)...)
		}
	}
	out = p.expand(out, pending, 0)
	return out, p.work <= maxTokens
}

func (p *preprocessor) live() bool { return len(p.branches) == 0 || p.branches[len(p.branches)-1].live }

func (p *preprocessor) obey(line string) {
	tokens := split(line)
	name, top := at(tokens, 1), len(p.branches)-1
	switch directive := at(tokens, 0); directive {
	case "if", "ifdef", "ifndef":
		holds := (p.macros[name] != nil) == (directive == "ifdef")
		if directive == "if" {
			holds = p.live() && p.holds(tokens[1:])
		}
		p.branches = append(p.branches, branch{live: p.live() && holds, taken: !p.live() || holds})
	case "elif", "else":
		if top >= 0 {
			b := &p.branches[top]
			b.live = !b.taken && (directive == "else" || p.holds(tokens[1:]))
			b.taken = b.taken || b.live
		}
	case "endif":
		p.branches = p.branches[:max(top, 0)]
	default:
		if p.live() && name != "" {
			p.declare(line, tokens)
		}
	}
}

func (p *preprocessor) declare(line string, tokens []string) {
	name, one := tokens[1], []string{"1"}
	switch tokens[0] {
	case "define":
		m := &macro{body: tokens[2:]}
		_, afterDirective, _ := strings.Cut(line, "define")
		m.takesArguments = strings.HasPrefix(strings.TrimSpace(afterDirective), name+"(")
		if m.takesArguments {
			parameters, body := arguments(m.body)
			m.parameters, m.body = slices.Concat(parameters...), body
		}
		p.macros[name] = m
	case "undef":
		delete(p.macros, name)
	case "extension":
		p.macros[name] = &macro{body: one}
	case "version":
		p.macros["__VERSION__"] = &macro{body: tokens[1:2]}
		if name == "100" || at(tokens, 2) == "es" {
			p.macros["GL_ES"] = &macro{body: one}
		}
	}
}

// expand appends tokens to out, with their macros expanded.
func (p *preprocessor) expand(out, tokens []string, depth int) []string {
	for len(tokens) > 0 && p.work <= maxTokens {
		p.work++
		token := tokens[0]
		tokens = tokens[1:]
		m := p.macros[token]
		if m == nil || m.expanding || depth > maxDepth || m.takesArguments && at(tokens, 0) != "(" {
			out = append(out, token)
			continue
		}
		var args [][]string
		if m.takesArguments {
			args, tokens = arguments(tokens)
		}
		body := p.substitute(m, args, depth)
		m.expanding = true
		out = p.expand(out, body, depth+1)
		m.expanding = false
	}
	return out
}

func (p *preprocessor) substitute(m *macro, args [][]string, depth int) (body []string) {
	for i, token := range m.body {
		p.work += 1 + len(m.parameters)/8
		if token == "##" || p.work > maxTokens {
			continue
		}
		pastes := at(m.body, i-1) == "##"
		part := m.body[i : i+1]
		if n := slices.Index(m.parameters, token); n >= 0 && n < len(args) {
			part = args[n]
			if !pastes && at(m.body, i+1) != "##" {
				part = p.expand(nil, part, depth+1)
			}
		}
		if pastes && len(body) > 0 && len(part) > 0 {
			body[len(body)-1] += part[0]
			p.work += len(body[len(body)-1])
			part = part[1:]
		}
		p.work += len(part)
		body = append(body, part...)
	}
	return body
}

func (p *preprocessor) holds(condition []string) bool {
	var tokens []string
	for i := 0; i < len(condition); i++ {
		if condition[i] != "defined" {
			tokens = append(tokens, condition[i])
			continue
		}
		i++
		name := at(condition, i)
		if name == "(" {
			name = at(condition, i+1)
			i += 2
		}
		tokens = append(tokens, strconv.Itoa(truth(p.macros[name] != nil)))
	}
	return evaluate(p.expand(nil, tokens, 0), nil) != 0
}
