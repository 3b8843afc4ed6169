package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/regress/regress/internal/testenv"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"regress": main}) }

func TestScripts(t *testing.T) {
	scripts := testenv.Must(filepath.Glob("testdata/*.txtar"))
	if testing.Short() { // those that bake least
		scripts = []string{"testdata/compare.txtar", "testdata/frozen.txtar", "testdata/sample.txtar"}
	}
	testscript.Run(t, testscript.Params{
		Files: scripts,
		Setup: func(env *testscript.Env) error {
			self, err := exec.LookPath("regress")
			env.Setenv("REGRESS", self)
			env.Setenv("TESTDATA", testenv.Own(""))
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "grey": grey},
	})
}

// exits STATUS ARGS... runs regress. Status 2 must come with one line on stderr.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("regress", args[1:]...)); ok {
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
	isOneLine := strings.Count(ts.ReadFile("stderr"), "\n") == 1 && ts.ReadFile("stdout") == ""
	if status == 2 && !isOneLine {
		ts.Fatalf("want one line on stderr and nothing else")
	}
}
