package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/testenv"
)

// layers returns the top folders in the order of the architecture page's first table.
func layers() (folders []string) {
	page := string(testenv.Must(os.ReadFile(filepath.Join(checkout, "docs", "architecture.md"))))
	_, table, _ := strings.Cut(page, "| --- |")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)").FindAllStringSubmatch(table, -1) {
		folders = append(folders, row[1])
	}
	return folders
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	testenv.Tools(t, "go")
	const module = "github.com/regress/regress/"
	top := func(path string) string {
		folder, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return folder
	}
	isForeign := func(path string) bool { return !strings.HasPrefix(path, module) }
	order := layers()
	aboveInternal := []string{"cmd", "report", "suite", "diagnose", "scene", "golden"}
	pointsUp := func(from, to string) bool {
		if from == "internal" {
			return slices.Contains(aboveInternal, to)
		}
		return to != "internal" && slices.Index(order, to) < slices.Index(order, from)
	}
	list := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ".")
	seen := map[string]bool{}
	for line := range strings.Lines(string(testenv.Must(list.Output()))) {
		paths := slices.DeleteFunc(strings.Fields(line), isForeign)
		if len(paths) == 0 {
			continue
		}
		for _, imported := range paths[1:] {
			seen[top(paths[0])], seen[top(imported)] = true, true
			if pointsUp(top(paths[0]), top(imported)) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
	if len(seen) != len(order)+1 {
		t.Errorf("the page has %v, and the command is made of those and internal: %v", order, seen)
	}
}
