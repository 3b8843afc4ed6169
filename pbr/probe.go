package pbr

import (
	"context"
	"slices"
	"sync"

	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Project returns the faces of an equirectangular panorama, a cube or a cross,
// unfiltered, at a size that is a power of two.
func Project(panorama *texture.Texture, size int) ([]*texture.Image, error) {
	return project(context.Background(), panorama, size)
}

// A Probe filters an environment as Bake does, but only where it is asked to.
type Probe struct {
	source faces
	tree   lightTree
}

// NewProbe takes six faces of finite light, whose size is a power of two.
func NewProbe(cube []*texture.Image) Probe { return Probe{cube, newLightTree(cube)} }

// Level returns the six faces of one level, whose size is a power of two and at most the source's.
func (p Probe) Level(ctx context.Context, size int, roughness float32) []*texture.Image {
	return prefilter(ctx, p.source, p.tree, size, roughness)
}

var probeScratches = sync.Pool{New: func() any { return new(probeScratch) }}

type probeScratch struct {
	normal span.Vec3
	sum    span.Vec4
	cut    cut
}

// Filter returns, for each roughness, the mean of the prefiltered light in up to
// span.Width unit directions. It is quick when they lie close together. No roughness may be 0.
func (p Probe) Filter(directions []vec.Vec3, roughness []float32) []vec.Vec3 {
	if len(roughness) == 0 {
		return nil
	}
	s := probeScratches.Get().(*probeScratch)
	defer probeScratches.Put(s)
	var around cone
	for i, direction := range directions {
		around.centre = around.centre.Add(direction)
		for c, component := range direction.Array() {
			s.normal[c].Resize(len(directions))[i] = component
		}
	}
	around.centre = around.centre.Normalize()
	for _, direction := range directions {
		around.radius = max(around.radius, direction.Sub(around.centre).Length())
	}
	// Lights that are fine enough for the narrowest lobe serve for the rest.
	least := slices.Min(roughness)
	s.cut.tree, s.cut.cone, s.cut.lobe = p.tree, around, 2*least*least
	lights, means := s.cut.collect(), make([]vec.Vec3, len(roughness))
	for i, r := range roughness {
		kernel.GatherGGX(&s.sum, &s.normal, lights, r*r)
		for lane := range directions {
			sum := s.sum.At(lane)
			means[i] = means[i].Add(sum.XYZ().Scale(1 / (sum.W * float32(len(directions)))))
		}
	}
	return means
}
