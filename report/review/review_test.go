package review

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/regress/regress/golden"
	"github.com/regress/regress/internal/store"
	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/suite"
)

// The page's own tests are in package report, whose browser they share.

func flat(grey uint8) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 64, 32))
	draw.Draw(img, img.Rect, image.NewUniform(color.Gray{grey}), image.Point{}, draw.Src)
	return img
}

// A project is a directory with goldens, shots and pending pictures.
type project string

func (p project) path(name string) string { return filepath.Join(string(p), name) }

func (p project) save(name string, img image.Image) { testenv.Must(0, golden.Save(p.path(name), img)) }

func (p project) run(t *testing.T, policy *golden.Policy) {
	options := suite.Options{Pending: p.path("pending"), Policy: policy}
	testenv.Must(suite.Compare(t.Context(), p.path("goldens"), p.path("shots"), options))
}

// changed returns a project in which so many pictures are pending, from 0.png on.
func changed(t *testing.T, count int) project {
	p := project(t.TempDir())
	for i := range count {
		p.save(fmt.Sprintf("goldens/%d.png", i), flat(uint8(i)))
		p.save(fmt.Sprintf("shots/%d.png", i), flat(uint8(100+i)))
	}
	p.run(t, nil)
	return p
}

// files returns the digest of every file in a folder of the project.
func (p project) files(folder string) map[string]string {
	all := map[string]string{}
	testenv.Must(0, fs.WalkDir(os.DirFS(p.path(folder)), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			all[name] = store.Digest(filepath.Join(p.path(folder), name))
		}
		return err
	}))
	return all
}

func wantSame[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// A client asks a server as its page does.
type client struct{ *Server }

func (p project) serve(t testing.TB) client {
	server := testenv.Must(Listen(t.Context(), p.path("pending"), 0, new(golden.Policy)))
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		testenv.Must(0, <-served)
	})
	return client{server}
}

func (c client) request(method, path, body string) *http.Request {
	address := strings.Replace(c.URL(), "/?", "/"+path+"?", 1)
	r := testenv.Must(http.NewRequest(method, address, strings.NewReader(body)))
	r.Header.Set("Origin", "http://"+r.Host)
	return r
}

func send(r *http.Request) (*http.Response, []byte) {
	response := testenv.Must(http.DefaultClient.Do(r))
	defer response.Body.Close()
	return response, testenv.Must(io.ReadAll(response.Body))
}

func answer[T changes | receipt](r *http.Request) (value T) {
	_, body := send(r)
	testenv.Must(0, json.Unmarshal(body, &value))
	return value
}

// entries loads the page's list, once every picture has been judged.
func (c client) entries() []entry {
	for ; ; time.Sleep(2 * time.Millisecond) {
		all := answer[changes](c.request("GET", "entries", "")).Entries
		if !strings.Contains(fmt.Sprint(all), string(waiting)) {
			return all
		}
	}
}

func bodyFor(entries ...entry) string {
	ids := []string{}
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return `{"ids": ` + string(testenv.Must(json.Marshal(ids))) + `}`
}

func (c client) post(verb string, entries ...entry) receipt {
	return answer[receipt](c.request("POST", verb, bodyFor(entries...)))
}

func wantProblem(t *testing.T, r receipt, part string) {
	t.Helper()
	if len(r.Done) != 0 || len(r.Problems) != 1 || !strings.Contains(r.Problems[0], part) {
		t.Errorf("%d were done, with the problems %q; want only %q", len(r.Done), r.Problems, part)
	}
}

func TestRefusals(t *testing.T) {
	p := changed(t, 1)
	c, other, before := p.serve(t), p.serve(t), p.files(".")
	accept := bodyFor(c.entries()...)
	header := func(key, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(key, value) }
	}
	guards := map[string]func(*http.Request){
		"no token":          func(r *http.Request) { r.URL.RawQuery = "" },
		"part of the token": func(r *http.Request) { r.URL.RawQuery = r.URL.RawQuery[:20] },
		"another review's":  func(r *http.Request) { r.URL.RawQuery = "token=" + other.token },
		"another origin":    header("Origin", "http://other.test"),
		"another port":      header("Origin", "http://127.0.0.1:1"),
		"an opaque origin":  header("Origin", "null"),
		"another host": func(r *http.Request) {
			r.Host = "localhost.other.test:" + r.URL.Port()
			r.Header.Set("Origin", "http://"+r.Host)
		},
	}
	routes := []string{"GET ", "GET entries", "GET exhibit", "POST accept", "POST reject", "POST undo"}
	for name, spoil := range guards {
		for _, route := range routes {
			method, path, _ := strings.Cut(route, " ")
			r := c.request(method, path, accept)
			spoil(r)
			response, _ := send(r)
			wantSame(t, name+": "+route, response.StatusCode, http.StatusForbidden)
		}
	}

	noOrigin := c.request("POST", "accept", accept)
	noOrigin.Header.Del("Origin")
	byPath := c.request("GET", "exhibit", "")
	byPath.URL.RawQuery += "&id=0.pending.png"
	for r, want := range map[*http.Request]int{
		noOrigin:                              http.StatusForbidden,
		byPath:                                http.StatusNotFound,
		c.request("GET", "0.pending.png", ""): http.StatusNotFound,
		c.request("GET", "accept", accept):    http.StatusMethodNotAllowed,
		c.request("POST", "accept", "ids=1"):  http.StatusBadRequest,
		c.request("POST", "accept", `{"path": "0.pending.png"}`):                 http.StatusBadRequest,
		c.request("POST", "accept", strings.Repeat(" ", maxRequestBytes)+accept): http.StatusBadRequest,
	} {
		response, _ := send(r)
		wantSame(t, r.Method+" "+r.URL.Path, response.StatusCode, want)
	}
	for _, id := range []string{"", "0", "../goldens/0.png", p.path("pending/0.pending.png")} {
		wantProblem(t, c.post("accept", entry{ID: id}), "no such entry")
	}
	wantProblem(t, c.post("undo", c.entries()...), "nothing to undo")
	wantSame(t, "the files", p.files("."), before)
	wantSame(t, "what the unspoilt request does", len(c.post("accept", c.entries()...).Done), 1)
}

func TestThePageIsOnLoopbackUnderAPolicy(t *testing.T) {
	c := changed(t, 1).serve(t)
	wantSame(t, "it is on loopback", strings.HasPrefix(c.listener.Addr().String(), "127.0.0.1:"), true)
	r := c.request("GET", "", "")
	r.Host = "localhost:8080" // through a tunnel
	r.Header.Del("Origin")
	response, _ := send(r)
	wantSame(t, "the status", response.StatusCode, http.StatusOK)
	policy := response.Header.Get("Content-Security-Policy")
	for _, part := range []string{"default-src 'none'", "script-src 'sha256-", "frame-ancestors 'none'"} {
		wantSame(t, "the policy has "+part, strings.Contains(policy, part), true)
	}
	wantSame(t, "the policy is lax", strings.Contains(policy, "unsafe"), false)
}

func TestOnlyWhatWasJudgedIsDecided(t *testing.T) {
	p := changed(t, 3)
	c := p.serve(t)
	shown := c.entries()
	p.save("pending/0.pending.png", flat(200))
	p.save("goldens/1.png", flat(201))
	wantSame(t, "decisions", len(c.post("accept", shown[2]).Done), 1)
	p.save("goldens/2.png", flat(202))
	before := p.files(".")
	wantProblem(t, c.post("reject", shown[0]), "another picture has taken its place")
	wantProblem(t, c.post("accept", shown[1]), "changed or moved since it was judged")
	wantProblem(t, c.post("undo", shown[2]), "changed since the decision")
	wantSame(t, "the files", p.files("."), before)

	// A reload finds the picture that took the first one's place.
	again := c.entries()
	wantSame(t, "the last entry", again[len(again)-1].Name, "0")
	wantSame(t, "decisions after a reload", len(c.post("accept", again[len(again)-1]).Done), 1)
	wantSame(t, "its golden", p.files("goldens")["0.png"], before["pending/0.pending.png"])
}

func TestReviewersInParallelLoseNothing(t *testing.T) {
	const count = 24
	p := changed(t, count)
	before, first := p.files("."), p.serve(t)
	clients, verbs := []client{first, first, p.serve(t)}, []string{"accept", "reject", "accept"}
	var lists [3][]entry
	var receipts [3]receipt
	for i, c := range clients {
		lists[i] = c.entries()
	}
	var deciding sync.WaitGroup
	for i, c := range clients {
		deciding.Go(func() { receipts[i] = c.post(verbs[i], lists[i]...) })
	}
	deciding.Wait()
	accepted := len(receipts[0].Done) + len(receipts[2].Done)
	wantSame(t, "decisions", accepted+len(receipts[1].Done), count)
	wantSame(t, "pending files", len(p.files("pending")), 0)
	replaced := 0
	for name, digest := range p.files("goldens") {
		if digest == before["shots/"+name] {
			replaced++
		}
	}
	wantSame(t, "goldens replaced", replaced, accepted)

	for i, c := range clients {
		for _, id := range receipts[i].Done {
			wantSame(t, "problems in undoing", c.post("undo", entry{ID: id}).Problems, []string{})
		}
	}
	wantSame(t, "the files after undoing", p.files("."), before)
}

func TestLimits(t *testing.T) {
	p := project(t.TempDir())
	for name, grey := range map[string]uint8{"ui/configured": 160, "recorded": 160, "slight": 101} {
		p.save("goldens/"+name+".png", flat(100))
		p.save("shots/"+name+".png", flat(grey))
	}
	config := "version = 1\n[test.\"ui/*\"]\nmax_color = 7\n"
	testenv.Must(0, os.WriteFile(p.path("goldens/regress.toml"), []byte(config), 0o666))
	p.run(t, &golden.Policy{Level: new(golden.Exact)})
	// The first release recorded no rules.
	for _, name := range []string{"ui/configured", "slight"} {
		file := p.path("pending/" + name + ".pending.png.json")
		note := testenv.JSON[map[string]json.RawMessage](file)
		delete(note, "rules")
		testenv.Must(0, os.WriteFile(file, testenv.Must(json.Marshal(note)), 0o666))
	}
	rules := testenv.Must(json.Marshal(golden.Rules{Limits: golden.Limits{MaxColor: 9}}))
	slot := store.NewSlot(p.path("pending"), "recorded", p.path("goldens/recorded.png"), "mac")
	testenv.Must(0, slot.Keep(rules, func(path string) error { return golden.Save(path, flat(160)) }))

	judged := map[string]suite.Judgement{}
	for _, e := range p.serve(t).entries() {
		judged[e.Name] = e.Judgements[0]
		wantSame(t, e.Name+" has a cause", len(e.Diagnosis.Faults) > 0, true)
	}
	wantSame(t, "the run's limit", judged["recorded (mac)"].Limits.MaxColor, 9)
	wantSame(t, "the config's limit", judged["ui/configured"].Limits.MaxColor, 7)
	wantSame(t, "the level of one that passes the config's", judged["slight"].Limits.Level, golden.Exact)
	wantSame(t, "it says so", strings.Contains(fmt.Sprint(judged["slight"].Warnings), "other limits"), true)
}

func TestABrokenPictureCanOnlyBeRejected(t *testing.T) {
	p := changed(t, 1)
	testenv.Must(0, os.WriteFile(p.path("pending/0.pending.png"), []byte("\x89PNG\r\n\x1a\n"), 0o666))
	c, before := p.serve(t), p.files("goldens")
	broken := c.entries()[0]
	wantSame(t, "its status", broken.Status, suite.Broken)
	wantProblem(t, c.post("accept", broken), "0.pending.png")
	wantSame(t, "rejections", len(c.post("reject", broken).Done), 1)
	wantSame(t, "the goldens", p.files("goldens"), before)
}

func TestASweepIsSearchedForItsFault(t *testing.T) {
	testenv.Slow(t)
	p := project(t.TempDir())
	for side, shot := range map[string]string{"goldens": "healthy", "shots": "max-lod-zero"} {
		p.save(side+"/sweep.png", testenv.Must(golden.Load(testenv.Own("shots/three/terrace/"+shot+".png"))))
	}
	p.run(t, nil)
	wantSame(t, "its cause", p.serve(t).entries()[0].Diagnosis.Faults[0].Name, "max-lod-zero")
}
