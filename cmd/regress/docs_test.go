package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/regress/regress/internal/testenv"
)

var checkout = filepath.Dir(testenv.Own(""))

func pages() []string {
	docs := testenv.Must(filepath.Glob(filepath.Join(checkout, "docs", "*.md")))
	return append(docs, filepath.Join(checkout, "README.md"))
}

// given is what a reader has, or has done, on reaching a heading.
var given = map[string]string{
	"A folder of screenshots": `mkdir goldens shots; regress render --scene floor -o goldens/menu.png; ` +
		`regress render --scene floor --fault flipped-y -o shots/menu.png`,
	"A shader": `printf '#version 450\nlayout(location = 0) out vec4 colour;\n` +
		`void main() { colour = vec4(pow(1.0 - gl_FragCoord.x / 200.0, 2.0)); }\n' >glow.frag`,
	"Naming the cause": `cp "$SHOTS/healthy.png" good.png; cp "$SHOTS/max-lod-zero.png" shot.png`,
	"An image gate for your engine": `mkdir -p shots/ui; ` +
		`for name in water sky ui/menu; do regress render --scene floor -o shots/$name.png; done`,
	"Accepting a change": `for name in water sky ui/menu; do ` +
		`regress render --scene mip-colors -o shots/$name.png; done; ` +
		`! regress compare goldens shots --pending pending`,
	"A golden for each platform": `mkdir goldens shots; regress render --scene floor -o goldens/water.png; ` +
		`regress render --scene mip-colors -o shots/water.png`,
	"Reports": `mkdir goldens shots; regress render --scene floor -o goldens/a.png; ` +
		`cp goldens/a.png shots; regress init`,
	"Golden images in Go tests":       `go mod init example.com/chart; go work init . "$CHECKOUT"`,
	"Chasing a sampler or driver bug": `regress convert "$SHOTS/healthy.png" albedo.ktx2 --format rgba8_srgb`,
	"Why does roughness do nothing?":  `cp "$CHECKOUT/testdata/references/blender.png" .`,
	"Baking":                          `regress convert builtin:terrace sky.hdr`,
}

var (
	headingOrBlock = regexp.MustCompile("(?ms)^```(\\w*) ?(\\S*)\n(.*?)^```$|^#+ ([^\n]*)")
	statusComment  = regexp.MustCompile(`#.*exits (\d)$`)
)

// headingsAndBlocks returns a page's matches: the whole, a block's language, file and text, and a heading.
func headingsAndBlocks(page string) [][]string {
	return headingOrBlock.FindAllStringSubmatch(string(testenv.Must(os.ReadFile(page))), -1)
}

// TestTheManualsCommandsRun goes down each page in a directory of its own. It runs the blocks
// marked sh or console, saves those marked with a file's name, and leaves "sh checkout" to .ci/run.
func TestTheManualsCommandsRun(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("it is slow, and needs a POSIX shell")
	}
	fetchModuleGraph()
	for _, page := range pages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			for _, m := range headingsAndBlocks(page) {
				switch language, file, text, heading := m[1], m[2], m[3], m[4]; {
				case given[heading] != "":
					follow(t, dir, given[heading])
				case file == "checkout":
				case file != "":
					testenv.Must(0, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
				case language == "sh":
					for line := range strings.Lines(text) {
						follow(t, dir, line)
					}
				case language == "console":
					for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
						follow(t, dir, exchange)
					}
				}
			}
		})
	}
}

// follow runs the first line, and looks in what it prints for each of the others, where ... is anything.
func follow(t *testing.T, dir, exchange string) {
	lines := strings.Split(strings.TrimSpace(exchange), "\n")
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", lines[0])
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CHECKOUT="+checkout, "SHOTS="+testenv.Own("shots/three/terrace"), "GOPROXY=off")
	out, _ := cmd.CombinedOutput()
	want := 0
	if m := statusComment.FindStringSubmatch(lines[0]); m != nil {
		want = int(m[1][0] - '0')
	}
	if got := cmd.ProcessState.ExitCode(); got != want {
		t.Fatalf("%s\nexits %d, not %d:\n%s", lines[0], got, want, out)
	}
	for _, line := range lines[1:] {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")
		if !regexp.MustCompile("(?m)^" + pattern + "$").Match(out) {
			t.Errorf("%s\ndoes not print %q:\n%s", lines[0], line, out)
		}
	}
}

func TestCommandsInTheManualsProseExist(t *testing.T) {
	command, flag := regexp.MustCompile("`regress ([a-z]+)([^`]*)`"), regexp.MustCompile(`--([a-z][a-z-]*)`)
	for _, page := range pages() {
		for _, m := range command.FindAllStringSubmatch(string(testenv.Must(os.ReadFile(page))), -1) {
			root := rootCommand()
			root.InitDefaultHelpCmd()
			cmd, _, err := root.Find([]string{m[1]})
			unknown := func(f []string) bool { return cmd.Flag(f[1]) == nil }
			if err != nil || slices.ContainsFunc(flag.FindAllStringSubmatch(m[2], -1), unknown) {
				t.Errorf("%s: there is no %s", page, m[0])
			}
		}
	}
}

// A command's flags are those in its section of the reference, and in the shared sections that it links to.
func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	reference := string(testenv.Must(os.ReadFile(filepath.Join(checkout, "docs", "commands.md"))))
	sections := map[string]string{} // by anchor
	for _, section := range regexp.MustCompile(`(?m)^#+ `).Split(reference, -1) {
		heading, text, _ := strings.Cut(section, "\n")
		sections[strings.ReplaceAll(strings.ToLower(heading), " ", "-")] = text
	}
	sharedLink := regexp.MustCompile(`\]\(#([a-z]+-flags)\)`)
	flagRow := regexp.MustCompile("(?m)^\\| (?:`-o`, )?`--([a-z-]+)")
	for _, cmd := range rootCommand().Commands() {
		text, ok := sections[cmd.Name()]
		if !ok {
			t.Errorf("it has no section on %s", cmd.Name())
		}
		for _, m := range sharedLink.FindAllStringSubmatch(text, -1) {
			text += sections[m[1]]
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(text, "`--"+f.Name+" ") && !strings.Contains(text, "`--"+f.Name+"`") {
				t.Errorf("it lacks --%s of %s", f.Name, cmd.Name())
			}
		})
		for _, m := range flagRow.FindAllStringSubmatch(text, -1) {
			if cmd.Flag(m[1]) == nil {
				t.Errorf("%s has no flag --%s", cmd.Name(), m[1])
			}
		}
	}
}

func TestTheManualsLinksLead(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\pL\pN _-]`)
	for _, page := range pages() {
		for _, m := range link.FindAllStringSubmatch(string(testenv.Must(os.ReadFile(page))), -1) {
			target := page
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			_, err := os.Stat(target)
			isAnchor := func(h []string) bool {
				return strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(h[4], "")), " ", "-") == m[2]
			}
			if err != nil || m[2] != "" && !slices.ContainsFunc(headingsAndBlocks(target), isAnchor) {
				t.Errorf("%s: %s leads nowhere", page, m[0])
			}
		}
	}
}
