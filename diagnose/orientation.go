package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/parallel"
	"github.com/regress/regress/vec"
)

// An Orientation says which direction of the panorama a cube shows in direction (x, y, z).
type Orientation struct {
	Axes  string  `json:"axes"`         // such as "(z, y, -x)"
	Turn  float32 `json:"turn_degrees"` // then about +Y, from +Z towards +X; at most 45 either way
	Words string  `json:"words"`
}

// A pose permutes and mirrors the axes, and then turns about Y.
type pose struct {
	rows    [3]vec.Vec3
	degrees float32
}

// axisPoses returns the 48 symmetries of a cube, the identity first.
func axisPoses() (all []pose) {
	axes := [3]vec.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
	for _, order := range [...][3]int{{0, 1, 2}, {2, 1, 0}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}} {
		for signs := range 8 { // each bit negates one axis
			var p pose
			for i, axis := range order {
				p.rows[i] = axes[axis].Scale(float32(1 - 2*(signs>>i&1)))
			}
			all = append(all, p)
		}
	}
	return all
}

// view returns what a cube in this pose would hold.
func (p pose) view(env greyCube, size int) greyCube {
	sin, cos := vec.SinCos(p.degrees * (math.Pi / 180))
	x, z := p.rows[0].Scale(cos).Add(p.rows[2].Scale(sin)), p.rows[2].Scale(cos).Sub(p.rows[0].Scale(sin))
	return paintCube(size, func(at place) float32 {
		d := at.direction(size)
		return env.sample(vec.V3(x.Dot(d), p.rows[1].Dot(d), z.Dot(d)))
	})
}

// misfits returns how far the cube is from the environment in each pose, in stops, at one size and any gain.
func misfits(cube, env greyCube, size int, poses []pose) []float32 {
	cube = cube.shrink(size).stops()
	env = env.shrink(cube.size).stops()
	all := make([]float32, len(poses))
	parallel.For(len(poses), func(i int) {
		differences := poses[i].view(env, cube.size).texels
		for j := range differences {
			differences[j] -= cube.texels[j]
		}
		_, all[i] = medianAndDeviation(differences)
	})
	return all
}

// findPose returns the pose that fits best, and how many of the 48 fit as well: none, if it fits badly.
func findPose(cube, env greyCube) (best pose, matches int) {
	choose := func(size int, poses []pose) (pose, float32) {
		all := misfits(cube, env, size, poses)
		return poses[slices.Index(all, slices.Min(all))], slices.Min(all)
	}
	turns := func(p pose, step float32, count int) (poses []pose) {
		for i := -count; i <= count; i++ {
			poses = append(poses, pose{p.rows, p.degrees + float32(float32(i)*step)})
		}
		return poses
	}
	// Each symmetry is turned by up to 42 degrees each way, in steps of 6. The best is refined to a tenth of a degree.
	const coarse, fine = 8, 32 // sizes of cube
	var everyTurn []pose
	for _, p := range axisPoses() {
		everyTurn = append(everyTurn, turns(p, 6, 7)...)
	}
	turned, _ := choose(coarse, everyTurn)
	turned, _ = choose(fine, turns(turned, 1, 5))
	turned, least := choose(fine, turns(turned, 0.1, 6))

	// A turn is believed only if it fits clearly better than every plain symmetry.
	all := misfits(cube, env, fine, axisPoses())
	const negligible = 0.002
	asGood := func(misfit float32) bool { return misfit <= float32(1.1*slices.Min(all))+negligible }
	if vec.Abs(turned.degrees) > 0.5 && least+negligible < 0.8*slices.Min(all) {
		best, matches = turned, 1
	} else {
		best, least = axisPoses()[slices.IndexFunc(all, asGood)], slices.Min(all)
		matches = len(slices.DeleteFunc(all, func(misfit float32) bool { return !asGood(misfit) }))
	}
	if least > 0.45*cube.contrast() { // it leaves about half of the cube's contrast unexplained
		return best, 0
	}
	return best, matches
}

// axisName words a unit vector along an axis, such as "-z".
func axisName(v vec.Vec3) string {
	for i, component := range v.Array() {
		if component > 0 {
			return "xyz"[i : i+1]
		}
		if component < 0 {
			return "-" + "xyz"[i:i+1]
		}
	}
	return ""
}

func (p pose) describe(matches int) *Orientation {
	var names []string
	for _, row := range p.rows {
		names = append(names, axisName(row))
	}
	o := &Orientation{Axes: "(" + strings.Join(names, ", ") + ")", Turn: rounded(p.degrees)}
	mirrored := p.rows[0].Cross(p.rows[1]).Dot(p.rows[2]) < 0
	switch {
	case p == axisPoses()[0]:
		o.Words = "as the panorama"
	case p.rows[1].Y == 1 && mirrored:
		o.Words = "mirrored, with +Y up"
	case p.rows[1].Y == 1:
		quarterTurns := float32(vec.Atan2(p.rows[0].Z, p.rows[0].X) * (180 / math.Pi)) // in degrees
		o.Words = fmt.Sprintf("turned %.4g degrees about Y", rounded(quarterTurns+p.degrees))
	case mirrored:
		o.Words = "mirrored, with " + strings.ToUpper(names[1]) + " up"
	default:
		o.Words = "turned, with " + strings.ToUpper(names[1]) + " up"
	}
	o.Words += ": direction (x, y, z) shows the panorama's " + o.Axes
	if o.Turn != 0 {
		o.Words += fmt.Sprintf(", turned %.3g degrees from +Z towards +X", o.Turn)
	}
	if matches > 1 {
		o.Words += fmt.Sprintf("; the panorama is so symmetrical that %d orientations fit", matches)
	}
	return o
}
