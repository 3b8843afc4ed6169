package gl

import (
	"fmt"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
	"github.com/regress/regress/sampler"
)

// A texture is a texture object, a view or a renderbuffer.
type texture struct {
	view frame.View
	parameters
	base, top int     // TEXTURE_BASE_LEVEL and TEXTURE_MAX_LEVEL
	levels    []level // of mutable storage
	typed     bool    // its shape is settled
	isView    bool
	autoMips  bool // GENERATE_MIPMAP
}

type level struct {
	size   [3]int
	format frame.Format
	faces  uint8
}

func (t *Tracker) newTexture(id string) *texture {
	image := &frame.Image{ID: id, History: frame.History{Tracked: !t.Partial}}
	return &texture{view: frame.View{Image: image}, parameters: defaultParameters(), top: 1000}
}

func (t *Tracker) texture(name uint64) *texture {
	return obtain(t.textures, name, func() *texture { return t.newTexture(fmt.Sprint("texture ", name)) })
}

// typedTexture returns a texture, whose shape is settled by the first target that it is used with.
func (t *Tracker) typedTexture(name uint64, shape frame.Shape) *texture {
	if name == 0 {
		if t.defaults[shape] == nil {
			t.defaults[shape] = t.newTexture("texture 0")
			t.defaults[shape].setShape(shape)
		}
		return t.defaults[shape]
	}
	x := t.texture(name)
	x.setShape(shape)
	return x
}

func (x *texture) setShape(shape frame.Shape) {
	if x.typed {
		return
	}
	x.typed, x.view.Shape = true, shape
	if shape == frame.Rectangle {
		x.state.Min, x.state.Mip = sampler.Linear, sampler.MipNone
		x.state.AddressU, x.state.AddressV, x.state.AddressW = sampler.Clamp, sampler.Clamp, sampler.Clamp
	}
}

// setLabel names the image. A view's label serves only if the image has none.
func (x *texture) setLabel(label string) {
	if !x.isView || x.view.Image.Label == "" {
		x.view.Image.Label = label
	}
}

// bound returns what a unit holds for a shape.
func (t *Tracker) bound(unit int, shape frame.Shape) *texture {
	if x := t.unit(unit).textures[shape]; x != nil {
		return x
	}
	return t.typedTexture(0, shape)
}

func (x *texture) setParameter(key uint64, value call.Value) {
	switch key {
	case baseLevel:
		x.base = value.Within(1000)
		x.measure()
	case maxLevel:
		x.top = value.Within(1000)
	case generateMipmap:
		x.autoMips = value.Bool()
	default:
		x.set(key, value)
	}
}

// extent returns a size without its layers, which do not shrink from level to level.
func (x *texture) extent(size [3]int) [3]int {
	if x.view.Shape != frame.Volume {
		size[2] = 1
	}
	if x.view.Shape == frame.LineArray {
		size[1] = 1
	}
	return size
}

func shrink(size [3]int, levels int) [3]int {
	return [3]int{max(size[0]>>levels, 1), max(size[1]>>levels, 1), max(size[2]>>levels, 1)}
}

func (x *texture) immutable() bool {
	return x.isView || x.view.Image.Levels > 0 && !x.view.Image.Mutable
}

// define gives faces of a level of mutable storage a size and a format.
func (x *texture) define(n int, faces uint8, size [3]int, format frame.Format) {
	if n < 0 || n >= frame.MaxLevels || x.immutable() {
		return
	}
	x.levels = append(x.levels, make([]level, max(n+1-len(x.levels), 0))...)
	l := &x.levels[n]
	if l.size != x.extent(size) {
		l.faces = 0
	}
	l.size, l.format, l.faces = x.extent(size), format, l.faces|faces
	x.view.Image.Mutable = true
	x.measure()
}

// measure finds how far a mutable chain goes from its base level (OpenGL 4.6 §8.17).
func (x *texture) measure() {
	if len(x.levels) == 0 || x.immutable() {
		return
	}
	first := min(x.base, len(x.levels)-1)
	base := x.levels[first]
	storage := frame.Storage{Mutable: true, LacksFace: base.faces != allFaces}
	if base.faces != 0 && base.size[0] > 0 {
		grow := func(length int) int {
			if length == 1 && base.size != [3]int{1, 1, 1} {
				return 1
			}
			return length << min(first, 14)
		}
		storage.Width, storage.Height, storage.Depth = grow(base.size[0]), grow(base.size[1]), 1
		if x.view.Shape == frame.Volume {
			storage.Depth = grow(base.size[2])
		}
		if whole := x.levels[0]; whole.faces != 0 && shrink(whole.size, first) == base.size {
			storage.Width, storage.Height, storage.Depth = whole.size[0], whole.size[1], whole.size[2]
		}
		storage.Levels = first + 1
		for _, l := range x.levels[first+1 : max(first+1, min(len(x.levels), storage.FullChain()))] {
			if l.faces != allFaces || l.size != shrink(base.size, storage.Levels-first) {
				break
			}
			storage.Levels++
		}
	}
	x.view.Image.Storage, x.view.Format = storage, base.format
}

func (x *texture) allocate(levels int, size [3]int, format frame.Format) {
	size = x.extent(size)
	x.levels, x.view.Format = nil, format
	x.view.Image.Storage = frame.Storage{Width: size[0], Height: size[1], Depth: size[2], Levels: levels}
	x.view.Image.Written = 0
}

func (x *texture) write(n int) {
	x.view.Image.Write(frame.Level(x.view.First + n))
	if x.autoMips && n == x.base {
		x.generate()
	}
}

// generate follows glGenerateMipmap. Levels made from an empty one count as written, since the program did ask.
func (x *texture) generate() {
	last := min(x.top, x.view.Image.FullChain()-1)
	if x.base < len(x.levels) {
		base := x.levels[x.base]
		for n := x.base + 1; n <= last; n++ {
			x.define(n, allFaces, shrink(base.size, n-x.base), base.format)
		}
	}
	x.view.Image.Write(frame.Span(x.view.First+x.base+1, min(x.view.First+last, x.view.Last())))
}

// Image returns a texture's storage, or nil, for a reader that knows more of it than the calls say.
func (t *Tracker) Image(name uint64) *frame.Image {
	if x := t.textures[name]; x != nil {
		return x.view.Image
	}
	return nil
}

var textureCalls = map[string]handler{
	"glActiveTexture": func(t *Tracker, c *call.Call) { t.active = c.Arg(0).Int() - texture0 },
	"glBindTexture":   func(t *Tracker, c *call.Call) { t.bind(t.active, c.Arg(0), c.Arg(1)) },
	"glBindMultiTextureEXT": func(t *Tracker, c *call.Call) {
		t.bind(c.Arg(0).Int()-texture0, c.Arg(1), c.Arg(2))
	},
	"glBindTextureUnit": func(t *Tracker, c *call.Call) { t.bindUnit(c.Arg(0).Int(), c.Arg(1)) },
	"glBindTextures":    bindMany((*Tracker).bindUnit),
	"glCreateTextures": func(t *Tracker, c *call.Call) {
		shape, _ := shapeOf(c.Arg(0).Uint())
		for _, name := range c.Arg(2).All() {
			t.typedTexture(name.Uint(), shape)
		}
	},
	"glGenTextures":    generate((*Tracker).texture),
	"glGenSamplers":    generate((*Tracker).sampler),
	"glCreateSamplers": generate((*Tracker).sampler),
	"glDeleteTextures": (*Tracker).deleteTextures,
	"glTextureView":    (*Tracker).makeView,
	"glCopyImageSubData": func(t *Tracker, c *call.Call) {
		if x := t.textures[c.Arg(6).Uint()]; x != nil && c.Arg(7).Uint() != renderbuffer {
			x.write(c.Arg(8).Int())
			x.view.Image.Rendered = true
		}
	},

	"glBindImageTexture": func(t *Tracker, c *call.Call) {
		t.bindImage(c.Arg(0).Int(), c.Arg(1), c.Arg(2).Int(), c.Arg(5).Uint() != readOnly)
	},
	"glBindImageTextures": bindMany(func(t *Tracker, unit int, name call.Value) { t.bindImage(unit, name, 0, true) }),

	"glBindSampler":    func(t *Tracker, c *call.Call) { t.bindSampler(c.Arg(0).Int(), c.Arg(1)) },
	"glBindSamplers":   bindMany((*Tracker).bindSampler),
	"glDeleteSamplers": (*Tracker).deleteSamplers,
}

// generate makes objects, so that they can be labelled.
func generate[T any](object func(*Tracker, uint64) T) handler {
	return func(t *Tracker, c *call.Call) {
		for _, name := range c.Arg(1).All() {
			object(t, name.Uint())
		}
	}
}

func (t *Tracker) bind(unit int, target, name call.Value) {
	shape, faces := shapeOf(target.Uint())
	if x := t.typedTexture(name.Uint(), shape); faces != 0 && x.view.Shape == shape {
		t.unit(unit).textures[shape] = x
	}
}

func (t *Tracker) bindUnit(unit int, name call.Value) {
	if name.IsNull() {
		clear(t.unit(unit).textures[:])
	} else if x := t.textures[name.Uint()]; x != nil {
		t.unit(unit).textures[x.view.Shape] = x
	}
}

// bindMany follows a call of a first unit, a count and a list, which is null to unbind.
func bindMany(bind func(t *Tracker, unit int, name call.Value)) handler {
	return func(t *Tracker, c *call.Call) {
		for i := range c.Arg(1).Within(maxUnits) {
			bind(t, c.Arg(0).Within(maxUnits)+i, c.Arg(2).At(i))
		}
	}
}

func (t *Tracker) bindImage(unit int, name call.Value, level int, writes bool) {
	delete(t.stores, unit)
	if x := t.textures[name.Uint()]; x != nil && writes && unit >= 0 && unit < maxUnits {
		t.stores[unit] = attachment{x, level}
		x.write(level)
	}
}

func (t *Tracker) bindSampler(unit int, name call.Value) {
	t.unit(unit).sampler = nil
	if !name.IsNull() {
		t.unit(unit).sampler = t.sampler(name.Uint())
	}
}

func (t *Tracker) deleteTextures(c *call.Call) {
	for _, name := range c.Arg(1).All() {
		x := t.textures[name.Uint()]
		delete(t.textures, name.Uint())
		for i := range t.units {
			if x != nil && t.units[i].textures[x.view.Shape] == x {
				t.units[i].textures[x.view.Shape] = nil
			}
		}
	}
}

func (t *Tracker) deleteSamplers(c *call.Call) {
	for _, name := range c.Arg(1).All() {
		for i := range t.units {
			if t.units[i].sampler == t.samplers[name.Uint()] {
				t.units[i].sampler = nil
			}
		}
		delete(t.samplers, name.Uint())
	}
}

func (t *Tracker) makeView(c *call.Call) {
	original := t.textures[c.Arg(2).Uint()]
	if original == nil || c.Arg(0).IsNull() {
		return
	}
	shape, _ := shapeOf(c.Arg(1).Uint())
	x := t.typedTexture(c.Arg(0).Uint(), shape)
	first := original.view.First + c.Arg(4).Within(frame.MaxLevels)
	count := min(c.Arg(5).Within(frame.MaxLevels), original.view.Last()+1-first)
	x.isView = true
	x.view = frame.View{
		Image: original.view.Image, Shape: shape, Format: t.format(c.Arg(3)), First: first, Count: max(count, 1),
	}
}

func (t *Tracker) format(v call.Value) frame.Format {
	if v.Text == "" && (v.Int() == 3 || v.Int() == 4) { // OpenGL 1.0 counted channels
		return t.formats.Named("GL_RGBA"[:len("GL_")+v.Int()])
	}
	return t.formats.Named(v.Text)
}
