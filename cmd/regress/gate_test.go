package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/files"
	"github.com/regress/regress/internal/testenv"
)

// fetchModuleGraph lets a workspace use the checkout offline. That reads the go.mod of every module
// in the graph, of which a build has fetched only some.
var fetchModuleGraph = sync.OnceFunc(func() { testenv.Must(exec.Command("go", "mod", "graph").Output()) })

// TestGoTest runs the go command on packages that import golden.
func TestGoTest(t *testing.T) {
	testenv.Slow(t)
	fetchModuleGraph()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/go",
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
				env.Setenv(name, strings.TrimSpace(string(testenv.Must(exec.Command("go", "env", name).Output()))))
			}
			env.Setenv("GOPROXY", "off")
			env.Setenv("MODULE", checkout)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func noise(seed byte) []byte {
	img := image.NewGray(image.Rect(0, 0, 128, 128))
	rand.NewChaCha8([32]byte{seed}).Read(img.Pix)
	var file bytes.Buffer
	testenv.Must(0, png.Encode(&file, img))
	return file.Bytes()
}

func TestStoppingMidwayLosesNoGolden(t *testing.T) {
	const count = 150
	old, fresh := noise(1), noise(2)
	for _, c := range []struct {
		signal os.Signal
		args   []string
	}{
		{os.Kill, []string{"compare", "goldens", "shots", "--update"}},
		{os.Kill, []string{"approve"}},
		{os.Interrupt, []string{"compare", "goldens", "shots", "--update"}},
	} {
		t.Run(fmt.Sprint(c.signal, " ", c.args[0]), func(t *testing.T) {
			if c.signal == os.Interrupt && runtime.GOOS == "windows" {
				t.Skip("Windows cannot send it")
			}
			t.Chdir(t.TempDir())
			for dir, picture := range map[string][]byte{"goldens": old, "shots": fresh} {
				testenv.Must(0, os.Mkdir(dir, 0o777))
				for i := range count {
					testenv.Must(0, os.WriteFile(fmt.Sprintf("%s/%03d.png", dir, i), picture, 0o666))
				}
			}
			if c.args[0] == "approve" {
				exec.Command("regress", "compare", "goldens", "shots", "--pending", "pending").Run()
			}
			// replaced also checks that every golden is whole, at any moment.
			replaced := func() (n int) {
				for i := range count {
					data, err := files.Read(fmt.Sprintf("goldens/%03d.png", i), 1<<20)
					if bytes.Equal(data, fresh) {
						n++
					} else if !bytes.Equal(data, old) {
						t.Fatalf("golden %d has %d bytes, %v", i, len(data), err)
					}
				}
				return n
			}
			var stderr bytes.Buffer
			cmd := exec.CommandContext(t.Context(), "regress", c.args...)
			cmd.Stderr = &stderr
			testenv.Must(0, cmd.Start())
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			for len(ended) == 0 && replaced() == 0 {
			}
			cmd.Process.Signal(c.signal)
			<-ended
			switch n := replaced(); {
			case n == 0:
				t.Fatalf("it replaced nothing: %s", &stderr)
			case n == count:
				t.Skip("it finished before the signal came")
			case c.signal == os.Interrupt && stderr.String() != "regress: interrupted\n":
				t.Errorf("stderr has %q", &stderr)
			}
			if out, err := exec.Command("regress", c.args...).CombinedOutput(); err != nil || replaced() != count {
				t.Errorf("a second run did not finish the job: %v\n%s", err, out)
			}
		})
	}
}

// grey LEVEL FILE... writes plain pictures. A name may spell its bytes as Go does, such as caf\xe9.png.
func grey(ts *testscript.TestScript, _ bool, args []string) {
	img := image.NewGray(image.Rect(0, 0, 32, 32))
	copy(img.Pix, bytes.Repeat([]byte{byte(testenv.Must(strconv.Atoi(args[0])))}, len(img.Pix)))
	for _, file := range args[1:] {
		ts.Check(golden.Save(ts.MkAbs(testenv.Must(strconv.Unquote(`"`+file+`"`))), img))
	}
}
