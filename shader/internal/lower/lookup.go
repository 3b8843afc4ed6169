package lower

import (
	"slices"

	"github.com/regress/regress/sampler"
	"github.com/regress/regress/shader/internal/host"
	"github.com/regress/regress/shader/internal/ir"
	"github.com/regress/regress/shader/internal/spirv"
	"github.com/regress/regress/span"
)

// A lookup is an instruction's operands on their way to the host.
type lookup struct {
	host.Lookup
	image *imageType
	args  [host.LookupOperands]node
	used  []scalar // the operands, for their taints
}

// axes is how many coordinates an image has, without its layer.
func (t *imageType) axes() int {
	switch t.dim {
	case spirv.Dim1D, spirv.DimBuffer:
		return 1
	case spirv.Dim2D:
		return 2
	case spirv.Dim3D, spirv.DimCube:
		return 3
	}
	fail("images of dimensionality %d are not supported", t.dim)
	return 0
}

// newLookup starts one on the instruction's third word.
func (l *Lowerer) newLookup(kind sampler.Kind) *lookup {
	handles := l.value(l.in.ID(2))
	image := handles.of.image
	if image.multisampled && image.arrayed {
		fail("arrays of multisampled images are not supported")
	}
	k := &lookup{image: image, used: slices.Clone(handles.parts)}
	k.Lookup = host.Lookup{
		Kind: kind, Cube: image.dim == spirv.DimCube, Volume: image.dim == spirv.Dim3D, Line: l.in.Line.Number,
		Integers: kind == sampler.QuerySize || image.texel != Float && kind != sampler.QueryLOD,
	}
	for i := range k.args {
		k.args[i] = l.b.Bits(0)
	}
	k.args[host.LookupMask], k.args[host.LookupSampler] = l.at.path.mask, l.b.Int(host.NoSampler)
	copy(k.args[host.LookupImage:host.LookupOffset], plane(handles.parts, plain))
	if image.dim == spirv.Dim1D {
		k.args[host.LookupCoord+1] = l.b.Float(0.5)
	}
	return k
}

// set gives the operands from first on.
func (k *lookup) set(first int, scalars ...scalar) {
	copy(k.args[first:], plane(scalars, plain))
	k.used = append(k.used, scalars...)
}

func (k *lookup) setCoordinates(coordinates []scalar) {
	axes := k.image.axes()
	k.set(host.LookupCoord, coordinates[:axes]...)
	if k.image.arrayed && k.Kind != sampler.QueryLOD {
		k.set(host.LookupLayer, coordinates[axes])
	}
}

// run returns the four results, each with the taints of all the operands.
func (l *Lowerer) run(k *lookup) []scalar {
	description := k.Lookup
	results := l.cleanAll(l.b.Call(&ir.Call{Results: 4, Run: func(h *host.Host, results, args []*span.Float) {
		h.Look(&description, results, args)
	}}, slices.Clone(k.args[:])...))
	kind := Float
	if k.Integers {
		kind = Int
	}
	return l.inherit(results, kind, k.used)
}

// inherit is for a result that a texture gives. Where half precision would move the coordinates, it is unknown.
func (l *Lowerer) inherit(results []scalar, kind Kind, operands []scalar) []scalar {
	if !l.sanitizes() {
		return results
	}
	from := l.worst(plane(operands, taint)...)
	for _, x := range operands {
		if l.planes > half && !x[halfTaint].Is(0) {
			from = l.worst(from, l.b.Op(ir.And, l.differs(x, Float), x[halfTaint]))
		}
	}
	// An infinite coordinate gives a finite texel, but which one is anybody's guess.
	from = l.b.Op(ir.Or, from, l.b.Op(ir.And, l.b.Op(ir.LessUnsigned, l.b.Bits(0), from), l.b.Bits(ir.Sticky)))
	for c := range results {
		results[c][taint] = l.tracked(results[c][plain], kind, from)
	}
	return results
}

// imageOperands returns the optional operands that start at a word.
func (l *Lowerer) imageOperands(first int) map[spirv.ImageOperand][]scalar {
	operands := map[spirv.ImageOperand][]scalar{}
	if first >= len(l.in.Words) {
		return operands
	}
	present, next := spirv.ImageOperand(l.in.Words[first]), first+1
	for bit := spirv.WithBias; bit <= spirv.WithSample; bit *= 2 {
		if present&bit == 0 {
			continue
		}
		operands[bit] = l.operand(next)
		next++
		if bit == spirv.WithGrad {
			operands[bit] = slices.Concat(operands[bit], l.operand(next))
			next++
		}
	}
	if offset := operands[spirv.WithConstOffset]; offset != nil {
		operands[spirv.WithOffset] = offset
	}
	return operands
}

func (l *Lowerer) sample(compares, projects bool) {
	k, coordinates, next := l.newLookup(sampler.ByGradients), l.operand(3), 4
	var ref []scalar
	if compares {
		k.Compares, ref, next = true, l.operand(4), 5
	}
	if projects {
		divisor := coordinates[k.image.axes()]
		divided := func(x scalar) scalar { return l.apply(Float, exact(ir.Div), x, divisor) }
		coordinates, ref = mapped(coordinates, divided), mapped(ref, divided)
	}
	k.setCoordinates(coordinates)
	k.set(host.LookupRef, ref...)
	operands := l.imageOperands(next)
	k.set(host.LookupOffset, operands[spirv.WithOffset]...)
	divergent := l.b.Truth(false)
	switch gradients := operands[spirv.WithGrad]; {
	case operands[spirv.WithLOD] != nil:
		k.Kind = sampler.AtLevel
		k.set(host.LookupLevel, operands[spirv.WithLOD]...)
	case gradients != nil:
		k.Gradients = true
		k.set(host.LookupDX, gradients[:len(gradients)/2]...)
		k.set(host.LookupDY, gradients[len(gradients)/2:]...)
	default:
		l.needQuads()
		k.set(host.LookupLevel, operands[spirv.WithBias]...)
		divergent = l.divergentLOD(k)
	}
	l.resultUnless(divergent, divergentLookup, l.run(k))
}

// divergentLOD is where an implicit level of detail is undefined. Under OpenGL only the derivatives are, so a
// lookup that they cannot change is sound, as those of shadow maps are. Under Vulkan the whole result is.
func (l *Lowerer) divergentLOD(k *lookup) node {
	divergent := l.inPartOfQuad()
	if !l.options.OpenGL || divergent.Is(0) {
		return divergent
	}
	image, state := k.args[host.LookupImage], k.args[host.LookupSampler]
	heeds := l.b.Call(&ir.Call{Results: 1, Run: func(h *host.Host, results, args []*span.Float) {
		h.HeedsLOD(results[0].AsInt(), args[0].AsMask(), args[1].AsInt(), args[2].AsInt())
	}}, l.at.path.mask, image, state)
	return l.b.Op(ir.And, divergent, heeds[0])
}

func mapped(scalars []scalar, f func(scalar) scalar) (results []scalar) {
	for _, x := range scalars {
		results = append(results, f(x))
	}
	return results
}

// resultUnless gives the instruction as many of the scalars as it has room for, tainted where a truth holds.
func (l *Lowerer) resultUnless(where node, hazard *Hazard, scalars []scalar) {
	doubted := func(x scalar) scalar { return l.doubted(x, where, hazard, "") }
	l.result(mapped(scalars[:l.resultType().Scalars], doubted)...)
}

func (l *Lowerer) gather(compares bool) {
	k := l.newLookup(sampler.Gather)
	k.setCoordinates(l.operand(3))
	if compares {
		k.Compares = true
		k.set(host.LookupRef, l.operand(4)...)
	} else {
		k.Channel = constant(l.operand(4)[0])
	}
	operands := l.imageOperands(5)
	k.set(host.LookupOffset, operands[spirv.WithOffset]...)
	if operands[spirv.WithConstOffsets] == nil {
		l.result(l.run(k)...)
		return
	}
	var texels []scalar
	for offset := range slices.Chunk(operands[spirv.WithConstOffsets], 2) {
		k.set(host.LookupOffset, offset...)
		texels = append(texels, l.run(k)[3]) // the texel at (i0, j0)
	}
	l.result(texels...)
}

// sizes returns the width, the height, the depth or the layers, and the number of levels.
func (l *Lowerer) sizes(level ...scalar) []scalar {
	k := l.newLookup(sampler.QuerySize)
	k.set(host.LookupLevel, l.asFloats(level)...)
	return l.run(k)
}

func (l *Lowerer) asFloats(integers []scalar) []scalar {
	return mapped(integers, func(x scalar) scalar { return l.apply(Float, exact(ir.FromInt), x) })
}

// fetch takes the samples of a multisampled image for its layers.
func (l *Lowerer) fetch() {
	k, operands := l.newLookup(sampler.Fetch), l.imageOperands(4)
	axes, coordinates := k.image.axes(), slices.Clone(l.operand(3))
	for c, offset := range operands[spirv.WithOffset] {
		coordinates[c] = l.apply(Int, exact(ir.AddInt), coordinates[c], offset)
	}
	layer := operands[spirv.WithSample]
	if k.image.arrayed {
		layer = coordinates[axes:][:1]
	}
	k.set(host.LookupCoord, l.asFloats(coordinates[:axes])...)
	k.set(host.LookupLayer, l.asFloats(layer)...)
	k.set(host.LookupLevel, l.asFloats(operands[spirv.WithLOD])...)
	outside := l.b.Truth(false)
	if l.sanitizes() {
		sizes := l.sizes(operands[spirv.WithLOD]...)
		check := func(x, size scalar) {
			outside = l.b.Op(ir.Or, outside, l.b.Not(l.b.Op(ir.LessUnsigned, x[plain], size[plain])))
		}
		for c := range axes {
			check(coordinates[c], sizes[c])
		}
		for _, x := range layer {
			check(x, sizes[2])
		}
	}
	l.resultUnless(outside, outsideImage, l.run(k))
}
