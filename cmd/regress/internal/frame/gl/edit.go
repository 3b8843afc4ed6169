package gl

import (
	"fmt"
	"strings"

	"github.com/regress/regress/cmd/regress/internal/frame"
	"github.com/regress/regress/cmd/regress/internal/frame/call"
)

// An edit changes faces of a texture. The call holds the arguments after those that chose the texture.
type edit func(t *Tracker, x *texture, faces uint8, c call.Call)

// editCalls returns each edit under its four spellings, in which %s stands for Tex, Texture or MultiTex.
func editCalls() map[string]handler {
	edits := map[string]edit{
		"glGenerate%sMipmap": func(_ *Tracker, x *texture, _ uint8, _ call.Call) { x.generate() },
	}
	calls := map[string]handler{}
	for _, suffix := range []string{"i", "f", "x", "iv", "fv", "Iiv", "Iuiv"} {
		edits["gl%sParameter"+suffix] = func(_ *Tracker, x *texture, _ uint8, c call.Call) {
			x.setParameter(c.Arg(0).Uint(), c.Arg(1))
		}
		calls["glSamplerParameter"+suffix] = func(t *Tracker, c *call.Call) {
			t.sampler(c.Arg(0).Uint()).set(c.Arg(1).Uint(), c.Arg(2))
		}
	}
	for dimensions := 1; dimensions <= 3; dimensions++ {
		suffix := fmt.Sprint(dimensions, "D")
		edits["gl%sImage"+suffix] = image(dimensions)
		edits["glCompressed%sImage"+suffix] = compressedImage(dimensions)
		edits["glCopy%sImage"+suffix] = copyImage(dimensions)
		edits["gl%sSubImage"+suffix] = subImage(dimensions)
		edits["glCompressed%sSubImage"+suffix] = func(_ *Tracker, x *texture, _ uint8, c call.Call) {
			x.write(c.Arg(0).Int())
		}
		edits["glCopy%sSubImage"+suffix] = copySubImage
		edits["gl%sStorage"+suffix] = storage(dimensions)
		edits["gl%sStorage"+suffix+"Multisample"] = multisampled(dimensions)
		edits["gl%sImage"+suffix+"Multisample"] = multisampled(dimensions)
		calls["glTexStorageMem"+suffix] = throughUnit(importedStorage(dimensions))
		calls["glTextureStorageMem"+suffix] = byName(importedStorage(dimensions))
	}
	for pattern, e := range edits {
		calls[fmt.Sprintf(pattern, "Tex")] = throughUnit(e)
		calls[fmt.Sprintf(pattern, "Texture")] = byName(e)
		calls[fmt.Sprintf(pattern, "Texture")+"EXT"] = byNameAndTarget(e)
		calls[fmt.Sprintf(pattern, "MultiTex")+"EXT"] = byUnitAndTarget(e)
	}
	calls["glGenerateMipmap"] = calls["glGenerateTexMipmap"]
	calls["glClearTexImage"] = byName(copySubImage)
	calls["glClearTexSubImage"] = byName(copySubImage)
	return calls
}

func after(c *call.Call, n int) call.Call { return call.Call{Args: c.Args[min(n, len(c.Args)):]} }

func throughUnit(e edit) handler {
	return func(t *Tracker, c *call.Call) {
		if shape, faces := shapeOf(c.Arg(0).Uint()); faces != 0 {
			e(t, t.bound(t.active, shape), faces, after(c, 1))
		}
	}
}

func byName(e edit) handler {
	return func(t *Tracker, c *call.Call) { e(t, t.texture(c.Arg(0).Uint()), allFaces, after(c, 1)) }
}

func byNameAndTarget(e edit) handler {
	return func(t *Tracker, c *call.Call) {
		if shape, faces := shapeOf(c.Arg(1).Uint()); faces != 0 {
			e(t, t.typedTexture(c.Arg(0).Uint(), shape), faces, after(c, 2))
		}
	}
}

func byUnitAndTarget(e edit) handler {
	return func(t *Tracker, c *call.Call) {
		if shape, faces := shapeOf(c.Arg(1).Uint()); faces != 0 {
			e(t, t.bound(c.Arg(0).Int()-texture0, shape), faces, after(c, 2))
		}
	}
}

// sizeAt reads a size from the arguments that start at a place.
func sizeAt(c call.Call, first, dimensions int) [3]int {
	size := [3]int{1, 1, 1}
	for i := range dimensions {
		size[i] = c.Arg(first + i).Within(frame.MaxSide)
	}
	return size
}

// image takes level, internalformat, the size, border, format, type and pixels.
func image(dimensions int) edit {
	return func(t *Tracker, x *texture, faces uint8, c call.Call) {
		format, rest := t.format(c.Arg(1)), after(&c, 3+dimensions)
		texelType := rest.Arg(1).Uint()
		unsized := !strings.ContainsAny(format.Name, "123456789")
		floats := texelType == float || texelType == halfFloat || texelType == halfFloatOES
		if t.es && unsized && floats && format.Class == frame.Bytes {
			format.Class = frame.Float
		}
		x.define(c.Arg(0).Int(), faces, sizeAt(c, 2, dimensions), format)
		t.upload(x, c.Arg(0).Int(), faces, rest.Arg(2))
		x.look(c.Arg(0).Int(), rest)
	}
}

// compressedImage takes level, internalformat, the size, border, imageSize and data.
func compressedImage(dimensions int) edit {
	return func(t *Tracker, x *texture, faces uint8, c call.Call) {
		x.define(c.Arg(0).Int(), faces, sizeAt(c, 2, dimensions), t.format(c.Arg(1)))
		t.upload(x, c.Arg(0).Int(), faces, c.Arg(4+dimensions))
	}
}

func (t *Tracker) upload(x *texture, level int, faces uint8, pixels call.Value) {
	switch {
	case t.unpacks || !pixels.IsNull():
		x.write(level)
	case x.autoMips:
		x.generate()
	case faces == allFaces:
		x.view.Image.Written &^= frame.Level(level)
	}
}

// subImage takes level, the offset, the size, format, type and pixels.
func subImage(dimensions int) edit {
	return func(_ *Tracker, x *texture, _ uint8, c call.Call) {
		x.write(c.Arg(0).Int())
		x.look(c.Arg(0).Int(), after(&c, 1+2*dimensions))
	}
}

// look takes format, type and pixels.
func (x *texture) look(level int, c call.Call) {
	if level != 0 || c.Arg(1).Uint() != unsignedByte || c.Arg(2).Kind != call.Blob {
		return
	}
	switch c.Arg(0).Uint() {
	case rgb, bgr:
		x.view.Image.Look = frame.LookOf(c.Arg(2).Data, 3)
	case rgba, bgra:
		x.view.Image.Look = frame.LookOf(c.Arg(2).Data, 4)
	}
}

// copyImage takes level, internalformat, x, y and the size.
func copyImage(dimensions int) edit {
	return func(t *Tracker, x *texture, faces uint8, c call.Call) {
		x.define(c.Arg(0).Int(), faces, sizeAt(c, 4, dimensions), t.format(c.Arg(1)))
		copySubImage(t, x, faces, c)
	}
}

func copySubImage(_ *Tracker, x *texture, _ uint8, c call.Call) {
	x.write(c.Arg(0).Int())
	x.view.Image.Rendered = true
}

// storage takes levels, internalformat and the size.
func storage(dimensions int) edit {
	return func(t *Tracker, x *texture, _ uint8, c call.Call) {
		x.allocate(c.Arg(0).Within(frame.MaxLevels), sizeAt(c, 2, dimensions), t.format(c.Arg(1)))
	}
}

// importedStorage is storage that another API may write.
func importedStorage(dimensions int) edit {
	return func(t *Tracker, x *texture, faces uint8, c call.Call) {
		storage(dimensions)(t, x, faces, c)
		x.view.Image.Tracked = false
	}
}

// multisampled takes samples, internalformat and the size.
func multisampled(dimensions int) edit {
	return func(t *Tracker, x *texture, _ uint8, c call.Call) {
		x.allocate(1, sizeAt(c, 2, dimensions), t.format(c.Arg(1)))
	}
}
