package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

var awkward = []string{
	"plain", "ui/a.png", "icon@2x", "@splat", "a b", "it's", "it’s", "“curly”", `say "hi"`, "$HOME", "$(id)", "`id`",
	"a&b", "a;b", "a|b", "a,b", "(a)", "{a,b}", "<a>", "#a", "~", "ui/*", "a?", "[a]", "a!", "a^b", "a=b", "50%",
	"%PATH%", "a%20b%20c", `C:\my shots\a`, `\\server\share`, `end\`, "-x", "-x.y", "-x:y", "--", "007", "1kb", "0x10",
	"é", "水", "a\nb", "a\tb", "", "$it's ‘both’",
}

func TestRealShellsPassEveryWordOn(t *testing.T) {
	for shell, start := range map[Shell][]string{POSIX: {"sh", "-c"}, PowerShell: {"pwsh", "-NoProfile", "-Command"}} {
		t.Run(string(shell), func(t *testing.T) {
			if _, err := exec.LookPath(start[0]); err != nil && shell == PowerShell {
				t.Skip(err) // Debian does not package it
			}
			testenv.Tools(t, start[0], "printf")
			line := shell.Join(append([]string{"printf", `%s\0`}, awkward...)...)
			out, err := exec.Command(start[0], append(start[1:], line)...).Output()
			got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
			if err != nil || !slices.Equal(got, awkward) {
				t.Errorf("%s\ngave %q, %v", line, got, err)
			}
		})
	}
}

func TestQuotingForCmd(t *testing.T) {
	for word, want := range map[string]string{
		"a&b":            `"a&b"`,
		`C:\my shots\a`:  `"C:\my shots\a"`,
		`C:\my shots\`:   `"C:\my shots\\"`,
		`\\server\share`: `"\\server\share"`,
		"$5":             `"$5"`,
		`a\%PATH%`:       `"a\\"^%"PATH"^%`,
		`a"&b`:           `"a"\^""&b"`,
	} {
		if got := Cmd.Quote(word); got != want {
			t.Errorf("%s is quoted as %s, not %s", word, got, want)
		}
	}
}

func TestOrdinaryNamesAreWrittenAlikeForEveryShell(t *testing.T) {
	words := WithOperands([]string{"regress", "approve", "--dir", `my shots\new`}, "-dark.exr", "it's (2)", "a%3Ab")
	const want = `regress approve --dir "my shots\new" -- "-dark.exr" "it's (2)" "a%3Ab"`
	for _, shell := range All {
		if got := shell.Join(words...); got != want {
			t.Errorf("%s: %s", shell, got)
		}
	}
}

func TestSwitchedOn(t *testing.T) {
	for shell, want := range map[Shell]string{
		POSIX:      `A=1 go test ./...`,
		PowerShell: `cmd /c "set A=1&& go test ./..."`,
		Cmd:        `cmd /c "set A=1&& go test ./..."`,
	} {
		if got := shell.SwitchedOn("A", "go", "test", "./..."); got != want {
			t.Errorf("%s: %s", shell, got)
		}
	}
}
