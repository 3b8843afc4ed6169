package pbr

import (
	"slices"

	"github.com/regress/regress/internal/cubemap"
	"github.com/regress/regress/pbr/internal/ggx"
	"github.com/regress/regress/sampler"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const (
	truthSize = 256 // of the cube that stands for the environment

	sunTexels   = 64  // the most that count as suns
	sunContrast = 100 // how much brighter than the mean they must be

	// The sky is cut at skyDepth in its tree, and down to finestDepth where a
	// light would have more than lightShare of the power.
	skyDepth    = 3
	finestDepth = 6
	lightShare  = 1. / 120
	skyResolves = 0.2 // about the spacing of lights at skyDepth, in radians
)

// A layer is a part of an environment's light, both as point lights and as a cube with mips.
type layer struct {
	lights   []ggx.Light
	resolves float32 // the least α whose lobe does not fall between the lights
	radiance *sampler.Sampler
}

// newLayers parts a cube, which it overwrites, into the sky and any suns. Those
// get a light for each texel, so that filtering does not smear their highlights.
func newLayers(cube faces) ([]layer, error) {
	suns := takeSuns(cube)
	sky, err := newLayer(cube, skyResolves, func(depth int, share float32) bool {
		return depth < skyDepth || depth < finestDepth && share > lightShare
	})
	if err != nil {
		return nil, err
	}
	sun, err := newLayer(suns, 2./truthSize, func(int, float32) bool { return true })
	if len(sun.lights) == 0 {
		return []layer{sky}, err
	}
	return []layer{sky, sun}, err
}

func brightness(p vec.Vec4) float32 { return p.X + p.Y + p.Z }

// takeSuns dims a cube's brightest texels, and returns the light that they lost.
func takeSuns(cube faces) faces {
	total := 0.0
	for _, face := range cube {
		for _, p := range face.Pix {
			total += float64(brightness(p))
		}
	}
	limit := float32(sunContrast * total / (texture.CubeFaces * truthSize * truthSize))
	var bright []float32
	for _, face := range cube {
		for _, p := range face.Pix {
			if brightness(p) > limit {
				bright = append(bright, brightness(p))
			}
		}
	}
	slices.Sort(bright)
	if len(bright) > sunTexels {
		limit = bright[len(bright)-1-sunTexels]
	}
	suns := make(faces, len(cube))
	for i, face := range cube {
		suns[i] = texture.NewImage(truthSize, truthSize)
		for j, p := range face.Pix {
			kept := p.XYZ()
			if brightness(p) > limit {
				kept = kept.Scale(limit / brightness(p))
			}
			face.Pix[j], suns[i].Pix[j] = kept.Vec4(1), p.XYZ().Sub(kept).Vec4(1)
		}
	}
	return suns
}

// newLayer takes its lights from a tree, going down wherever split says so of a
// light's depth and its share of the power. It leaves dark ones out.
func newLayer(cube faces, resolves float32, split func(depth int, share float32) bool) (layer, error) {
	l := layer{resolves: resolves}
	tree := newLightTree(cube)
	total := float32(0)
	for _, root := range tree[0] {
		total += brightness(root[0].Power)
	}
	var visit func(face, depth, x, y int)
	visit = func(face, depth, x, y int) {
		switch light := tree[depth][face][y<<depth+x]; {
		case brightness(light.Power) == 0:
		case depth < len(tree)-1 && split(depth, brightness(light.Power)/total):
			for child := range 4 {
				visit(face, depth+1, 2*x+child%2, 2*y+child/2)
			}
		default:
			l.lights = append(l.lights, light)
		}
	}
	for face := range texture.CubeFaces {
		visit(face, 0, 0, 0)
	}

	levels := []faces{cube}
	for cube[0].Width > 1 {
		cube = cubemap.Halve(cube)
		levels = append(levels, cube)
	}
	mips, err := texture.New(floats, levels...)
	if err != nil {
		return l, err
	}
	l.radiance, err = sampler.Bind(mips, sampler.State{}, sampler.Profile{})
	return l, err
}
