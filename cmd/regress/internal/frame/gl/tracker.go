// Package gl follows the state of OpenGL and OpenGL ES through their calls, and reports each draw.
//
// It leaves out bindless textures, assembly programs, program binaries and what display lists hold.
package gl

import (
	"maps"
	"regexp"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

// A Tracker is the state of every context of a process.
type Tracker struct {
	// Partial says that calls before the first were not recorded, so that no image's history is whole.
	Partial bool

	*context // of the call in hand
	recorder *frame.Recorder
	contexts map[uint64]*context
	threads  map[uint64]*context
	resolved map[string]handler
	formats  frame.Formats
	desktop  bool // eglBindAPI chose OpenGL
	srgbEGL  bool // a surface was made with the sRGB colour space
	draw     frame.Draw
}

// New returns a tracker that reports to a recorder. Calls made with no current context go to one of its own.
func New(recorder *frame.Recorder) *Tracker {
	first := newContext(nil)
	return &Tracker{
		context: first, recorder: recorder,
		contexts: map[uint64]*context{0: first}, threads: map[uint64]*context{}, resolved: map[string]handler{},
	}
}

type handler func(*Tracker, *call.Call)

var handlers = func() map[string]handler {
	all := map[string]handler{}
	for _, table := range []map[string]handler{
		contextCalls, textureCalls, editCalls(), framebufferCalls, programCalls, resourceCalls,
	} {
		maps.Copy(all, table)
	}
	return all
}()

var (
	vendor = regexp.MustCompile(`(EXT|ARB|OES|KHR|NV|AMD|APPLE|ANGLE|OVR|IMG|SGIS)$`)
	draws  = regexp.MustCompile(
		`^gl((Multi)?Draw(Range)?(Arrays|Elements|TransformFeedback|MeshTasks).*|End|Rect[dfis]v?)$`)
)

func (t *Tracker) handler(name string) handler {
	const most = 1 << 14 // OpenGL has about 3,000 functions
	h, seen := t.resolved[name]
	if seen {
		return h
	}
	bare := vendor.ReplaceAllString(name, "")
	switch {
	case handlers[name] != nil:
		h = handlers[name]
	case draws.MatchString(bare):
		h = (*Tracker).drawCall
	case strings.HasPrefix(bare, "glDispatchCompute"):
		h = (*Tracker).dispatch
	default:
		h = handlers[bare]
	}
	if len(t.resolved) < most {
		t.resolved[name] = h
	}
	return h
}

// Wants reports whether Do looks at a function, of OpenGL, GLX, EGL, WGL or CGL. A reader may skip the others.
func (t *Tracker) Wants(name string) bool { return t.handler(name) != nil }

// Do follows a call that has returned, and keeps none of its lists or blobs. Its arguments go by place.
// An internal format must come with its name. An upload's texels may be left out or cut short, but must not be null
// unless the program's pointer was.
func (t *Tracker) Do(c *call.Call) {
	h := t.handler(c.Name)
	if h == nil {
		return
	}
	t.context = t.threads[c.Thread]
	if t.context == nil {
		t.context = t.contexts[0]
	}
	h(t, c)
}

// obtain returns an object, which is made if it is new: OpenGL makes most of them when they are first bound.
func obtain[T any](objects map[uint64]*T, name uint64, create func() *T) *T {
	if objects[name] == nil {
		objects[name] = create()
	}
	return objects[name]
}

func empty[T any]() *T { return new(T) }
