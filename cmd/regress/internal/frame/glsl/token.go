package glsl

import "strings"

func isLetter(c byte) bool { return c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

func isName(token string) bool { return token != "" && isLetter(token[0]) }

func isNumber(token string) bool {
	return token != "" && (isDigit(token[0]) || token[0] == '.' && len(token) > 1 && isDigit(token[1]))
}

var splices = strings.NewReplacer("\\\r\n", "", "\\\n", "")

// lines returns the source's lines, with comments taken out and continued lines joined.
func lines(source string) []string {
	source = splices.Replace(source)
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(source, "/")
		out.WriteString(plain)
		switch {
		case !found:
			return strings.Split(out.String(), "\n")
		case strings.HasPrefix(rest, "/"):
			_, source, _ = strings.Cut(rest, "\n")
			out.WriteByte('\n')
		case strings.HasPrefix(rest, "*"):
			_, source, _ = strings.Cut(rest[1:], "*/")
			out.WriteByte(' ')
		default:
			source = rest
			out.WriteByte('/')
		}
	}
}

// split cuts a line into tokens.
func split(line string) (tokens []string) {
	for line != "" {
		n := tokenLength(line)
		if line[0] > ' ' {
			tokens = append(tokens, line[:n])
		}
		line = line[n:]
	}
	return tokens
}

func tokenLength(s string) int {
	n := 1
	switch {
	case isName(s):
		for n < len(s) && (isLetter(s[n]) || isDigit(s[n])) {
			n++
		}
	case isNumber(s):
		signsExponent := func() bool { return (s[n] == '-' || s[n] == '+') && s[n-1]|0x20 == 'e' }
		for n < len(s) && (isLetter(s[n]) || isDigit(s[n]) || s[n] == '.' || signsExponent()) {
			n++
		}
	case len(s) > 1:
		switch s[:2] {
		case "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "##":
			n++
		}
	}
	return n
}

// arguments cuts up the bracket that tokens start with, at its own commas, and returns what follows it.
func arguments(tokens []string) (args [][]string, rest []string) {
	depth, start := 0, 1
	for i, token := range tokens {
		switch token {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth == 0 || depth == 1 && token == "," {
			args = append(args, tokens[min(start, i):i])
			start = i + 1
		}
		if depth == 0 {
			return args, tokens[i+1:]
		}
	}
	return nil, nil
}

func at(tokens []string, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i]
}
