package diagnose

import (
	"slices"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Filament's cmgen samples a wide lobe from small box mips of its source, and reads each half a texel out of place.
// That moves a small light by up to 15 degrees, for which a fit would otherwise blame a narrower lobe.

// leastWide is the roughness from which that offset matters.
const leastWide = 0.7

// A mipRead is a trilinear lookup: the size of the finer mip, and the share of the next.
type mipRead struct {
	size  int
	share float32
}

// mipReads are the reads that cmgen makes for a wide lobe when it takes about 6000, 1500, 1024 (its default) and 400
// samples.
var mipReads = []mipRead{{16, 0}, {8, 0}, {8, 0.3}, {4, 0}}

// asCmgenReads returns the environment as each of those reads sees it.
func (s splitEnvironment) asCmgenReads(levelSize, cubeSize int) (probes []pbr.Probe) {
	reads := mipReads
	// A tiny level has too few texels to choose among the reads. But cmgen takes more samples for later
	// levels, so it was made with one of the finest.
	if levelSize < leastFittedSize {
		reads = []mipRead{{size: min(max(cubeSize/8*8, 8), 16)}}
	}
	for _, r := range reads {
		probes = append(probes, newProbe(r.of(s.body), r.of(s.highlights)))
	}
	return probes
}

// addMipReads filters each of some sources for every wide lobe, and stores the results in the lobe's fromMips.
func (t levelSample) addMipReads(sources []pbr.Probe, places []place, size int) {
	firstWide := slices.IndexFunc(t.lobes, func(g lobe) bool { return g.roughness >= leastWide })
	wide := t.lobes[firstWide:roughnessSteps]
	var roughness []float32
	for j, g := range wide {
		roughness = append(roughness, g.roughness)
		for range sources {
			wide[j].fromMips = append(wide[j].fromMips, make([]vec.Vec3, len(places)))
		}
	}
	parallel.For(len(places), func(i int) {
		for m, source := range sources {
			for j, light := range source.Filter([]vec.Vec3{places[i].direction(size)}, roughness) {
				wide[j].fromMips[m][i] = light
			}
		}
	})
}

// of returns a cube as this read sees it. The cube's size must be a power of two, and at least 16.
func (r mipRead) of(c greyCube) greyCube {
	fine, coarse := c.boxMip(r.size), c.boxMip(r.size/2)
	size := max(2*r.size, 16)
	return paintCube(size, func(p place) float32 {
		return vec.Lerp(fine.fromCorners(p, size), coarse.fromCorners(p, size), r.share)
	})
}

// boxMip averages a cube down to a size that divides its own, with no regard to solid angle.
func (c greyCube) boxMip(size int) greyCube {
	out := greyCube{size, make([]float32, texture.CubeFaces*size*size)}
	step := c.size / size
	for i, p := range places(c.size) {
		out.texels[out.index(place{p.face, p.x / step, p.y / step})] += c.texels[i] / float32(step*step)
	}
	return out
}

// fromCorners filters bilinearly at a place in a larger cube, taking each texel to lie at its top left corner.
func (c greyCube) fromCorners(p place, size int) float32 {
	locate := func(i int) (texel int, share float32) {
		x := float32((2*i+1)*c.size) / float32(2*size)
		return int(x), x - vec.Floor(x)
	}
	left, across := locate(p.x)
	top, down := locate(p.y)
	// The direction of a texel past the edge meets the next face.
	at := func(x, y int) float32 { return c.sample(place{p.face, x, y}.direction(c.size)) }
	row := func(y int) float32 { return vec.Lerp(at(left, y), at(left+1, y), across) }
	return vec.Lerp(row(top), row(top+1), down)
}
