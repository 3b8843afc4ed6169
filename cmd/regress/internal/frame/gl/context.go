package gl

import (
	"cmp"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

// maxUnits is above any device's number of texture units.
const maxUnits = 512

// shared holds the objects that contexts may have in common.
type shared struct {
	textures      map[uint64]*texture
	renderbuffers map[uint64]*texture
	samplers      map[uint64]*parameters
	shaders       map[uint64]*shader
	programs      map[uint64]*program
}

type context struct {
	*shared
	framebuffers map[uint64]*framebuffer
	pipelines    map[uint64]*pipeline
	defaults     [frame.Unfiltered + 1]*texture // those named 0
	window       *frame.Image

	units        []unit
	active       int
	stores       map[int]attachment // image units that may be written
	program      *program
	pipeline     *pipeline
	drawn, read  *framebuffer // nil for the window
	renderbuffer *texture
	groups       []string

	es, seamless, encodes, discards bool
	unpacks                         bool // uploads come from a buffer
	compiling                       bool // into a display list
	assembly                        bool // an assembly program was enabled
	pushedAttributes                bool
}

type unit struct {
	textures [frame.Unfiltered + 1]*texture
	enabled  [frame.Unfiltered + 1]bool // for fixed-function drawing
	sampler  *parameters
}

func newContext(sharing *context) *context {
	c := &context{
		shared: &shared{
			textures: map[uint64]*texture{}, renderbuffers: map[uint64]*texture{}, samplers: map[uint64]*parameters{},
			shaders: map[uint64]*shader{}, programs: map[uint64]*program{},
		},
		framebuffers: map[uint64]*framebuffer{}, pipelines: map[uint64]*pipeline{}, stores: map[int]attachment{},
		window: &frame.Image{ID: "the window", Storage: frame.Storage{Levels: 1, Window: true}},
	}
	if sharing != nil {
		c.shared = sharing.shared
	}
	return c
}

// unit returns a texture unit. One that cannot exist is a spare, which nothing reads.
func (c *context) unit(n int) *unit {
	if n < 0 || n >= maxUnits {
		return new(unit)
	}
	if n >= len(c.units) {
		c.units = append(c.units, make([]unit, n+1-len(c.units))...)
	}
	return &c.units[n]
}

// UseES makes the current context one of OpenGL ES, for a capture that does not show its making.
func (t *Tracker) UseES() { t.es = true }

// absent is the place of an argument that a function does not have.
const absent = 1 << 10

var contextCalls = map[string]handler{
	"glXCreateContext":           create(2, absent),
	"glXCreateNewContext":        create(3, absent),
	"glXCreateContextAttribsARB": create(2, 4),
	"wglCreateContext":           create(absent, absent),
	"wglCreateContextAttribsARB": create(1, 2),
	"eglCreateContext": func(t *Tracker, c *call.Call) {
		t.create(c.Result.Uint(), c.Arg(2).Uint(), !t.desktop)
	},
	"CGLCreateContext": func(t *Tracker, c *call.Call) { t.create(c.Arg(2).Uint(), c.Arg(1).Uint(), false) },
	"wglShareLists": func(t *Tracker, c *call.Call) {
		t.contextNamed(c.Arg(1)).shared = t.contextNamed(c.Arg(0)).shared
	},
	"eglBindAPI":                     func(t *Tracker, c *call.Call) { t.desktop = c.Arg(0).Uint() == eglOpenGL },
	"eglCreateWindowSurface":         createSurface(3),
	"eglCreatePlatformWindowSurface": createSurface(3),
	"eglCreatePbufferSurface":        createSurface(2),

	"glXMakeCurrent":        makeCurrent(2),
	"glXMakeContextCurrent": makeCurrent(3),
	"eglMakeCurrent":        makeCurrent(3),
	"wglMakeCurrent":        makeCurrent(1),
	"wglMakeContextCurrent": makeCurrent(2),
	"CGLSetCurrentContext":  makeCurrent(0),
	"glXDestroyContext":     destroy(1),
	"eglDestroyContext":     destroy(1),
	"wglDeleteContext":      destroy(0),
	"CGLDestroyContext":     destroy(0),

	"glEnable":  func(t *Tracker, c *call.Call) { t.enable(c.Arg(0).Uint(), true) },
	"glDisable": func(t *Tracker, c *call.Call) { t.enable(c.Arg(0).Uint(), false) },
	"glBindBuffer": func(t *Tracker, c *call.Call) {
		if c.Arg(0).Uint() == unpackBuffer {
			t.unpacks = c.Arg(1).Bool()
		}
	},
	"glNewList":         func(t *Tracker, c *call.Call) { t.compiling = c.Arg(1).Uint() == compileList },
	"glEndList":         func(t *Tracker, _ *call.Call) { t.compiling = false },
	"glCallList":        skip("what display lists draw"),
	"glCallLists":       skip("what display lists draw"),
	"glPushAttrib":      func(t *Tracker, _ *call.Call) { t.pushedAttributes = true },
	"glPushDebugGroup":  pushGroup(3),
	"glPushGroupMarker": pushGroup(1),
	"glPopDebugGroup":   popGroup,
	"glPopGroupMarker":  popGroup,
	"glObjectLabel":     (*Tracker).label,
	"glLabelObject":     (*Tracker).label,

	"glGetTextureHandle":        skip("bindless textures"),
	"glGetTextureSamplerHandle": skip("bindless textures"),
}

func skip(what string) handler { return func(t *Tracker, _ *call.Call) { t.recorder.Skip(what) } }

// attribute returns a value from a list of keys and values.
func attribute(list call.Value, key uint64) uint64 {
	for i := 0; i < len(list.Items); i += 2 {
		if list.At(i).Uint() == key {
			return list.At(i + 1).Uint()
		}
	}
	return 0
}

func create(share, attributes int) handler {
	return func(t *Tracker, c *call.Call) {
		t.create(c.Result.Uint(), c.Arg(share).Uint(), attribute(c.Arg(attributes), profileMask)&profileES != 0)
	}
}

func (t *Tracker) create(name, share uint64, es bool) {
	var sharing *context
	if share != 0 {
		sharing = t.contexts[share]
	}
	if name != 0 {
		t.contexts[name] = newContext(sharing)
		t.contexts[name].es = es
	}
}

func createSurface(attributes int) handler {
	return func(t *Tracker, c *call.Call) {
		t.srgbEGL = t.srgbEGL || attribute(c.Arg(attributes), eglColourSpace) == eglSRGB
	}
}

func (t *Tracker) contextNamed(name call.Value) *context {
	return obtain(t.contexts, name.Uint(), func() *context { return newContext(nil) })
}

func makeCurrent(name int) handler {
	return func(t *Tracker, c *call.Call) {
		if c.Arg(name).IsNull() {
			delete(t.threads, c.Thread)
			return
		}
		t.threads[c.Thread] = t.contextNamed(c.Arg(name))
	}
}

func destroy(name int) handler {
	return func(t *Tracker, c *call.Call) {
		if c.Arg(name).Bool() {
			delete(t.contexts, c.Arg(name).Uint())
		}
	}
}

func (t *Tracker) enable(capability uint64, on bool) {
	switch capability {
	case cubeSeamless:
		t.seamless = on
	case framebufferSRGB:
		t.encodes = on
	case rasterDiscard:
		t.discards = on
	case fragmentProgram:
		t.assembly = on
	case texture1D, texture2D, texture3D, textureRectangle, textureCube:
		t.unit(t.active).enabled[targetShapes[capability]] = on
	}
}

func pushGroup(message int) handler {
	const deepest = 256
	return func(t *Tracker, c *call.Call) {
		t.groups = append(t.groups[:min(len(t.groups), deepest)], c.Arg(message).Text)
	}
}

func popGroup(t *Tracker, _ *call.Call) { t.groups = t.groups[:max(len(t.groups)-1, 0)] }

// Label names an object, in a capture that gives no two objects the same name.
func (t *Tracker) Label(name uint64, label string) {
	if x := cmp.Or(t.textures[name], t.renderbuffers[name]); x != nil {
		x.setLabel(label)
	}
	if s := t.samplers[name]; s != nil {
		s.name = "sampler " + label
	}
}

func (t *Tracker) label(c *call.Call) {
	name, label := c.Arg(1).Uint(), c.Arg(3).Text
	if length := c.Arg(2).Int(); length > 0 && length < len(label) {
		label = label[:length]
	}
	switch kind := c.Arg(0).Uint(); {
	case kind == textureObject && name != 0:
		t.texture(name).setLabel(label)
	case kind == renderbuffer && name != 0:
		t.renderbufferNamed(name).setLabel(label)
	case kind == samplerObject && name != 0:
		t.sampler(name).name = "sampler " + label
	}
}
