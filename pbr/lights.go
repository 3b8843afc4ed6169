package pbr

import (
	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/pbr/internal/ggx"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

// A lightTree is an environment as a quadtree of point lights on each face of
// a cube. A parent has the power of its four children, and sits at their centre
// of brightness, so a sun stays where it is however coarsely it is seen.
// Index d has faces of 2^d lights a side.
type lightTree [][texture.CubeFaces][]ggx.Light

func newLightTree(cube faces) lightTree {
	size := cube[0].Width
	tree := make(lightTree, int(vec.Log2(float32(size)))+1)
	finest := make([]ggx.Light, texture.CubeFaces*size*size)
	parallel.For(texture.CubeFaces, func(face int) {
		level := finest[face*size*size:][:size*size]
		_, _, major := texture.Face(face).Axes()
		for y := range size {
			for x, radiance := range cube[face].Row(y) {
				direction := texture.Face(face).Direction(float32(x)+0.5, float32(y)+0.5, size)
				cos := direction.Dot(major)
				solidAngle := cos * cos * cos * 4 / float32(size*size) // its area, on a face 2 wide, times cos³
				level[y*size+x] = ggx.Light{Direction: direction, Power: radiance.XYZ().Vec4(1).Scale(solidAngle)}
			}
		}
		tree[len(tree)-1][face] = level
		for depth := len(tree) - 2; depth >= 0; depth-- {
			tree[depth][face] = mergeLights(tree[depth+1][face], 1<<depth)
		}
	})
	return tree
}

func mergeLights(children []ggx.Light, size int) []ggx.Light {
	parents := make([]ggx.Light, size*size)
	for i := range parents {
		// Parent (x, y) has children from (2x, 2y). Since size is a power of two, a mask finds x with no division.
		above := 4*i - 2*(i&(size-1))
		below := above + 2*size
		four := [...]*ggx.Light{&children[above], &children[above+1], &children[below], &children[below+1]}
		// The weight is the brightness. A trace of the solid angle keeps it above 0 where all is black.
		weight := func(l *ggx.Light) float32 { return l.Power.Dot(vec.V4(1, 1, 1, 1e-20)) }
		parent := &parents[i]
		parent.Power = four[0].Power.Add(four[1].Power).Add(four[2].Power).Add(four[3].Power)
		centre, total := vec.Vec3{}, weight(parent)
		for _, child := range &four {
			centre = centre.Add(child.Direction.Scale(weight(child) / total))
		}
		parent.Direction = centre.Normalize()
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
	lights []ggx.Light
}

const (
	// A light may be this share of its distance wide, and lobeShare of the lobe.
	distanceShare = 0.42
	lobeShare     = 0.85
	// widestLight bounds the error at the horizon, where n·l has a kink.
	widestLight = 0.16
)

func (c *cut) collect() []ggx.Light {
	c.lights = c.lights[:0]
	for face := range texture.CubeFaces {
		if len(c.tree) == 1 {
			c.lights = append(c.lights, c.tree[0][face][0])
		} else {
			c.open(face, 1, 0, 0) // a whole face is too wide, and never all behind the horizon
		}
	}
	return c.lights
}

// open looks at the 2 x 2 lights from (x, y) at a depth, and takes each, or its children, or nothing.
func (c *cut) open(face, depth, x, y int) {
	const horizon = 1.4143 // the chord of a right angle
	level, first := c.tree[depth][face], y<<depth+x
	four := [...]*ggx.Light{&level[first], &level[first+1], &level[first+1<<depth], &level[first+1<<depth+1]}
	// Measuring all four before any is judged lets their square roots overlap, whichever way the branches go.
	var widths, distances [4]float32
	for i, light := range &four {
		widths[i] = 1.2 * vec.Sqrt(light.Power.W) // patches near a corner are not square
		distances[i] = light.Direction.Sub(c.cone.centre).Length() - c.cone.radius
	}
	finest, withinLobe := depth == len(c.tree)-1, lobeShare*c.lobe
	for i, light := range &four {
		switch width, distance := widths[i], distances[i]; {
		case finest || width <= widestLight && (width <= distanceShare*distance || width <= withinLobe):
			if !(distance > horizon) {
				c.lights = append(c.lights, *light)
			}
		case !(distance-float32(width*1.5) > horizon): // some child may be above the horizon
			c.open(face, depth+1, 2*(x+i%2), 2*(y+i/2))
		}
	}
}
