package gl

import (
	"fmt"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

const colourSlots = 8

// A framebuffer has its colour attachments, and then its depth.
type framebuffer struct {
	attachments [colourSlots + 1]attachment
	masked      [colourSlots + 1]bool // left out of the draw buffers
}

type attachment struct {
	texture *texture
	level   int
}

func (a attachment) view() frame.View {
	v := a.texture.view
	v.First, v.Count = v.First+min(max(a.level, 0), frame.MaxLevels), 1
	return v
}

func (t *Tracker) framebuffer(name call.Value) *framebuffer {
	if name.IsNull() {
		return nil
	}
	return obtain(t.framebuffers, name.Uint(), empty)
}

func (t *Tracker) renderbufferNamed(name uint64) *texture {
	return obtain(t.renderbuffers, name, func() *texture { return t.newTexture(fmt.Sprint("renderbuffer ", name)) })
}

var framebufferCalls = map[string]handler{
	"glBindFramebuffer": func(t *Tracker, c *call.Call) {
		if c.Arg(0).Uint() == readFramebuffer {
			t.read = t.framebuffer(c.Arg(1))
			return
		}
		t.drawn = t.framebuffer(c.Arg(1))
		if c.Arg(0).Uint() != drawFramebuffer {
			t.read = t.drawn
		}
	},
	"glDeleteFramebuffers": func(t *Tracker, c *call.Call) {
		for _, name := range c.Arg(1).All() {
			if t.drawn == t.framebuffers[name.Uint()] {
				t.drawn = nil
			}
			delete(t.framebuffers, name.Uint())
		}
	},

	"glFramebufferTexture":              attach(boundTo, 2),
	"glFramebufferTextureLayer":         attach(boundTo, 2),
	"glFramebufferTextureMultiview":     attach(boundTo, 2),
	"glFramebufferTexture1D":            attach(boundTo, 3),
	"glFramebufferTexture2D":            attach(boundTo, 3),
	"glFramebufferTexture2DMultisample": attach(boundTo, 3),
	"glFramebufferTexture3D":            attach(boundTo, 3),
	"glNamedFramebufferTexture":         attach((*Tracker).framebuffer, 2),
	"glNamedFramebufferTextureLayer":    attach((*Tracker).framebuffer, 2),
	"glNamedFramebufferTexture1D":       attach((*Tracker).framebuffer, 3),
	"glNamedFramebufferTexture2D":       attach((*Tracker).framebuffer, 3),
	"glNamedFramebufferTexture3D":       attach((*Tracker).framebuffer, 3),
	"glFramebufferRenderbuffer":         attachRenderbuffer(boundTo),
	"glNamedFramebufferRenderbuffer":    attachRenderbuffer((*Tracker).framebuffer),

	"glDrawBuffer":                  func(t *Tracker, c *call.Call) { t.drawn.choose(c.Arg(0)) },
	"glDrawBuffers":                 func(t *Tracker, c *call.Call) { t.drawn.choose(c.Arg(1)) },
	"glNamedFramebufferDrawBuffer":  func(t *Tracker, c *call.Call) { t.framebuffer(c.Arg(0)).choose(c.Arg(1)) },
	"glNamedFramebufferDrawBuffers": func(t *Tracker, c *call.Call) { t.framebuffer(c.Arg(0)).choose(c.Arg(2)) },
	"glFramebufferDrawBuffer":       func(t *Tracker, c *call.Call) { t.framebuffer(c.Arg(0)).choose(c.Arg(1)) },
	"glFramebufferDrawBuffers":      func(t *Tracker, c *call.Call) { t.framebuffer(c.Arg(0)).choose(c.Arg(2)) },

	"glBindRenderbuffer":    func(t *Tracker, c *call.Call) { t.renderbuffer = t.renderbufferNamed(c.Arg(1).Uint()) },
	"glGenRenderbuffers":    generate((*Tracker).renderbufferNamed),
	"glCreateRenderbuffers": generate((*Tracker).renderbufferNamed),
	"glDeleteRenderbuffers": func(t *Tracker, c *call.Call) {
		for _, name := range c.Arg(1).All() {
			delete(t.renderbuffers, name.Uint())
		}
	},
	"glRenderbufferStorage":                 renderbufferStorage(false, 1),
	"glRenderbufferStorageMultisample":      renderbufferStorage(false, 2),
	"glNamedRenderbufferStorage":            renderbufferStorage(true, 1),
	"glNamedRenderbufferStorageMultisample": renderbufferStorage(true, 2),

	"glClear":                    fillBound,
	"glClearBufferfv":            fillBound,
	"glClearBufferiv":            fillBound,
	"glClearBufferuiv":           fillBound,
	"glClearBufferfi":            fillBound,
	"glBlitFramebuffer":          fillBound,
	"glDrawPixels":               fillBound,
	"glClearNamedFramebufferfv":  fillNamed(0),
	"glClearNamedFramebufferiv":  fillNamed(0),
	"glClearNamedFramebufferuiv": fillNamed(0),
	"glClearNamedFramebufferfi":  fillNamed(0),
	"glBlitNamedFramebuffer":     fillNamed(1),
}

// A chooser finds the framebuffer that a call's first argument means.
type chooser func(*Tracker, call.Value) *framebuffer

func boundTo(t *Tracker, target call.Value) *framebuffer {
	if target.Uint() == readFramebuffer {
		return t.read
	}
	return t.drawn
}

func attach(choose chooser, name int) handler {
	return func(t *Tracker, c *call.Call) {
		choose(t, c.Arg(0)).attach(c.Arg(1).Uint(), attachment{t.textures[c.Arg(name).Uint()], c.Arg(name + 1).Int()})
	}
}

func attachRenderbuffer(choose chooser) handler {
	return func(t *Tracker, c *call.Call) {
		var a attachment
		if !c.Arg(3).IsNull() {
			a.texture = t.renderbufferNamed(c.Arg(3).Uint())
		}
		choose(t, c.Arg(0)).attach(c.Arg(1).Uint(), a)
	}
}

func (f *framebuffer) attach(point uint64, a attachment) {
	switch {
	case f == nil:
	case point == depthAttachment || point == depthStencil:
		f.attachments[colourSlots] = a
	case point >= colourAttachment && point < colourAttachment+colourSlots:
		f.attachments[point-colourAttachment] = a
	}
	if a.texture != nil {
		a.texture.view.Image.Rendered = true
	}
}

// choose sets the draw buffers.
func (f *framebuffer) choose(buffers call.Value) {
	if f == nil {
		return
	}
	for slot := range colourSlots {
		f.masked[slot] = true
	}
	for _, buffer := range buffers.All() {
		if slot := buffer.Uint() - colourAttachment; slot < colourSlots {
			f.masked[slot] = false
		}
	}
}

func renderbufferStorage(named bool, format int) handler {
	return func(t *Tracker, c *call.Call) {
		x := t.renderbuffer
		if named {
			x = t.renderbufferNamed(c.Arg(0).Uint())
		}
		if x != nil {
			x.allocate(1, sizeAt(*c, format+1, 2), t.format(c.Arg(format)))
		}
	}
}

func fillBound(t *Tracker, _ *call.Call) { t.drawn.fill() }

func fillNamed(name int) handler {
	return func(t *Tracker, c *call.Call) { t.framebuffer(c.Arg(name)).fill() }
}

func (f *framebuffer) fill() {
	if f == nil {
		return
	}
	for _, a := range f.attachments {
		if a.texture != nil {
			a.texture.write(a.level)
		}
	}
}
