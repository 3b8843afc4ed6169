package snippet

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/regress/regress/internal/config"
)

// A node is a token, or a pair of brackets with the nodes between them.
type node struct {
	text      string // the opening one, of brackets
	inside    nodes
	line, end int
}

type nodes []node

var (
	token = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?(?:\*/|$)|#(?:\\\r?\n|[^\n])*` + // comments and directives
		`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'` +
		`|(?:::)?[A-Za-z_$]\w*(?:::[A-Za-z_]\w*)*` +
		`|\.?\d(?:[eE][-+]\d|[\w.])*` +
		`|->|\+\+|--|\.\.\.?|::|[-+*/|&=!<>]=|\S`)
	define = regexp.MustCompile(`^#\s*define\s+(\w+)\s+([^\n]*)`)
	branch = regexp.MustCompile(`^#\s*(if|el|endif)`)

	// Visual Studio copies its watch window as rows of name, value and type. A structure's own row sums up the others.
	watchSummary = regexp.MustCompile(`(?m)^[-+]?\t+\w+\t[^\t\n]*\{\w+=[^\t\n]*\t[^\t\n]+$`)
	watchRow     = regexp.MustCompile(`(?m)^[-+]?\t*(\w+)\t([^\t\n=;]+)\t[^\t\n=;]+$`)
	// Pages and word processors change what is copied from them.
	typography = strings.NewReplacer("\u00a0", " ", "\u200b", "", "\u2212", "-",
		"\u2013", "-", "\u201c", `"`, "\u201d", `"`, "\u2026", "...")
)

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// tokenize drops comments. A #define becomes a declaration.
func tokenize(text string) (tokens nodes) {
	text = typography.Replace(text)
	text = watchRow.ReplaceAllString(watchSummary.ReplaceAllString(text, ""), "$1 = $2;")
	line, counted := 1, 0
	emit := func(words ...string) {
		for _, word := range words {
			tokens = append(tokens, node{text: word, line: line, end: line})
		}
	}
	for _, span := range token.FindAllStringIndex(text, -1) {
		line += strings.Count(text[counted:span[0]], "\n")
		counted = span[0]
		word := text[span[0]:span[1]]
		if word[0] == '#' {
			emit(directive(word)...)
		} else if !isComment(word) {
			emit(word)
		}
	}
	return tokens
}

func isComment(word string) bool {
	return strings.HasPrefix(word, "//") || strings.HasPrefix(word, "/*")
}

// Tokens that stand for the preprocessor's conditions.
const (
	beginGuard = "#if"
	endGuard   = "#endif"
)

func directive(text string) []string {
	if parts := define.FindStringSubmatch(text); parts != nil {
		value := slices.DeleteFunc(token.FindAllString(parts[2], -1), isComment)
		return slices.Concat([]string{"const", parts[1], "="}, value, []string{";"})
	}
	switch parts := branch.FindStringSubmatch(text); {
	case parts == nil || parts[1] == "el":
		return nil
	case parts[1] == "if":
		return []string{beginGuard}
	}
	return []string{endGuard}
}

// nest gathers tokens into their brackets. A snippet may be cut from the middle of a block, so none need match.
func nest(path string, tokens nodes) (nodes, error) {
	open := []node{{}}
	shut := func(line int) {
		last := open[len(open)-1]
		last.end, open = line, open[:len(open)-1]
		open[len(open)-1].inside = append(open[len(open)-1].inside, last)
	}
	for _, t := range tokens {
		top := &open[len(open)-1]
		switch {
		case t.isBrackets() && len(open) > config.MaxDepth:
			return nil, fmt.Errorf("%s:%d: nested more than %d deep", path, t.line, config.MaxDepth)
		case t.isBrackets():
			open = append(open, t)
		case t.text == closers[top.text]:
			shut(t.line)
		case t.text == "}":
			top.inside = append(top.inside, node{text: ";", line: t.line, end: t.line})
		default:
			top.inside = append(top.inside, t)
		}
	}
	for len(open) > 1 {
		shut(tokens[len(tokens)-1].line)
	}
	return open[0].inside, nil
}

func (n node) isBrackets() bool { return n.text == "(" || n.text == "[" || n.text == "{" }

func (n node) isName() bool {
	first := strings.TrimPrefix(n.text, "::") + " "
	return first[0] == '_' || first[0] == '$' || first[0]|0x20 >= 'a' && first[0]|0x20 <= 'z'
}

func (n node) isWord() bool { return n.isName() || n.isString() || n.text != "" && isDigit(n.text) }

func (n node) isString() bool { return len(n.text) > 1 && (n.text[0] == '"' || n.text[0] == '\'') }

func (n node) selects() bool { return n.text == "." || n.text == "->" }

func isDigit(text string) bool {
	text = strings.TrimPrefix(text, ".")
	return text != "" && text[0] >= '0' && text[0] <= '9'
}

// at returns a node, or an empty one past either end.
func (s nodes) at(i int) node {
	if i < 0 || i >= len(s) {
		return node{}
	}
	return s[i]
}

func (s nodes) last() node { return s.at(len(s) - 1) }

func (s nodes) index(text string) int {
	return slices.IndexFunc(s, func(n node) bool { return n.text == text })
}

// split is strings.Split, without a last part that is empty.
func (s nodes) split(separator string) (parts []nodes) {
	for i := s.index(separator); i >= 0; i = s.index(separator) {
		parts, s = append(parts, s[:i]), s[i+1:]
	}
	if len(s) > 0 {
		parts = append(parts, s)
	}
	return parts
}

// String has spaces only between words, and no quotes.
func (s nodes) String() string {
	var text strings.Builder
	for i, n := range s {
		if n.isWord() && s.at(i-1).isWord() {
			text.WriteByte(' ')
		}
		switch {
		case n.isString():
			text.WriteString(n.text[1 : len(n.text)-1])
		case n.isBrackets():
			text.WriteString(n.text + n.inside.String() + closers[n.text])
		default:
			text.WriteString(n.text)
		}
	}
	return text.String()
}

// statements splits at semicolons and commas, after blocks, and where a line ends in a language that has neither.
func (s nodes) statements() (all []nodes) {
	start := 0
	cut := func(end, next int) {
		if end > start {
			all = append(all, s[start:end])
		}
		start = next
	}
	for i, n := range s {
		next := s.at(i + 1)
		complete := n.isWord() || n.isBrackets() || n.text == "..." || n.text == ":" && s.at(i+2).text == ":"
		governs := n.text == "else" || n.text == "(" && s.at(i-1).text == "if"
		switch {
		case n.text == ";" || n.text == ",":
			cut(i, i+1)
		case n.text == beginGuard || n.text == endGuard:
			cut(i, i)
			cut(i+1, i+1)
		case n.text == "{" && next.isName() && !isType(s.at(i-1)):
			cut(i+1, i+1)
		case complete && !governs && next.line > n.end && (next.isWord() || next.text == ".."):
			cut(i+1, i+1)
		}
	}
	cut(len(s), len(s))
	return all
}
