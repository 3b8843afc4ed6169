package fit

import (
	"github.com/regress/regress/diagnose/internal/observe"
	"github.com/regress/regress/scene"
	"github.com/regress/regress/span"
	"github.com/regress/regress/vec"
)

// A view is a shot's codes at the first points of each sphere, with a readback's flips and swaps undone.
type view struct {
	points  int
	taps    int       // how many normals are shaded for each point
	normals span.Vec3 // a point's are side by side
	codes   []patch
	weights []patch // those of a sphere add up to 1
	lit     []patch // the same, but 0 where the shot is black; all 0 if that is nearly everywhere

	// brightness is the mean code, and grain how much that typically changes from one pixel to the next.
	brightness, grain float32
}

// smallCell is the size below which a point's patch covers so much of a sphere that one normal cannot stand for it.
const smallCell = 72

func newView(shot *observe.Shot, sweep scene.Sweep, readback scene.Readback, points int) *view {
	taps := []vec.Vec2{{}}
	if shot.Cell() < smallCell { // four taps a pixel from the centre, on a rotated grid, spread as the patch is
		taps = []vec.Vec2{{X: 0.92, Y: 0.38}, {X: -0.38, Y: 0.92}, {X: -0.92, Y: -0.38}, {X: 0.38, Y: -0.92}}
	}
	points = min(points, span.Width/len(taps))
	spheres := sweep.Columns * sweep.Rows
	v := &view{
		points: points, taps: len(taps),
		codes: newPatches(spheres, points), weights: newPatches(spheres, points), lit: newPatches(spheres, points),
	}
	normals := make([]vec.Vec3, points)
	for i := range normals {
		normals[i] = observe.Normal(i)
	}
	for i := range points * len(taps) {
		tap := taps[i%len(taps)]
		n := normals[i/len(taps)].Add(vec.V3(tap.X, tap.Y, 0).Scale(1 / (scene.SphereRadius * shot.Cell())))
		n.Z = vec.Sqrt(max(1-float32(n.X*n.X)-float32(n.Y*n.Y), 0.01))
		for c, component := range n.Normalize().Array() {
			v.normals[c].Resize(points * len(taps))[i] = component
		}
	}
	for k := range spheres {
		var total, steps float32
		for i, normal := range normals {
			p := pointOf(shot, sweep, readback, k, normal)
			for c, code := range p.Codes.Array() {
				v.codes[k][3*i+c], v.weights[k][3*i+c] = code, p.Weight
				if !p.Black[c] {
					v.lit[k][3*i+c] = p.Weight
				}
			}
			total += p.Weight
			steps += float32(p.Weight * p.Step)
		}
		v.weights[k].normalize(0)
		v.lit[k].normalize(float32(total / 4))
		v.brightness += v.weights[k].meanSize(v.codes[k]) / float32(spheres)
		v.grain += steps / total / float32(spheres)
	}
	return v
}

// fairMisfit returns how nearly a healthy engine that we have no preset for is reproduced.
func (v *view) fairMisfit() float32 {
	return fairCodes + float32(fairBrightness*v.brightness) + float32(fairGrain*v.grain)
}

// readBack returns where a sphere and its normal are in a picture that was read back so.
func readBack(readback scene.Readback, sweep scene.Sweep, k int, normal vec.Vec3) (int, vec.Vec3) {
	column, row := k%sweep.Columns, k/sweep.Columns
	if readback.FlipX {
		column, normal.X = sweep.Columns-1-column, -normal.X
	}
	if readback.FlipY {
		row, normal.Y = sweep.Rows-1-row, -normal.Y
	}
	return row*sweep.Columns + column, normal
}

// asDrawn undoes a readback's order of channels.
func asDrawn[T any](readback scene.Readback, read [3]T) (drawn [3]T) {
	for c, from := range readback.Channels.Sources() {
		drawn[from] = read[c]
	}
	return drawn
}

// pointOf returns what the picture had at a sphere's point before it was read back.
func pointOf(shot *observe.Shot, sweep scene.Sweep, readback scene.Readback, k int, normal vec.Vec3) observe.Point {
	p := shot.At(readBack(readback, sweep, k, normal))
	codes := asDrawn(readback, p.Codes.Array())
	p.Codes, p.Black = vec.V3(codes[0], codes[1], codes[2]), asDrawn(readback, p.Black)
	return p
}
