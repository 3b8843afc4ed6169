package fit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/pbr"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/texture"
	"github.com/regress/regress/vec"
)

const flips = 8 // the values of pbr.Flip

// A faceCosts is indexed by place, face and flip. It says how far the mirror ball is from the shot where it reflects
// that place in the cube, if the cube holds that face there, flipped so.
type faceCosts [texture.CubeFaces][texture.CubeFaces][flips]float32

// reflected returns the face that a mirror with that normal shows in a pose, and where, from -1 to 1.
func reflected(toEnvironment vec.Mat4, normal vec.Vec3) (face texture.Face, x, y float32) {
	direction := toEnvironment.Apply(normal.Scale(2 * normal.Z).Sub(vec.Vec3{Z: 1}).Vec4(0)).XYZ()
	most := float32(0)
	for f := range texture.Face(texture.CubeFaces) {
		s, t, major := f.Axes()
		if along := direction.Dot(major); along > most {
			face, most = f, along
			x, y = direction.Dot(s)/along, direction.Dot(t)/along
		}
	}
	return face, x, y
}

// faceCosts reads the mirror ball at more points than the search does, since the farthest face shows only at its rim.
// The total is the cost of the right layout.
func (m *model) faceCosts(c *scene.Case) (costs *faceCosts, total float32) {
	const points, size = 1024, 32
	ball := m.mirrorBall()
	faces := m.env.source(sourceKey{}).filteredFaces(blur{size, m.sweep.ColumnRoughness(ball % m.sweep.Columns)})
	out := outputOf(c.Curves)
	tint := m.sweep.BaseColor.Decode(c.Curves.Decode)
	toEnvironment := c.ToEnvironment()
	codes := newPatches(len(faces), size*size)
	for face, picture := range faces {
		var light patch
		for _, texel := range picture.Pix {
			reflection := texel.XYZ().Mul(tint)
			light = append(light, reflection.X, reflection.Y, reflection.Z)
		}
		out.encode(codes[face], light, 1, c.Curves.Exposure)
	}
	texel := func(x float32) int { return min(int((x+1)*size/2), size-1) }
	costs = new(faceCosts)
	for i := range points {
		normal := observe.Normal(i)
		p := pointOf(m.shot, m.sweep, c.Readback, ball, normal)
		seen, x, y := reflected(toEnvironment, normal)
		for flip := range pbr.Flip(flips) {
			s, t := flip.Source(x, y)
			for face := range faces {
				there := codes[face][3*(texel(t)*size+texel(s)):]
				off := abs(there[0]-p.Codes.X) + abs(there[1]-p.Codes.Y) + abs(there[2]-p.Codes.Z)
				costs[seen][face][flip] += float32(p.Weight * off)
			}
		}
	}
	for face := range costs {
		total += costs[face][face][0]
	}
	return costs, total
}

// A layout is a way to get a cube's faces wrong, and how much nearer to the mirror ball that comes.
type layout struct {
	pbr.Upload
	gain float32
}

// bestFlip returns how one face is best laid in another's place, and the gain over the right one.
func (c *faceCosts) bestFlip(place, face int) (pbr.Flip, float32) {
	least := slices.Min(c[place][face][:])
	return pbr.Flip(slices.Index(c[place][face][:], least)), c[place][place][0] - least
}

func (c *faceCosts) swaps() (layouts []layout) {
	for a := range c {
		for b := range a {
			plain := layout{gain: c[a][a][0] - c[a][b][0] + c[b][b][0] - c[b][a][0]}
			plain.SwapFaces = pbr.FacePair{texture.Face(b), texture.Face(a)}
			// In an engine whose cube has other axes than ours, the faces also come down turned.
			turned := plain
			flipA, gainA := c.bestFlip(a, b)
			flipB, gainB := c.bestFlip(b, a)
			turned.FlipFaces[a], turned.FlipFaces[b] = flipA, flipB
			turned.gain = turnedSwapShare * (gainA + gainB)
			layouts = append(layouts, plain)
			if turned.gain > plain.gain {
				layouts = append(layouts, turned)
			}
		}
	}
	return layouts
}

func (c *faceCosts) flips() (layouts []layout) {
	var several layout
	for face := range c {
		var one layout
		one.FlipFaces[face], one.gain = c.bestFlip(face, face)
		layouts = append(layouts, one)
		if one.gain > flippedShare*c[face][face][0] {
			several.FlipFaces[face] = one.FlipFaces[face]
			several.gain += one.gain
		}
	}
	for flip := range pbr.Flip(flips) {
		var all layout
		for face := range c {
			all.FlipFaces[face] = flip
			all.gain += c[face][face][0] - c[face][face][flip]
		}
		layouts = append(layouts, all)
	}
	if !slices.ContainsFunc(layouts, func(l layout) bool { return l.Upload == several.Upload }) {
		layouts = append(layouts, several)
	}
	return layouts
}

// solveFaces proposes the few swaps and flips of faces that the mirror ball speaks for, in each form of their rows.
func (s *search) solveFaces() (proposals []hypothesis) {
	costs, total := s.fine.faceCosts(&s.base)
	propose := func(r *row, layouts []layout, value func(pbr.Upload) fmt.Stringer) {
		slices.SortStableFunc(layouts, func(a, b layout) int { return cmp.Compare(b.gain, a.gain) })
		for _, l := range layouts[:mostLayouts] {
			if l.gain <= leastLayoutShare*total {
				break
			}
			for i, stage := range [...]string{"ibl.source.", "ibl.baked."} { // in the order of the row's forms
				choice := r.forms[i].bySettings(value(l.Upload).String(),
					fmt.Sprint(stage, "swap_faces=", l.SwapFaces), fmt.Sprint(stage, "flip_faces=", l.FlipFaces))
				proposals = append(proposals, hypothesis{choice})
			}
		}
	}
	propose(s.solvedBy("swapped-faces"), costs.swaps(), func(u pbr.Upload) fmt.Stringer { return u.SwapFaces })
	propose(s.solvedBy("flipped-faces"), costs.flips(), func(u pbr.Upload) fmt.Stringer { return u.FlipFaces })
	return proposals
}
