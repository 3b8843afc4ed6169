// Package shell writes commands for people to paste at a prompt.
//
// A command printed by CI is often pasted on another system, so a word is written
// in a form that every shell reads alike wherever there is one.
package shell

import (
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A Shell is a set of rules for quoting.
type Shell string

const (
	POSIX      Shell = "sh"
	PowerShell Shell = "PowerShell"
	Cmd        Shell = "cmd.exe"
)

// All lists the shells, for a reader who can choose among them.
var All = []Shell{POSIX, PowerShell, Cmd}

// Current returns the shell that this process was most likely started from.
func Current() Shell {
	switch {
	case runtime.GOOS != "windows" || os.Getenv("MSYSTEM") != "": // Git Bash sets MSYSTEM
		return POSIX
	case os.Getenv("PROMPT") != "": // cmd.exe exports its prompt, and PowerShell does not
		return Cmd
	}
	return PowerShell
}

// Command joins words for the current shell.
func Command(words ...string) string { return Current().Join(words...) }

// WithOperands returns a command followed by names, with -- between them if a name would be taken for a flag.
func WithOperands(command []string, names ...string) []string {
	looksLikeFlag := func(name string) bool { return strings.HasPrefix(name, "-") }
	if slices.ContainsFunc(names, looksLikeFlag) && !slices.Contains(command, "--") {
		return slices.Concat(command, []string{"--"}, names)
	}
	return slices.Concat(command, names)
}

// Join returns the line that gives a program these words. The first is its name, which must need no quotes.
func (s Shell) Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = s.Quote(word)
	}
	return strings.Join(quoted, " ")
}

// SwitchedOn returns the line that runs a command with a variable set to 1, and leaves the variable unset afterwards.
// The command's words must need no quotes.
func (s Shell) SwitchedOn(variable string, words ...string) string {
	if s == POSIX {
		return variable + "=1 " + s.Join(words...)
	}
	// Either Windows shell would keep a variable of its own for every later run.
	// A space before && would join the value.
	return `cmd /c "set ` + variable + "=1&& " + s.Join(words...) + `"`
}

var (
	// PowerShell takes a leading @ for splatting, and splits a word that starts with a hyphen at a dot or a colon.
	bare = regexp.MustCompile(`^(?:[\w./][\w./:@-]*|-[\w-]*)$`)
	// These keep a meaning within double quotes in some shell. PowerShell takes curly quotes for straight ones.
	// No variable's name starts with a digit, so cmd.exe leaves %20 alone.
	liveInDoubleQuotes = regexp.MustCompile("[\"“”„$`!\\pC]" + `|%(?:\D|$)|\\(?:\\|$)`)

	singleQuote = regexp.MustCompile("['‘’‚‛]")
)

// Quote returns a word as the shell must see it to pass it on unchanged.
func (s Shell) Quote(word string) string {
	switch {
	case bare.MatchString(word):
		return word
	case !liveInDoubleQuotes.MatchString(word):
		return `"` + word + `"`
	case s == PowerShell: // about_Quoting_Rules: a single quote of any kind is doubled
		return "'" + singleQuote.ReplaceAllString(word, "$0$0") + "'"
	case s == Cmd:
		return quoteForCmd(word)
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// quoteForCmd follows Microsoft's "Parsing C command-line arguments": backslashes are doubled before a quote.
// Quotes do not stop cmd.exe from expanding %NAME%, so each percent sign stands outside them, after a caret.
// A quote in the word stands outside them too, so that cmd.exe and the program agree on what is quoted.
func quoteForCmd(word string) string {
	var out strings.Builder
	for word != "" {
		end := strings.IndexAny(word, `%"`)
		if end < 0 {
			end = len(word)
		}
		if run := word[:end]; run != "" {
			backslashes := run[len(strings.TrimRight(run, `\`)):]
			out.WriteString(`"` + run + backslashes + `"`)
		}
		if end == len(word) {
			break
		}
		if word[end] == '"' {
			out.WriteByte('\\')
		}
		out.WriteString("^" + word[end:end+1])
		word = word[end+1:]
	}
	return out.String()
}
