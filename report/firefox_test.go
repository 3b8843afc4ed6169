package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress/internal/testenv"
	"github.com/regress/regress/suite"
)

// A firefox is driven through Marionette, whose messages are a length, a colon and a JSON array.
type firefox struct {
	t       *testing.T
	conn    net.Conn
	replies *bufio.Reader
}

// firefoxPreferences let Marionette take any free port, and keep Firefox off the network.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

const firefoxPatience = 2 * time.Minute

func newFirefox(t *testing.T) firefox {
	program, profile := findBrowser(t, "firefox-esr"), t.TempDir()
	testenv.Must(0, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o666))
	cmd := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile)
	cmd.Stderr = io.Discard // through a pipe, so that Wait lasts until its other processes have ended too
	cmd.WaitDelay = 10 * time.Second
	testenv.Must(0, cmd.Start())
	t.Cleanup(func() {
		cmd.Process.Kill()
		cmd.Wait()
	})
	var port []byte
	for start := time.Now(); len(port) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > firefoxPatience {
			t.Fatal("Firefox did not start")
		}
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	conn := testenv.Must(net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))))
	t.Cleanup(func() { conn.Close() })
	f := firefox{t, conn, bufio.NewReader(conn)}
	f.receive() // its greeting
	f.call("NewSession", `{}`)
	return f
}

func (f firefox) receive() []byte {
	f.conn.SetDeadline(time.Now().Add(firefoxPatience))
	length := strings.TrimSuffix(testenv.Must(f.replies.ReadString(':')), ":")
	message := make([]byte, testenv.Must(strconv.Atoi(length)))
	testenv.Must(io.ReadFull(f.replies, message))
	return message
}

// call sends a WebDriver command, and returns its result.
func (f firefox) call(command, parameters string) json.RawMessage {
	f.t.Helper()
	message := fmt.Sprintf(`[0, 1, "WebDriver:%s", %s]`, command, parameters)
	testenv.Must(fmt.Fprintf(f.conn, "%d:%s", len(message), message))
	var reply [4]json.RawMessage // its type, its number, an error and a result
	testenv.Must(0, json.Unmarshal(f.receive(), &reply))
	if string(reply[2]) != "null" {
		f.t.Fatalf("%s: %s", command, reply[2])
	}
	return reply[3]
}

func jsonString(text string) string { return string(testenv.Must(json.Marshal(text))) }

func (f firefox) visit(address string) { f.call("Navigate", `{"url": `+jsonString(address)+`}`) }

func (f firefox) press(keys string) {
	var strokes []string
	for _, key := range keys {
		for _, kind := range []string{"keyDown", "keyUp"} {
			strokes = append(strokes, fmt.Sprintf(`{"type": %q, "value": "%c"}`, kind, key))
		}
	}
	keyboard := `{"type": "key", "id": "keys", "actions": [` + strings.Join(strokes, ",") + `]}`
	f.call("PerformActions", `{"actions": [`+keyboard+`]}`)
}

// wait waits until the page has loaded its pictures and an expression has some text in it.
func (f firefox) wait(expression, want string) {
	f.t.Helper()
	script := `const $ = selector => document.querySelector(selector);
		return $("main[aria-busy=false]") ? String(` + expression + `) : "it is loading"`
	var got struct{ Value string }
	for start := time.Now(); !strings.Contains(got.Value, want); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			f.t.Fatalf("%s is %q, which lacks %q", expression, got.Value, want)
		}
		result := f.call("ExecuteScript", `{"args": [], "script": `+jsonString(script)+`}`)
		testenv.Must(0, json.Unmarshal(result, &got))
	}
}

func (f firefox) waitForText(selector, want string) {
	f.t.Helper()
	f.wait(fmt.Sprintf("$(%q).textContent", selector), want)
}

// waitForColor looks at a pane a little left of its middle, clear of the slider's divider.
func (f firefox) waitForColor(pane int, want string) {
	f.t.Helper()
	const pixel = `(c => c.getContext("2d").getImageData(c.width/2 - 8, c.height/2, 1, 1).data)`
	f.wait(fmt.Sprintf(`%s(document.querySelectorAll("#stage canvas")[%d])`, pixel, pane), want)
}

func TestTheMainPathInFirefox(t *testing.T) {
	t.Parallel()
	f := newFirefox(t)
	files := pendingBench(t)
	report := fileURL(filepath.Join(writeReport(t, files.compare(suite.Options{})), "index.html"))
	f.visit(report + "#blot")
	f.waitForText("#cause", "local-change")
	f.press("w")
	f.waitForColor(0, "60,80,100,255")
	f.waitForColor(1, "240,140,20,255")
	f.press("2")
	f.waitForText(".caption", "golden 160 × 96actual")
	f.press("3")
	f.waitForColor(0, "240,140,20,255")
	f.waitForColor(0, "60,80,100,255")
	f.press("4")
	f.waitForText(".caption", "error against golden")
	const enter = "\ue007"
	f.press("m/flipped" + enter + "jm")
	f.call("Refresh", `{}`)
	f.waitForText("#name", "flip-1")
	f.waitForText("#marks", "2 marked")
	f.waitForText("#marked-command", "flip-1")

	f.visit(files.serve())
	f.wait(`$("#groups").textContent + $("#name").textContent`, "3 pictures: flipped-y")
	f.press("a")
	f.waitForText("#name", "flip-0")
	f.press("A")
	f.waitForText("#outcome", "Accepted 3 pictures")
	wantEqual(t, "the files", files.standing(), "accepted [blot flip-0 flip-1 flip-2], pending [new]")
	f.press("u")
	f.waitForText("#outcome", "Put back 3 pictures")
	wantEqual(t, "the files", files.standing(), "accepted [blot], pending [flip-0 flip-1 flip-2 new]")
}
