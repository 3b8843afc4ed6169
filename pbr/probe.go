package pbr

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/pbr/internal/ggx"
	"github.com/regress/regress/span"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// Project returns the faces of an equirectangular panorama, a cube or a cross,
// unfiltered, at a size that is a power of two.
//
// Deprecated: it was exported only for package diagnose. For an unfiltered cube, call [Bake] with one level.
func Project(panorama *texture.Texture, size int) ([]*texture.Image, error) {
	return cubemap.Project(context.Background(), panorama, size)
}

// A Probe filters an environment as Bake does, but only where it is asked to.
// It serves the audits of package diagnose; a renderer wants [Bake].
type Probe struct {
	source faces
	tree   lightTree
}

// NewProbe takes six faces of finite light, whose size is a power of two.
// If they are not, it panics with an error that says so.
func NewProbe(cube []*texture.Image) Probe {
	if err := checkFaces(cube); err != nil {
		panic(fmt.Errorf("pbr.NewProbe: %w", err))
	}
	if size := cube[0].Width; bits.OnesCount(uint(size)) != 1 {
		panic(fmt.Errorf("pbr.NewProbe: the faces' size, %d, is not a power of two", size))
	}
	return Probe{cube, newLightTree(cube)}
}

func (p Probe) check() {
	if p.source == nil {
		panic(errors.New("pbr: the Probe did not come from NewProbe"))
	}
}

// Level returns the six faces of one level, whose size is a power of two and at most the source's.
func (p Probe) Level(ctx context.Context, size int, roughness float32) []*texture.Image {
	p.check()
	if most := p.source[0].Width; size < 1 || size > most {
		panic(fmt.Errorf("pbr.Probe.Level: the size is %d, where 1 to the source's %d is allowed", size, most))
	}
	return prefilter(ctx, p.source, p.tree, size, roughness)
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Filter returns, for each roughness, the mean of the prefiltered light in some
// unit directions. It is quick when they lie close together. No roughness may be 0.
func (p Probe) Filter(directions []vec.Vec3, roughness []float32) []vec.Vec3 {
	if len(roughness) == 0 || len(directions) == 0 {
		return nil
	}
	p.check()
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	var around cone
	for _, direction := range directions {
		around.centre = around.centre.Add(direction)
	}
	around.centre = around.centre.Normalize()
	for _, direction := range directions {
		around.radius = max(around.radius, direction.Sub(around.centre).Length())
	}
	// Lights that are fine enough for the narrowest lobe serve for the rest.
	least := slices.Min(roughness)
	s.cut.tree, s.cut.cone, s.cut.lobe = p.tree, around, 2*least*least
	lights, means := s.cut.collect(), make([]vec.Vec3, len(roughness))
	// Each pair of a roughness and a direction takes a lane.
	for first, pairs := 0, len(roughness)*len(directions); first < pairs; first += span.Width {
		n := min(span.Width, pairs-first)
		x, y, z := s.normal[0].Resize(n), s.normal[1].Resize(n), s.normal[2].Resize(n)
		sharpness := s.sharpness.Resize(n)
		for lane := range n {
			r, d := roughness[(first+lane)/len(directions)], directions[(first+lane)%len(directions)]
			x[lane], y[lane], z[lane] = d.X, d.Y, d.Z
			sharpness[lane] = ggx.Sharpness(r * r)
		}
		ggx.Gather(&s.sum, &s.normal, lights, &s.sharpness)
		for lane := range n {
			mean, sum := &means[(first+lane)/len(directions)], s.sum.At(lane)
			*mean = mean.Add(sum.XYZ().Scale(1 / (sum.W * float32(len(directions)))))
		}
	}
	return means
}
