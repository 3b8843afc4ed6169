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

// A replacement is a folder in which a command replaces each of some old goldens with a fresh picture.
type replacement struct {
	args       []string
	count      int
	old, fresh []byte
}

// lay writes the pictures in a new working directory.
func (r replacement) lay(t *testing.T) {
	t.Chdir(t.TempDir())
	for dir, picture := range map[string][]byte{"goldens": r.old, "shots": r.fresh} {
		testenv.Must(0, os.Mkdir(dir, 0o777))
		for i := range r.count {
			testenv.Must(0, os.WriteFile(fmt.Sprintf("%s/%04d.png", dir, i), picture, 0o666))
		}
	}
	if r.args[0] == "approve" {
		exec.Command("regress", "compare", "goldens", "shots", "--pending", "pending").Run() // it exits 1
	}
}

// replaced counts the fresh goldens. It also checks that every golden is whole, as it must be at any moment.
func (r replacement) replaced(t *testing.T) (n int) {
	for i := range r.count {
		data, err := files.Read(fmt.Sprintf("goldens/%04d.png", i), 1<<20)
		if bytes.Equal(data, r.fresh) {
			n++
		} else if !bytes.Equal(data, r.old) {
			t.Fatalf("golden %d has %d bytes, %v", i, len(data), err)
		}
	}
	return n
}

// stop starts the command, signals it once it has replaced a golden, and reports whether it left some undone.
func (r replacement) stop(t *testing.T, signal os.Signal) (midway bool) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "regress", r.args...)
	cmd.Stderr = &stderr
	testenv.Must(0, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for len(ended) == 0 && r.replaced(t) == 0 {
		runtime.Gosched()
	}
	cmd.Process.Signal(signal)
	<-ended
	n := r.replaced(t)
	if n == 0 {
		t.Fatalf("it replaced nothing: %s", &stderr)
	}
	if n < r.count && signal == os.Interrupt && stderr.String() != "regress: interrupted\n" {
		t.Errorf("stderr has %q", &stderr)
	}
	return n < r.count
}

func TestStoppingMidwayLosesNoGolden(t *testing.T) {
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
			// On a busy machine a short job may end before the signal arrives, so the job is doubled until it
			// does not. A program that ignores the signal finishes them all.
			const fewest, most = 150, 4800
			job := replacement{args: c.args, count: fewest, old: noise(1), fresh: noise(2)}
			job.lay(t)
			for !job.stop(t, c.signal) {
				if job.count >= most {
					t.Fatalf("the signal stopped no job of %d to %d pictures", fewest, most)
				}
				job.count *= 2
				job.lay(t)
			}
			out, err := exec.Command("regress", c.args...).CombinedOutput()
			if err != nil || job.replaced(t) != job.count {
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
