package lower

import (
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

func (l *Lowerer) imageInstruction(in *spirv.Instruction) bool {
	switch in.Op {
	case spirv.OpImageSampleImplicitLod, spirv.OpImageSampleExplicitLod:
		l.sample(false, false)
	case spirv.OpImageSampleDrefImplicitLod, spirv.OpImageSampleDrefExplicitLod:
		l.sample(true, false)
	case spirv.OpImageSampleProjImplicitLod, spirv.OpImageSampleProjExplicitLod:
		l.sample(false, true)
	case spirv.OpImageSampleProjDrefImplicitLod, spirv.OpImageSampleProjDrefExplicitLod:
		l.sample(true, true)
	case spirv.OpImageGather, spirv.OpImageDrefGather:
		l.gather(in.Op == spirv.OpImageDrefGather)
	case spirv.OpImageFetch, spirv.OpImageRead:
		if l.value(in.ID(2)).of.image.isBytes() {
			l.readImage()
		} else {
			l.fetch()
		}
	case spirv.OpImageWrite:
		l.writeImage()
	case spirv.OpImageTexelPointer:
		l.texelPointer()
	case spirv.OpImageQuerySizeLod, spirv.OpImageQuerySize:
		l.querySize()
	case spirv.OpImageQueryLevels:
		l.result(l.sizes()[3])
	case spirv.OpImageQuerySamples:
		l.result(l.extent()[2])
	case spirv.OpImageQueryLod:
		l.needQuads()
		k := l.newLookup(sampler.QueryLOD)
		k.setCoordinates(l.operand(3))
		l.resultUnless(l.inPartOfQuad(), divergentLookup, l.run(k))
	default:
		return false
	}
	return true
}

// extent is the size of the instruction's image, at its level if it has one.
func (l *Lowerer) extent() (sizes []scalar) {
	image := l.value(l.in.ID(2))
	switch {
	case l.in.Op == spirv.OpImageQuerySizeLod:
		sizes = l.sizes(l.operand(3)...)
		missing := l.b.Op(ir.EqualInt, sizes[0][plain], l.b.Int(0))
		return mapped(sizes, func(x scalar) scalar { return l.doubted(x, missing, outsideImage, "") })
	case !image.of.image.isBytes():
		return l.sizes()
	}
	for axis := range 3 {
		size := l.b.Call(&ir.Call{Results: 1, Run: func(h *host.Host, results, args []*span.Float) {
			h.ImageExtent(results[0].AsInt(), args[0].AsMask(), args[1].AsInt(), axis)
		}}, l.at.path.mask, image.parts[0][plain])[0]
		if axis == 2 && image.of.image.dim == spirv.DimCube {
			size = l.b.Op(ir.DivInt, size, l.b.Int(6))
		}
		sizes = append(sizes, l.clean(size))
	}
	return sizes
}

func (l *Lowerer) querySize() {
	sizes := l.extent()
	if l.value(l.in.ID(2)).of.image.dim == spirv.Dim1D {
		sizes[1] = sizes[2]
	}
	l.result(sizes[:l.resultType().Scalars]...)
}

// texelOffset returns where a texel of a storage image is. It is tainted where there is none.
func (l *Lowerer) texelOffset(image *imageType, handle scalar, coordinates, sample []scalar) scalar {
	axes := image.axes()
	used := coordinates[:axes:axes]
	at := []node{l.b.Int(0), l.b.Int(0), l.b.Int(0)}
	copy(at, plane(used, plain))
	switch {
	case image.multisampled:
		at[2], used = sample[0][plain], append(used, sample[0])
	case image.arrayed && axes < 3:
		at[2], used = coordinates[axes][plain], append(used, coordinates[axes])
	}
	for _, x := range append(used, handle) {
		l.sink(x, Int, "the address of a texel")
	}
	offset := l.b.Call(&ir.Call{Results: 1, Run: func(h *host.Host, results, args []*span.Float) {
		at := [3]*span.Int{args[2].AsInt(), args[3].AsInt(), args[4].AsInt()}
		h.TexelOffset(results[0].AsInt(), args[0].AsMask(), args[1].AsInt(), at)
	}}, l.at.path.mask, handle[plain], at[0], at[1], at[2])[0]
	return l.doubted(l.clean(offset), l.b.Op(ir.EqualInt, offset, l.b.Int(host.NoTexel)), outsideImage, "")
}

func (l *Lowerer) readImage() {
	image := l.value(l.in.ID(2))
	offset := l.texelOffset(image.of.image, image.parts[0], l.operand(3), l.imageOperands(4)[spirv.WithSample])
	texel := l.b.Call(&ir.Call{Results: 4, Run: func(h *host.Host, results, args []*span.Float) {
		h.ReadTexels(results, args[0].AsMask(), args[1].AsInt(), args[2].AsInt())
	}}, l.at.path.mask, image.parts[0][plain], offset[plain])
	l.result(l.inherit(l.cleanAll(texel[:l.resultType().Scalars]), image.of.image.texel, []scalar{offset})...)
}

// writeImage has no finding for a texel outside the image, since Vulkan says that nothing is then written.
func (l *Lowerer) writeImage() {
	image, texel := l.value(l.in.ID(0)), l.value(l.in.ID(2))
	offset := l.texelOffset(image.of.image, image.parts[0], l.operand(1), l.imageOperands(3)[spirv.WithSample])
	args := []node{l.at.path.mask, image.parts[0][plain], offset[plain]}
	for c, x := range texel.parts[:min(len(texel.parts), 4)] {
		if c < image.of.image.channels {
			l.sink(x, texel.of.leaf(), "a storage image")
		}
		if texel.of.leaf() == Float {
			x[plain] = l.b.Op(ir.Canonical, x[plain])
		}
		args = append(args, x[plain])
	}
	l.Writes = true
	l.b.Call(&ir.Call{Effect: true, Run: func(h *host.Host, _, args []*span.Float) {
		h.WriteTexels(args[0].AsMask(), args[1].AsInt(), args[2].AsInt(), args[3:])
	}}, args...)
}

// texelPointer is for atomic operations, to which a texel of 32 bits is a buffer's word.
func (l *Lowerer) texelPointer() {
	image := l.pointer(2)
	handle := l.load(image)[0]
	offset := l.texelOffset(image.place.to.image, handle, l.operand(3), l.operand(4))
	l.definePointer(&place{space: inBuffer, name: image.place.name, to: l.resultType().Elem}, handle, offset)
}

// formatChannels has those of each image format in SPIR-V §3.11. Of Unknown, the first, only one is sure.
var formatChannels = [...]int{
	1, 4, 4, 1, 4, 4, 2, 2, 3, 1, 4, 4, 2, 2, 1, 1, 4, 2, 2, 1,
	1, 4, 4, 4, 1, 2, 2, 2, 1, 1, 4, 4, 4, 1, 4, 2, 2, 2, 1, 1,
}
