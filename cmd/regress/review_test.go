package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/suite"
)

// A runningReview is regress review, in a process of its own.
type runningReview struct {
	*exec.Cmd
	reviewResult
	stderr bytes.Buffer
}

func startReview(t *testing.T, dir string) *runningReview {
	r := &runningReview{Cmd: exec.CommandContext(t.Context(), "regress", "review", "--json", "--dir", "pending")}
	r.Dir, r.Env, r.Stderr = dir, append(os.Environ(), "TMPDIR="+filepath.Join(dir, "tmp")), &r.stderr
	stdout := testenv.Must(r.StdoutPipe())
	testenv.Must(0, r.Start())
	testenv.Must(0, json.NewDecoder(stdout).Decode(&r.reviewResult))
	return r
}

// acceptAll waits until every picture has been judged, and asks for them all. It does not wait for the answer.
func (r *runningReview) acceptAll() {
	type entry struct{ ID, Status string }
	var list struct{ Entries []entry }
	isWaiting := func(e entry) bool { return e.Status == "waiting" }
	for list.Entries == nil || slices.ContainsFunc(list.Entries, isWaiting) {
		response := testenv.Must(http.Get(strings.Replace(r.URL, "/?", "/entries?", 1)))
		testenv.Must(0, json.NewDecoder(response.Body).Decode(&list))
		response.Body.Close()
	}
	var ids []string
	for _, e := range list.Entries {
		ids = append(ids, e.ID)
	}
	body := bytes.NewReader(testenv.Must(json.Marshal(map[string][]string{"ids": ids})))
	request := testenv.Must(http.NewRequest(http.MethodPost, strings.Replace(r.URL, "/?", "/accept?", 1), body))
	request.Header.Set("Origin", "http://"+request.Host)
	go func() {
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
		}
	}()
}

// pendingProject returns a directory in which so many pictures, from 000.png on, have changed and are pending.
func pendingProject(t *testing.T, count int) string {
	dir := t.TempDir()
	testenv.Must(0, os.Mkdir(filepath.Join(dir, "tmp"), 0o777))
	for i := range count {
		for side, grey := range map[string]int{"goldens": i, "shots": 255 - i} {
			img := image.NewGray(image.Rect(0, 0, 16, 16))
			img.Pix = bytes.Repeat([]byte{byte(grey)}, len(img.Pix))
			testenv.Must(0, golden.Save(filepath.Join(dir, side, fmt.Sprintf("%03d.png", i)), img))
		}
	}
	options := suite.Options{Pending: filepath.Join(dir, "pending")}
	testenv.Must(suite.Compare(t.Context(), filepath.Join(dir, "goldens"), filepath.Join(dir, "shots"), options))
	return dir
}

func TestAReviewThatIsStoppedLosesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it sends signals")
	}
	const count = 40
	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := pendingProject(t, count)
			digest := func(format string, i int) string {
				return store.Digest(filepath.Join(dir, fmt.Sprintf(format, i)))
			}
			var old []string
			for i := range count {
				old = append(old, digest("goldens/%03d.png", i))
			}
			r := startReview(t, dir)
			if r.Pending != count {
				t.Errorf("it found %d pending pictures", r.Pending)
			}
			r.acceptAll()
			for digest("goldens/%03d.png", 0) == old[0] {
				time.Sleep(100 * time.Microsecond)
			}
			testenv.Must(0, r.Process.Signal(signal))
			err := r.Wait()

			for i := range count {
				shot, now := digest("shots/%03d.png", i), digest("goldens/%03d.png", i)
				if now != shot && (now != old[i] || digest("pending/%03d.pending.png", i) != shot) {
					t.Errorf("picture %d is neither its golden nor pending beside the old one", i)
				}
			}
			left := testenv.Must(golden.FindPending(t.Context(), filepath.Join(dir, "pending")))
			t.Logf("it was stopped with %d of %d pending", len(left), count)
			if signal == os.Interrupt {
				summary := fmt.Sprintf("%d accepted, 0 rejected, %d pending", count-len(left), len(left))
				temporary := testenv.Must(os.ReadDir(filepath.Join(dir, "tmp")))
				if err != nil || !strings.Contains(r.stderr.String(), summary) || len(temporary) > 0 {
					t.Errorf("it ended with %v, left %v and said %q; want %q", err, temporary, &r.stderr, summary)
				}
			}
			testenv.Must(0, golden.Approve(t.Context(), left))
			for i := range count {
				if digest("goldens/%03d.png", i) != digest("shots/%03d.png", i) {
					t.Errorf("picture %d is not its golden after the rest were approved", i)
				}
			}
		})
	}
}

func TestAReviewThatCannotStartSaysWhy(t *testing.T) {
	dir := pendingProject(t, 1)
	first := startReview(t, dir)
	defer first.Wait()
	defer first.Process.Kill()
	port := testenv.Must(url.Parse(first.URL)).Port()
	messages := map[string]string{"--port=" + port: port, "--port=70000": "--port", "--dir=absent": "absent"}
	for flag, want := range messages {
		cmd := exec.CommandContext(t.Context(), "regress", "review", flag)
		cmd.Dir = dir
		out, _ := cmd.CombinedOutput()
		isClear := bytes.Contains(out, []byte(want)) && bytes.Count(out, []byte("\n")) == 1
		if cmd.ProcessState.ExitCode() != 2 || !isClear {
			t.Errorf("with %s it exits %d, and says %q", flag, cmd.ProcessState.ExitCode(), out)
		}
	}
}
