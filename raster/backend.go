package raster

import (
	"github.com/regress/regress/raster/internal/scan"
	"github.com/regress/regress/raster/internal/stored"
	"github.com/regress/regress/span"
)

// A backEnd is the part of a tile that takes draws with a Pipeline from bins to attachments.
type backEnd struct {
	outputs             [MaxOutputs]span.Vec4
	fragmentDepth       span.Float
	tested              span.Float // the depth that is compared
	sampleMask, scratch span.Int
	discarded           span.Mask
	dx, dy              span.Float
	elsewhere           scan.Weights // at a place in the pixel other than that of the tile's weights
	laterDepths         [scan.MaxSamples - 4]scan.Plane
	stencils            [scan.MaxSamples]stored.Stencils
	attachments         [MaxOutputs]stored.Colours
	rasterized          [span.Width]uint8 // each lane's samples before any test, if the target has several
	varyings            []span.Float

	*tile
	plan    *plan
	labels  []label // of the triangles in the setup
	located bool    // the tile's weights and depths are those of the batch, at this place in each pixel
	at      point
}

// A stage is one step of a batch on its way from coverage to attachments.
type stage func(*backEnd)

// scan takes the triangles in the tile's setup through their draw's stages.
func (e *backEnd) scan(p *plan, labels []label) {
	e.plan, e.labels = p, labels
	e.varyings = resized(e.varyings, len(p.Varyings))
	if !p.PerSample {
		e.list(e.flush)
		return
	}
	all := e.pass
	for i := range all.samples {
		e.pass = pass{all.samples[i : i+1], all.first + uint8(i)}
		e.list(e.flush)
	}
	e.pass = all
}

func (e *backEnd) flush() {
	e.located = false
	if e.frame.stopped(e.index) {
		return
	}
	for _, run := range e.plan.stages {
		run(e)
		if e.Lanes == 0 {
			return
		}
	}
}

func (e *backEnd) locate(sample point) {
	if !e.located || e.at != sample {
		e.tile.locate(sample)
		e.located, e.at = true, sample
	}
}

func (e *backEnd) scissor() {
	if r := e.plan.scissor; !e.area().In(r) {
		e.Scissor(r.Sub(e.corner))
		e.DropHidden()
	}
}

func (e *backEnd) noteCoverage() { copy(e.rasterized[:], e.Masks[:e.Lanes]) }

// dropHidden removes the lanes that have no sample left, from the batch and from the noted coverage.
func (e *backEnd) dropHidden() {
	if e.frame.Samples > 1 {
		e.KeepShown(&e.rasterized)
	}
	e.DropHidden()
	e.located = false
}

// shade calls the shader. What it does not set must not be left over from other fragments.
func (e *backEnd) shade() {
	p, outputs := e.plan, e.outputs[:e.plan.Outputs]
	e.interpolate()
	for i := range outputs {
		zero(outputs[i][:])
	}
	if p.WritesDepth {
		e.locate(e.shadingPoint())
		e.fragmentDepth.Copy(e.biasedDepth())
	}
	e.discarded.Set(false)
	e.stack.Release(0)
	e.fragments = Fragments{
		Varyings: e.varyings, Color: &outputs[0], Stack: &e.stack,
		Outputs: outputs, Depth: &e.fragmentDepth, SampleMask: e.sampleMask.Set(-1),
		corner: e.corner, pixels: e.Pixels[:e.Lanes], masks: e.Masks[:e.Lanes], tile: e.tile,
	}
	p.draw.Fragment(&e.fragments)
	if e.fragments.Color != &outputs[0] { // the shader has pointed it elsewhere
		outputs[0] = *e.fragments.Color
	}
}

func (e *backEnd) interpolate() {
	var weights *scan.Weights
	for i, g := range e.plan.groups {
		dst, attributes := e.varyings[g.from:g.to], e.geometry.varyings[g.from:g.to]
		if g.how&Flat != 0 {
			for k := range dst {
				e.flat(&dst[k], attributes[k])
			}
			continue
		}
		if i == 0 || g.how != e.plan.groups[i-1].how {
			weights = e.corrected(e.screenWeights(g.how), g.how)
		}
		e.Interpolate(dst, weights, &e.setup, attributes)
	}
}

func (e *backEnd) flat(dst *span.Float, attribute []float32) {
	bits := scan.Bits(attribute)
	e.Spread(dst.AsInt(), func(k int) int32 { return bits[e.setup.Provoking(k)] })
}

// screenWeights are those at the place in each pixel where a varying is taken.
func (e *backEnd) screenWeights(how Interpolation) *scan.Weights {
	switch {
	case how&Centroid != 0 && len(e.samples) > 1:
		e.centroid(&e.dx, &e.dy)
		e.LocateEach(&e.elsewhere, &e.setup, &e.dx, &e.dy)
		return &e.elsewhere
	case how&(Centroid|AtSample) != 0 || e.frame.SampleShading:
		e.locate(e.shadingPoint())
	default:
		e.locate(centre)
	}
	return &e.weights
}

// corrected allows for perspective, if the varying does.
func (e *backEnd) corrected(screen *scan.Weights, how Interpolation) *scan.Weights {
	if how&Linear != 0 || !e.geometry.Perspective {
		return screen
	}
	e.Correct(&e.tile.corrected, screen, &e.setup, e.geometry.InverseW)
	return &e.tile.corrected
}

func (e *backEnd) applyDiscards() {
	if e.discarded.None(e.Lanes) {
		return
	}
	for i := range e.Lanes {
		if e.discarded.At(i) {
			e.Masks[i] = 0
		}
	}
}

func (e *backEnd) applySampleMask() {
	for i := range e.Lanes {
		e.Masks[i] &= uint8(e.sampleMask.At(i))
	}
}
