package pbr

import (
	"github.com/regress/regress/internal/kernel"
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A lightTree is an environment as a quadtree of point lights on each face of
// a cube. A parent has the power of its four children, and sits at their centre
// of brightness, so a sun stays where it is however coarsely it is seen.
// Index d has faces of 2^d lights a side.
type lightTree [][texture.CubeFaces][]kernel.Light

func newLightTree(cube faces) lightTree {
	size := cube[0].Width
	tree := make(lightTree, int(vec.Log2(float32(size)))+1)
	parallel.For(texture.CubeFaces, func(face int) {
		level := make([]kernel.Light, size*size)
		_, _, major := texture.Face(face).Axes()
		for i, radiance := range cube[face].Pix {
			direction := texture.Face(face).Direction(float32(i%size)+0.5, float32(i/size)+0.5, size)
			cos := direction.Dot(major)
			solidAngle := cos * cos * cos * 4 / float32(size*size)
			level[i] = kernel.Light{Direction: direction, Power: radiance.XYZ().Vec4(1).Scale(solidAngle)}
		}
		tree[len(tree)-1][face] = level
		for depth := len(tree) - 2; depth >= 0; depth-- {
			tree[depth][face] = mergeLights(tree[depth+1][face], 1<<depth)
		}
	})
	return tree
}

func mergeLights(children []kernel.Light, size int) []kernel.Light {
	parents := make([]kernel.Light, size*size)
	for i := range parents {
		first := i/size*4*size + i%size*2
		four := [...]*kernel.Light{&children[first], &children[first+1], &children[first+2*size], &children[first+2*size+1]}
		// The solid angle decides only where there is no light at all.
		weight := func(l *kernel.Light) float32 { return l.Power.Dot(vec.V4(1, 1, 1, 1e-20)) }
		parent := &parents[i]
		for _, child := range four {
			parent.Power = parent.Power.Add(child.Power)
		}
		for _, child := range four {
			parent.Direction = parent.Direction.Add(child.Direction.Scale(weight(child) / weight(parent)))
		}
		parent.Direction = parent.Direction.Normalize()
	}
	return parents
}

// A cone is the directions within a chord of radius from a centre.
type cone struct {
	centre vec.Vec3
	radius float32
}

// A cut chooses lights so that each is small beside its distance from a cone,
// or beside the width of a lobe, whichever is more (as Barnes and Hut 1986 do for gravity).
type cut struct {
	tree   lightTree
	cone   cone
	lobe   float32 // half-width in radians
	lights []kernel.Light
}

const (
	// A light may be this share of its distance wide, and lobeShare of the lobe.
	distanceShare = 0.42
	lobeShare     = 0.85
	// widestLight bounds the error at the horizon, where n·l has a kink.
	widestLight = 0.16
)

func (c *cut) collect() []kernel.Light {
	c.lights = c.lights[:0]
	for face := range texture.CubeFaces {
		c.visit(face, 0, 0, 0)
	}
	return c.lights
}

func (c *cut) visit(face, depth, x, y int) {
	light := &c.tree[depth][face][y<<depth+x]
	width := 1.2 * vec.Sqrt(light.Power.W) // patches near a corner are not square
	distance := light.Direction.Sub(c.cone.centre).Length() - c.cone.radius
	const horizon = 1.4143 // the chord of a right angle
	switch {
	case distance-float32(width*1.5) > horizon:
	case depth == len(c.tree)-1 || width <= min(widestLight, max(distanceShare*distance, lobeShare*c.lobe)):
		c.lights = append(c.lights, *light)
	default:
		for child := range 4 {
			c.visit(face, depth+1, 2*x+child%2, 2*y+child/2)
		}
	}
}
